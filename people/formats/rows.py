"""What is read from a file of people, whatever its format."""

import pickle
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True, kw_only=True)
class PersonRow:
    """One person of a file. E-mails are lower case and phones E.164.

    A row with a `problem` is to be reported with its `line`, not imported. A problem never quotes a cell,
    which might hold a secret. `id` and `version` come only from Classeur's own exports.
    """

    line: int = 0
    id: str | None = None
    version: int | None = None
    name: str = ""
    emails: list[str] = field(default_factory=list)
    phones: list[str] = field(default_factory=list)
    organisation: str = ""
    tags: list[str] = field(default_factory=list)
    notes: str = ""
    problem: str = ""
    # What stood for a phone or an e-mail address and is neither. The notes hold it too.
    odd_values: list[str] = field(default_factory=list)
    # What else to tell about a row that is imported all the same.
    remarks: list[str] = field(default_factory=list)

    def values(self) -> list[Any]:
        return [getattr(self, name) for name in self.__slots__]

    @classmethod
    def from_values(cls, values: Iterable[Any]) -> "PersonRow":
        return cls(**dict(zip(cls.__slots__, values, strict=True)))


class PackedRows(Sequence[PersonRow]):
    """A fifth of the memory of a list, and nothing for the garbage collector to go through."""

    def __init__(self, rows: Iterable[PersonRow]) -> None:
        self._packed = [pickle.dumps(row.values()) for row in rows]

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        return PersonRow.from_values(pickle.loads(self._packed[index]))


@dataclass(frozen=True, slots=True)
class MappedColumn:
    """A column for a preview to show. `field` is a key of FIELD_LABELS; with no examples, it is empty."""

    header: str
    field: str
    examples: list[str]


@dataclass(slots=True)
class PeopleFile:
    """`notices` are sentences for whoever imports, about what was left out. A vCard file has no columns."""

    rows: Sequence[PersonRow]
    columns: list[MappedColumn] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    has_cards: bool = False

    @property
    def mapping(self) -> list[str]:
        """The field of each column, as `read_people` takes it."""
        return [column.field for column in self.columns]
