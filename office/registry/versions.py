from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from office.models import Actor, Event
from office.registry.subjects import Difference, Step, Subject


class Purged(Exception):
    """That version's content was destroyed."""


class VersionedSubject(Subject, ABC):
    """Something with versions, any of which can be put back."""

    can_be_undone = True

    @abstractmethod
    def restore(self, owner: Actor, version: int, note: str) -> None: ...

    @abstractmethod
    def delete(self, owner: Actor, note: str) -> None: ...

    def url_at(self, version: int) -> str:
        return self.url

    def content_at(self, version: int) -> Any:
        """A text or a dict of fields; None where it did not exist."""
        past = self.row.history.filter(version=version).first()
        if past and past.purged:
            raise Purged
        return None if past is None or past.deleted else self.content_of(past)

    def content_of(self, past: Any) -> Any:
        return past.body

    def shown_at(self, version: int) -> Any:
        """The content in the owner's words."""
        return self.content_at(version)

    def changed_by(self, event: Event) -> Difference | None:
        return self.difference(version - 1, version) if (version := _version_made(event)) else None

    def difference(self, before: int, after: int) -> Difference | None:
        try:
            old, new = self.shown_at(before) or "", self.shown_at(after) or ""
        except Purged:
            return None
        return Difference(old, new, self.url_at(after if new else before))

    def plan_undo(self, events: Sequence[Event]) -> tuple[Step | None, str]:
        if not (made := set(map(_version_made, events)) - {0}):
            return None, ""
        back_to = max(made)
        while back_to in made:
            back_to -= 1
        try:
            now, before = self.content_at(self.row.version), self.content_at(back_to)
            is_as_they_left_it = now == self.content_at(max(made))
        except Purged:
            return None, _("A version that this needs was purged.")
        if now != before and not is_as_they_left_it:
            return None, _("Changed since by %(name)s.") % {"name": self._author(self.row.version)}
        step = Step(self, before is None, self.row.version, back_to) if now != before else None
        if min(made) < back_to:
            return step, _("What came before the change by %(name)s stays.") % {"name": self._author(back_to)}
        return step, ""

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        if step.deletes:
            self.delete(owner, note)
        else:
            self.restore(owner, step.back_to, note)

    def _author(self, version: int) -> str:
        events = Event.objects.filter(kind=self.kind, key=self.target[1], version=version).order_by("id")
        return events.values_list("actor__name", flat=True).first() or ""


def _version_made(event: Event) -> int:
    return 0 if event.action == Event.Action.PURGED else event.version or 0
