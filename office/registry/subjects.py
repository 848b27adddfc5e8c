"""A subject is what an event is about. History, the timeline, undo, the scan, purge and erasure ask it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, auto
from functools import cache, cached_property
from typing import Any, ClassVar, Self
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _

from office.chunks import in_chunks
from office.guard import Policy
from office.models import Actor, Event
from office.refusals import Refusal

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
    """The undoing of one subject: the content that it has, and the one to give it. None is to be absent."""

    subject: "Subject"
    now: Any
    wanted: Any
    # The version that had the wanted content, if one did.
    back_to: int | None = None

    @property
    def deletes(self) -> bool:
        return self.wanted is None

    @property
    def difference(self) -> Difference | None:
        return self.subject.difference(self.now, self.wanted, self.subject.url)


@dataclass(frozen=True)
class Left:
    """What an undo leaves, in whole or in part."""

    subject: "Subject"
    reason: str
    # What would take it all back, and whether the owner may ask for that.
    step: Step | None = None
    is_optional: bool = False
    # Where the step was tried, or is known to be refused.
    refusal: Refusal | None = None

    @property
    def still_there(self) -> Difference | None:
        step = self.step
        return self.subject.difference(step.wanted, step.now, self.subject.url) if step else None


class Turn(IntEnum):
    """The order of an undo's steps. What holds a key goes first, and what holds other things goes last."""

    OPEN = auto()
    FREE = auto()
    RESTORE_NEEDED = auto()
    RESTORE = auto()
    FREE_NEEDED = auto()
    DELETE = auto()
    CLOSE = auto()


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
    # What the owner can do when a purge or an erasure has to leave its name.
    name_stays: ClassVar[Any] = ""
    can_be_undone = False
    turn_to_delete, turn_to_restore = Turn.DELETE, Turn.RESTORE
    # What an undo's preview says of one that it takes away.
    removal: ClassVar[Any] = _("Will be removed")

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
    def find_all(cls, keys: Collection[str]) -> list[Self]:
        return [cls(row) for row in cls.rows.filter(**{f"{cls.key_field}__in": keys})]

    @classmethod
    def is_visible_to(cls, actor: Actor) -> bool:
        return True

    @cached_property
    def target(self) -> Target:
        return str(self.kind), str(getattr(self.row, self.key_field))

    @property
    def reference(self) -> str:
        """Its target, as a form sends it."""
        return ":".join(self.target)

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

    def name_in(self, event: Event) -> str:
        """Plain words to say in place of its noun and label, where the label is a path."""
        return ""

    def changed_by(self, event: Event) -> Difference | None:
        return None

    def shown(self, content: Any) -> Any:
        """A content in the owner's words: a text, or a dict of fields."""
        return content

    def difference(self, before: Any, after: Any, url: str) -> Difference | None:
        old, new = (self.shown(content) if content else "" for content in (before, after))
        return Difference(old, new, url) if old or new else None

    @classmethod
    def prompted_by(cls, agent: Actor, since: datetime) -> Q:
        """Finds other actors' events that carry this agent's work."""
        return Q()

    @classmethod
    def left_without_events(cls, agent: Actor, since: datetime) -> Iterable[Left]:
        """This agent's work that the log does not hold, and that an undo can only list."""
        return ()

    def plan_undo(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        """The step that takes back these events of its own, oldest first, and what must stay."""
        return None, None

    @classmethod
    def obstacles(cls, steps: Sequence[Step], not_taken: Sequence[Step]) -> Iterable[tuple[Step, str]]:
        """Those of a plan's steps that would be refused or would lose something, and why."""
        return ()

    def policy_after(self, step: Step) -> Policy | None:
        """The guard's policy, if this step changes it."""
        return None

    def guarded_parts(self, step: Step, policy: Policy) -> Parts:
        """What the guard will read when this step brings a text back."""
        return {}

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        raise NotImplementedError

    @classmethod
    def batches(cls, steps: Sequence[Step]) -> Iterable[Sequence[Step]]:
        """Each is undone in one transaction, while other writers wait."""
        return in_chunks(steps, 1)

    @classmethod
    def undo_all(cls, owner: Actor, steps: Sequence[Step], note: str) -> Iterator[Left]:
        """Takes one of the `batches`, and gives those that were refused."""
        for step in steps:
            try:
                step.subject.undo(owner, step, note)
            except Refusal as refusal:
                yield Left(step.subject, refusal.message, step, refusal=refusal)

    def turn(self, step: Step) -> Turn:
        return self.turn_to_delete if step.deletes else self.turn_to_restore

    @classmethod
    def needed_by(cls, removed: Sequence["Subject"]) -> Iterable[tuple[Target, Target]]:
        """Each of these, with each thing that can't do without it."""
        return ()

    def lets_go_of(self, needed: Target, step: Step) -> bool:
        return step.deletes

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
        """Follows a rewriting of their text in place, and unlinks them from the `erased` people.

        A new version keeps a form or an export from before from writing the old text back.
        """

    @classmethod
    def forget_people(cls, erased: Sequence[Any]) -> None:
        """Drops the links that `renew` did not reach, as these people are about to be deleted."""

    @classmethod
    def sweep(cls) -> None:
        """Drops what is kept of earlier texts outside the declared fields. Takes its own turns to write."""

    def can_lose_name(self) -> bool:
        """Whether nothing depends on its key any more, so that `lose_name` may replace it."""
        return False

    def lose_name(self) -> None:
        raise NotImplementedError


@cache
def subjects() -> dict[str, type[Subject]]:
    """Loads each app's `subjects.py` on first use, which the start never pays for."""
    autodiscover_modules("subjects")
    return {kind: _registered[kind] for kind in Event.Kind.values}


def subject_of(kind: str, key: str) -> Subject | None:
    return subjects()[kind].find(key)
