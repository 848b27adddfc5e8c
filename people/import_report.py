"""What an import of people tells, beyond its counts."""

from dataclasses import dataclass, field
from uuid import UUID

from django.utils.translation import gettext as _

from office.imports import ImportReport
from office.row_reports import secret_problem
from people.details import LABELS, NAME_LIMIT, Details
from people.formats import PersonRow


@dataclass(frozen=True)
class Remark:
    name: str
    text: str


@dataclass(frozen=True)
class Difference:
    label: str
    removed: list[str]
    added: list[str]


@dataclass(frozen=True)
class PersonChange:
    name: str
    before: Details
    after: Details

    @property
    def only_adds(self) -> bool:
        return self.before.facts() <= self.after.facts()

    @property
    def differences(self) -> list[Difference]:
        found = []
        for name, label in LABELS.items():
            old, new = _values(self.before, name), _values(self.after, name)
            if old != new:
                removed, added = [v for v in old if v not in new], [v for v in new if v not in old]
                is_reordered = not (removed or added)
                found.append(Difference(str(label), *((old, new) if is_reordered else (removed, added))))
        return found


@dataclass
class PeopleReport(ImportReport):
    # About people who are imported, but not quite as the file has them.
    remarks: list[Remark] = field(default_factory=list)
    # In a dry run, what would happen to those who are already on the list.
    changes: dict[UUID, PersonChange] = field(default_factory=dict)

    @property
    def changes_to_review(self) -> list[PersonChange]:
        """Those that replace something come first."""
        return sorted(self.changes.values(), key=lambda change: change.only_adds)


def card_name(row: PersonRow, place: int) -> str:
    """Nobody reads a vCard file by its lines."""
    name = next(filter(None, [row.name, *row.emails, *row.phones]), "")
    if name and len(name) <= NAME_LIMIT and not secret_problem({"name": name}):
        return name
    return _("Card no. %(place)d") % {"place": place}


def _values(details: Details, name: str) -> list[str]:
    value = getattr(details, name)
    return list(filter(None, value.split("\n") if isinstance(value, str) else value))
