import json
import secrets
import uuid
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from office.models import Department
from office.models.fields import KeyField
from office.models.removable import NotRemoved
from office.models.versioned import Versioned
from people.models import Person

Data = dict[str, Any]

MODULE_CAPACITY = 5000
NEARLY_FULL = MODULE_CAPACITY * 9 // 10
NAME_LIMIT = 100
KEY_LIMIT = 200


# `json.dumps` would make one at each call.
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def compact_json(value: Any) -> str:
    return _COMPACT.encode(value)


def new_revision() -> str:
    return secrets.token_hex(8)


class OrderedJSONField(models.Field[Data, Data]):
    """A JSON object kept as text, since PostgreSQL's jsonb would reorder its keys."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_context: Any) -> Any:
        return self.to_python(value)

    def to_python(self, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str:
        return compact_json(value)

    def value_to_string(self, obj: models.Model) -> str:
        return compact_json(self.value_from_object(obj))


class Module(models.Model):
    name = KeyField(max_length=NAME_LIMIT, unique=True)
    label = models.CharField(max_length=NAME_LIMIT)
    department = models.ForeignKey(Department, on_delete=models.PROTECT, related_name="modules")
    protected = models.BooleanField(default=False)
    # An archive: it holds the old records of another module, and is read-only.
    archived = models.BooleanField(default=False)
    # The row outlives its removal, so that the records once deleted from it can still be restored.
    removed = models.BooleanField(default=False)
    count = models.PositiveIntegerField(default=0)
    # What results are cached on. Random: a counter would repeat itself after a rollback or a restore.
    revision = models.CharField(max_length=16, default=new_revision)
    archive_of = models.ForeignKey("self", on_delete=models.PROTECT, null=True, related_name="archives")
    # The keys of its shape that someone set, and those of them that the owner did. See `records.shapes`.
    shape = OrderedJSONField(default=dict)
    owner_keys = models.JSONField(default=list)
    # Counts the changes to its settings, whose events hold them as they were.
    version = models.PositiveIntegerField(default=0)

    including_removed: ClassVar[models.Manager["Module"]] = models.Manager()
    objects: ClassVar[models.Manager["Module"]] = NotRemoved()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.label

    @property
    def capacity(self) -> int:
        return MODULE_CAPACITY

    @property
    def is_nearly_full(self) -> bool:
        return self.count >= NEARLY_FULL and not self.archived

    @property
    def source(self) -> "Module":
        """The module that this archive came from, else this one."""
        return self.archive_of or self

    def with_archives(self) -> list["Module"]:
        return [*self.archives.all(), self]

    def live_records(self, *, archives: bool = False) -> models.QuerySet["Record"]:
        if archives:
            return Record.objects.filter(module__in=self.with_archives(), deleted=False)
        return Record.objects.filter(module=self, deleted=False)


class StoredFields(models.Model):
    """A module's fields at one revision, which spares a briefing the reading of every record."""

    module = models.OneToOneField(Module, on_delete=models.CASCADE, primary_key=True)
    revision = models.CharField(max_length=16)
    types = OrderedJSONField()

    def __str__(self) -> str:
        return self.revision


class Record(Versioned):
    class WrittenBy(models.TextChoices):
        AGENTS = "agents", _("Agents only")
        PERSON = "person", _("A person")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    # The order of creation, which random ids don't give.
    serial = models.PositiveBigIntegerField(unique=True)
    module = models.ForeignKey(Module, on_delete=models.PROTECT, related_name="records")
    key = KeyField(max_length=KEY_LIMIT, blank=True)
    data = OrderedJSONField()
    person = models.ForeignKey(Person, on_delete=models.PROTECT, null=True, related_name="records")
    written_by = models.CharField(max_length=10, choices=WrittenBy, default=WrittenBy.AGENTS)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["module", "serial"], condition=models.Q(deleted=False), name="live_records"),
            models.Index(fields=["module", "key"], name="records_by_key"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["module", "key"],
                condition=models.Q(deleted=False) & ~models.Q(key=""),
                name="one_record_a_key",
            )
        ]

    def __str__(self) -> str:
        return str(self.id)
