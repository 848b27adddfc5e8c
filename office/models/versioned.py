"""What files, records and people share: a version number, and a history row for each."""

from functools import cache
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone
from simple_history.manager import HistoryManager
from simple_history.models import HistoricalRecords

from office.models.actors import Actor


class Purgeable(models.Model):
    purged = models.BooleanField(default=False)

    class Meta:
        abstract = True


class VersionManager(HistoryManager):
    @classmethod
    @cache
    def from_queryset(cls, queryset_class: type, class_name: str | None = None) -> Any:
        """django-simple-history asks for a new class each time `history` is used: a tenth of a write."""
        return super().from_queryset(queryset_class, class_name)


class VersionHistory(HistoricalRecords):
    """History that points to the actor, and is looked up by version."""

    def __init__(self) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            bases=[Purgeable], inherit=True, user_model=Actor, history_manager=VersionManager
        )

    def get_meta_options(self, model: type[models.Model]) -> dict[str, Any]:
        one_row_a_version = models.UniqueConstraint(
            fields=["id", "version"], name=f"one_{model._meta.model_name}_row_a_version"
        )
        options = super().get_meta_options(model)  # type: ignore[no-untyped-call]
        return {**options, "constraints": [one_row_a_version]}


class Versioned(models.Model):
    """A deletion only marks the row, so its numbers are never reused and it can be restored."""

    version = models.PositiveIntegerField(default=0)
    deleted = models.BooleanField(default=False)
    updated_at = models.DateTimeField(default=timezone.now)

    history: ClassVar[Any] = VersionHistory()

    class Meta:
        abstract = True

    def next_version(self, *, actor: Actor, note: str) -> None:
        """Readies the row, so that saving it (alone or in bulk) writes its history row too."""
        self.version += 1
        self.updated_at = self._history_date = timezone.now()
        self._history_user = actor
        self._change_reason = note
