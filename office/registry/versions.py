import json
from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, Self

from django.db.models import F
from django.utils.translation import gettext as _

from office.merging import Merged, merge_json
from office.models import Event
from office.registry.subjects import Difference, Left, Step, Subject

# The parts of a content that can be removed one by one, each with its value.
Facts = dict[Any, Any]

# A longer history is read version by version, as it is needed.
MOST_VERSIONS_PRELOADED = 20


class Purged(Exception):
    """That version's content was destroyed."""


class VersionedSubject(Subject):
    """Something with versions, any of which can be put back."""

    can_be_undone = True
    # Whether its versions are small enough to be read for thousands of rows at once.
    preloads_history: ClassVar[bool] = False

    def __init__(self, row: Any) -> None:
        super().__init__(row)
        self._pasts: dict[int, Any] = {0: None}
        self._contents: dict[int, Any] = {}

    @classmethod
    def find_all(cls, keys: Collection[str]) -> list[Self]:
        found = super().find_all(keys)
        if cls.preloads_history:
            short = {each.row.id: each for each in found if each.row.version <= MOST_VERSIONS_PRELOADED}
            history = cls.rows.model.history.annotate(author=F("history_user__name"))
            for past in history.filter(id__in=short).order_by().values_list(named=True):
                short[past.id]._pasts[past.version] = past
        return found

    def url_at(self, version: int) -> str:
        return self.url

    def past(self, version: int) -> Any:
        if version not in self._pasts:
            self._pasts[version] = self.row.history.filter(version=version).first()
        return self._pasts[version]

    def content_at(self, version: int) -> Any:
        """What two versions are compared by; None where it did not exist."""
        if version not in self._contents:
            past = self.past(version)
            if past and past.purged:
                raise Purged
            self._contents[version] = None if past is None or past.deleted else self.content_of(past)
        return self._contents[version]

    def content_of(self, past: Any) -> Any:
        return past.body

    def merge(self, base: Any, wanted: Any, current: Any) -> tuple[Any, bool]:
        """Both sides' changes, and whether they go together. Where they clash, `wanted` prevails."""
        return wanted, False

    def facts_of(self, past: Any) -> Facts:
        """For those whose removals the owner reviews."""
        return {}

    def with_facts(self, content: Any, facts: Facts) -> Any:
        raise NotImplementedError

    def changed_by(self, event: Event) -> Difference | None:
        if not (version := _version_made(event)):
            return None
        try:
            old, new = self.content_at(version - 1), self.content_at(version)
        except Purged:
            return None
        return self.difference(old, new, self.url_at(version if new else version - 1))

    def plan_undo(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        if not (made := set(map(_version_made, events)) - {0}):
            return None, None
        try:
            return self._plan(made)
        except Purged:
            return None, Left(self, _("A version that this needs was purged."))

    def _plan(self, made: set[int]) -> tuple[Step | None, Left | None]:
        """Takes each unbroken run of these versions back, newest first, then keeps what came since."""
        starts = sorted((version - 1 for version in made if version - 1 not in made), reverse=True)
        ends = sorted((version for version in made if version + 1 not in made), reverse=True)
        clean = whole = last = self.content_at(ends[0])
        reason = ""
        for start, end in zip(starts, ends, strict=True):
            whole, fits = self._merged(self.content_at(end), self.content_at(start), whole)
            if not (fits or reason):
                reason = _("What came before the change by %(name)s stays.") % {"name": self._author(end + 1)}
            if not reason:
                clean = whole
        now = self.content_at(self.row.version)
        clean, fits = self._merged(last, clean, now)
        whole = self._merged(last, whole, now)[0] if reason else clean
        if not fits:
            clean, reason = now, _("Changed since by %(name)s.") % {"name": self._author(self.row.version)}

        def step_to(wanted: Any) -> Step:
            back_to = next((start for start in starts if self.content_at(start) == wanted), None)
            return Step(self, now, wanted, back_to)

        step = step_to(clean) if clean != now else None
        return step, Left(self, reason, step_to(whole), is_optional=True) if whole != clean else None

    def _merged(self, base: Any, wanted: Any, current: Any) -> tuple[Any, bool]:
        if current == base:
            return wanted, True
        if wanted in (base, current):
            return current, True
        return (wanted, False) if None in (base, wanted, current) else self.merge(base, wanted, current)

    def _author(self, version: int) -> str:
        if name := getattr(self._pasts.get(version), "author", ""):
            return str(name)
        events = Event.objects.filter(kind=self.kind, key=self.target[1], version=version).order_by("id")
        return events.values_list("actor__name", flat=True).first() or ""


def merge_texts(merge: Callable[..., Merged], base: str, wanted: str, current: str) -> tuple[str, bool]:
    # A conflict keeps the side that is given first.
    merged = merge(base, wanted, current)
    return merged.text, not merged.conflicts


def merge_fields(*sides: dict[str, Any]) -> tuple[dict[str, Any], bool]:
    text, fits = merge_texts(merge_json, *map(json.dumps, sides))
    return json.loads(text), fits


def _version_made(event: Event) -> int:
    return 0 if event.action == Event.Action.PURGED else event.version or 0
