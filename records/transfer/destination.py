"""The module that a file goes into, as it was at one moment."""

from collections.abc import Iterable
from functools import cached_property
from uuid import UUID, uuid5

from records.fields import fields_of
from records.models import Record
from records.modules import find_module, module_name


class Destination:
    def __init__(self, name: str) -> None:
        self.name = module_name(name)
        self.module = find_module(name)
        records = self.module.live_records().order_by("serial") if self.module else Record.objects.none()
        self.by_id = {record.id: record for record in records}
        self.by_key = {record.key: record for record in self.by_id.values() if record.key}

    @cached_property
    def fields(self) -> dict[str, str]:
        """Every field in use, with its type where it is a common one."""
        rare = {name: "" for record in self.by_id.values() for name in record.data}
        return rare | (fields_of(self.module) if self.module else {})

    def is_current(self) -> bool:
        now = find_module(self.name)
        return (now and now.revision) == (self.module and self.module.revision)

    def id_of_copy(self, id: UUID) -> UUID:
        """For a row whose id is taken elsewhere. Always the same, so that the next import finds the copy."""
        return uuid5(id, self.name)

    def knows_any(self, ids: Iterable[UUID]) -> bool:
        return any(id in self.by_id or self.id_of_copy(id) in self.by_id for id in ids)
