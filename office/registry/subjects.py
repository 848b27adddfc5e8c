"""A subject is what an event is about. History, the timeline, undo, the scan, purge and erasure ask it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from typing import Any, ClassVar, Self
from uuid import UUID

from django.db.models import QuerySet
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _

from office.models import Actor, Event

# A subject's kind and key, as its events give them.
Target = tuple[str, str]
# Texts for the guard, by the name of the part: body, path, note or reply.
Parts = dict[str, str]

_registered: dict[str, type["Subject"]] = {}


@dataclass(frozen=True)
class Difference:
    before: Any
    after: Any
    # Where to read it, if it is too long for a list.
    url: str

    @property
    def is_text(self) -> bool:
        return isinstance(self.before or self.after, str)


@dataclass(frozen=True)
class Step:
    """The undoing of one subject, from the version that it is at."""

    subject: "Subject"
    deletes: bool
    version: int = 0
    back_to: int = 0


class Turn(IntEnum):
    """The order of an undo's steps. What holds a key or an address goes first, which frees it."""

    FREE = auto()
    FREE_NEEDED = auto()
    RESTORE_NEEDED = auto()
    RESTORE = auto()
    DELETE = auto()


@dataclass(frozen=True)
class Scanned:
    """A stored text that the guard's rules apply to. One that is in use has no `purge_url`."""

    label: str
    url: str
    badge: str
    parts: Parts
    purge_url: str = ""
    # What to ask before posting to `purge_url`, where that is no page.
    question: str = ""


class Subject:
    """A subclass that names its `kind` is registered. By default nothing undoes it or scans it."""

    kind: ClassVar[str]
    rows: ClassVar[QuerySet[Any]]
    key_field: ClassVar[str] = "id"
    icon: ClassVar[str]
    noun: ClassVar[Any]
    section: ClassVar[Any] = _("Activity")
    # What the timeline says once the row is gone, if not the event's target.
    gone_label: ClassVar[Any] = ""
    # Why an undo keeps it, when something in `needed_by` stays.
    still_needed: ClassVar[Any] = ""
    can_be_undone = False

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            _registered[cls.kind] = cls

    def __init__(self, row: Any) -> None:
        self.row = row

    @classmethod
    def find(cls, key: str) -> Self | None:
        row = cls.rows.filter(**{cls.key_field: key}).first()
        return cls(row) if row else None

    @classmethod
    def is_visible_to(cls, actor: Actor) -> bool:
        return True

    @property
    def target(self) -> Target:
        return str(self.kind), str(getattr(self.row, self.key_field))

    @property
    def label(self) -> str:
        return str(self.row)

    @property
    def title(self) -> str:
        """Its name in a list that mixes kinds."""
        return f"{self.section} · {self.row}"

    @property
    def url(self) -> str:
        return str(self.row.get_absolute_url())

    def label_in(self, event: Event) -> str:
        return self.label

    def changed_by(self, event: Event) -> Difference | None:
        return None

    def difference(self, before: int, after: int) -> Difference | None:
        return None

    def plan_undo(self, events: Sequence[Event]) -> tuple[Step | None, str]:
        """The step that takes back these events of its own, and the reason if all or part must stay."""
        return None, ""

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        raise NotImplementedError

    def turn(self, step: Step) -> Turn:
        return Turn.DELETE if step.deletes else Turn.RESTORE

    def needed_by(self) -> Iterable[Target]:
        return ()

    def needs_after(self, step: Step) -> Collection[Target]:
        return ()

    @classmethod
    def scanned(cls) -> Iterable[Scanned]:
        return ()

    @classmethod
    def quoting(cls, versions: Collection[tuple[str, int]], holds: Callable[[Parts], bool]) -> list[Self]:
        """Those to `purge` along with these versions of files, whose text `holds` recognises."""
        return []

    def purge(self, actor: Actor) -> None:
        raise NotImplementedError

    @classmethod
    def belonging_to(cls, people: Collection[UUID]) -> set[str]:
        """The keys of those that are about these people alone."""
        return set()

    @classmethod
    def renew(cls, actor: Actor, keys: Collection[str], note: str, erased: Sequence[Any] = ()) -> None:
        """Follows a rewriting of their text in place, and lets go of the `erased` people.

        A new version keeps a form or an export from before from writing the old text back.
        """


@cache
def subjects() -> dict[str, type[Subject]]:
    """Loads each app's `subjects.py` on first use, which the start never pays for."""
    autodiscover_modules("subjects")
    return {kind: _registered[kind] for kind in Event.Kind.values}


def subject_of(kind: str, key: str) -> Subject | None:
    return subjects()[kind].find(key)
