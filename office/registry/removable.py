from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from office.models import Actor, Event
from office.registry.subjects import Left, Step, Subject

# The content of a step that only adds or removes, which leaves no difference to show.
PRESENT = ""

_COMINGS_AND_GOINGS = {Event.Action.CREATED, Event.Action.RESTORED, Event.Action.DELETED}


class RemovableSubject(Subject):
    """Its row has a `removed` mark, whose events say created, deleted or restored."""

    can_be_undone = True

    def set_removed(self, owner: Actor, removed: bool, note: str) -> None:
        raise NotImplementedError

    def plan_changes(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        """For one that was there before these events, and still is."""
        return None, None

    def undo_changes(self, owner: Actor, step: Step, note: str) -> None:
        raise NotImplementedError

    def plan_undo(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        first = next((event for event in events if event.action in _COMINGS_AND_GOINGS), None)
        if first is None or (first.action == Event.Action.DELETED and not self.row.removed):
            return (None, None) if self.row.removed else self.plan_changes(events)
        if first.action == Event.Action.DELETED:
            return Step(self, None, PRESENT), None
        if self.row.removed:
            return None, None
        step = Step(self, PRESENT, None)
        # To purge a value from it is not to take it up.
        ignored = {*_COMINGS_AND_GOINGS, Event.Action.PURGED}
        later = self.own_events().filter(id__gt=first.id).exclude(action__in=ignored)
        if other := later.exclude(actor=first.actor_id).last():
            return None, self.changed_since(other.actor.name, step)
        return step, None

    def undo(self, owner: Actor, step: Step, note: str) -> None:
        if PRESENT in (step.now, step.wanted):
            self.set_removed(owner, step.deletes, note)
        else:
            self.undo_changes(owner, step, note)

    def own_events(self) -> QuerySet[Event]:
        return Event.objects.filter(kind=self.kind, key=self.target[1]).order_by("id")

    def changed_since(self, name: str, step: Step) -> Left:
        return Left(self, _("Changed since by %(name)s.") % {"name": name}, step, is_optional=True)
