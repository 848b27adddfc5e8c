"""The module that a file goes into, as it was at one moment."""

from collections.abc import Container, Iterable
from functools import cached_property
from uuid import UUID, uuid5

from django.utils.translation import gettext as _

from office.refusals import Refusal
from records.fields import fields_of
from records.models import MODULE_CAPACITY, Data, Record
from records.modules import find_module, module_name
from records.transfer.rows import canonical

_MOST_COMPARED = 500


class Destination:
    def __init__(self, name: str) -> None:
        self.name = module_name(name)
        self.module = find_module(name)
        records = self.module.live_records().order_by("serial") if self.module else Record.objects.none()
        self.modules = self.module.with_archives() if self.module else []
        self.by_id = {record.id: record for record in records}
        self.by_key = {record.key: record for record in self.by_id.values() if record.key}

    @cached_property
    def known(self) -> dict[UUID, Record]:
        """Its records, after those of its archives."""
        archived = Record.objects.filter(module__in=self.modules[:-1], deleted=False).order_by("serial")
        return {record.id: record for record in archived} | self.by_id

    @cached_property
    def known_keys(self) -> dict[str, Record]:
        return {record.key: record for record in self.known.values() if record.key}

    @cached_property
    def fields(self) -> dict[str, str]:
        """Every field in use, with its type where it is a common one."""
        fields = {name: "" for record in self.known.values() for name in record.data}
        for module in self.modules:
            fields |= fields_of(module)
        return fields

    def with_key(self, key: str) -> Record | None:
        """Also where a spreadsheet took the zeros off the key."""
        return self.known_keys.get(key) or self._by_unpadded_key.get(key)

    @cached_property
    def _by_unpadded_key(self) -> dict[str, Record]:
        padded = [key for key in self.known_keys if key.isdecimal() and key.strip("0")]
        return {key.lstrip("0"): self.known_keys[key] for key in padded}

    def is_current(self) -> bool:
        now = find_module(self.name)
        return (now and now.revision) == (self.module and self.module.revision)

    def was_written_to(self, names: Container[UUID | str], new_data: Iterable[Data]) -> bool:
        """Whether a write since that moment met one of these ids or keys, or stored the same data."""
        now = Record.objects.filter(module__name=self.name, deleted=False)
        then = {(record.id, record.version) for record in self.by_id.values()}
        written = {id for id, _version in then ^ set(now.values_list("id", "version"))}
        if len(written) > _MOST_COMPARED or any(id in names for id in written):
            return True
        records = now.filter(id__in=written)
        theirs = {canonical(record.data) for record in records}
        return any(record.key in names for record in records) or not theirs.isdisjoint(
            map(canonical, new_data)
        )

    def id_of_copy(self, id: UUID) -> UUID:
        """For a row whose id is taken elsewhere. Always the same, so that the next import finds the copy."""
        return uuid5(id, self.name)

    def knows_any(self, ids: Iterable[UUID]) -> bool:
        return any(id in self.known or self.id_of_copy(id) in self.known for id in ids)


def no_room(count: int) -> Refusal:
    message = _(
        "Nothing was imported: a module holds at most %(limit)d records, and this one has room for "
        "%(room)d more. Split the file between modules, or archive old records."
    )
    figures = {"limit": MODULE_CAPACITY, "room": max(MODULE_CAPACITY - count, 0)}
    return Refusal("module_full", message % figures, count=count, **figures)
