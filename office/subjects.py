from collections.abc import Sequence

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office import models
from office.models import Actor, Event
from office.registry.removable import RemovableSubject
from office.registry.subjects import Left, Step, Subject, Turn
from office.registry.text import Holds, declare_text, exempt
from office.tasks import Status, release_task, set_task_removed, status_of

_STATUS_CHANGES = {Event.Action.CLAIMED, Event.Action.RELEASED, Event.Action.COMPLETED}


class TaskSubject(RemovableSubject):
    kind, rows = Event.Kind.TASK, models.Task.including_removed.all()
    icon, noun, section = "task_alt", _("the task"), _("Tasks")

    @property
    def url(self) -> str:
        return reverse("admin:tasks")

    def shown(self, content: Status) -> dict[str, str]:
        return {str(_("Status")): str(content.label)}

    def set_removed(self, owner: Actor, removed: bool, note: str) -> None:
        set_task_removed(actor=owner, id=self.row.id, removed=removed, note=note)

    def plan_changes(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        """It is done or to do, as it was. A hold that has ended is never given back."""
        if not (own := [event for event in events if event.action in _STATUS_CHANGES]):
            return None, None
        changes = self.own_events().filter(action__in=_STATUS_CHANGES)
        before, latest = changes.filter(id__lt=own[0].id).last(), changes.latest("id")
        wanted = Status.DONE if before and before.action == Event.Action.COMPLETED else Status.OPEN
        now, is_theirs = status_of(self.row), latest.actor_id == own[-1].actor_id
        if now == wanted or (now == Status.HELD and not is_theirs):
            return None, None
        step = Step(self, now, wanted)
        if latest.action == own[-1].action and (is_theirs or latest.group):
            return step, None
        return None, self.changed_since(latest.actor.name, step)

    def undo_changes(self, owner: Actor, step: Step, note: str) -> None:
        release_task(actor=owner, id=self.row.id, done=step.wanted == Status.DONE, note=note)

    def turn(self, step: Step) -> Turn:
        return Turn.FREE if step.deletes else Turn.RESTORE


class AccessSubject(Subject):
    """Who may come in, which only the owner hears of."""

    @classmethod
    def is_visible_to(cls, actor: Actor) -> bool:
        return actor.is_owner

    def label_in(self, event: Event) -> str:
        return event.target


class AgentSubject(AccessSubject):
    kind, rows = Event.Kind.AGENT, models.Agent.objects.all()
    icon, noun = "smart_toy", _("the agent")

    @property
    def url(self) -> str:
        return reverse("admin:agent", args=[self.row.pk])


class AccountSubject(AccessSubject):
    kind, icon, noun = Event.Kind.ACCOUNT, "badge", _("the account of")

    @classmethod
    def find(cls, key: str) -> None:
        """A sign-in or an address for notices, which its events name in full."""


declare_text(models.Task, TaskSubject, title=Holds.PROSE, details=Holds.PROSE)
declare_text(
    Event,
    via="key",
    is_long=True,
    note=Holds.PROSE,
    details=Holds.ARGUMENTS,
    key=Holds.IDENTIFIER,
    target=Holds.ADDRESS,
    department=Holds.IDENTIFIER,
)
declare_text(
    Actor, listed_in=(_("Agents and staff"), "admin:agents"), name=Holds.CONTENT, departments=Holds.IDENTIFIER
)
declare_text(models.User, listed_in=(_("Staff"), "admin:staff"), email=Holds.IDENTIFIER)
declare_text(
    models.Company,
    listed_in=(_("Company details"), "admin:company"),
    name=Holds.CONTENT,
    website=Holds.CONTENT,
    contacts=Holds.CONTENT,
)
declare_text(models.BlockedWrite, listed_in=(_("Guard"), "admin:guard"), place=Holds.HINT)
exempt(models.Company, "language", "region", "timezone", "currency", reason="standard codes")
exempt(Actor, "scopes", reason="values of Scope")
exempt(models.Agent, "token_prefix", "token_digest", reason="made from a random token")
exempt(models.User, "password", reason="a hash")
exempt(models.BlockedWrite, "kinds", reason="the guard's kinds of finding")
exempt(models.AllowedValue, "fingerprint", "kind", reason="a hash, and the guard's kind of finding")
exempt(models.CallCount, "key", reason="a hash")
