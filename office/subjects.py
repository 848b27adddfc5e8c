from collections.abc import Collection, Sequence
from typing import Self

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office import models
from office.models import Actor, Event
from office.registry.removable import RemovableSubject
from office.registry.subjects import Left, Step, Subject, Turn
from office.registry.text import Holds, declare_text, exempt
from office.task_undo import STATUS_AFTER, Progress, notes_without, progress_of, put_back
from office.tasks import Status, set_task_removed


class TaskSubject(RemovableSubject):
    kind, rows = Event.Kind.TASK, models.Task.including_removed.all()
    icon, noun, section = "task_alt", _("the task"), _("Tasks")
    turn_to_delete = Turn.FREE

    @property
    def url(self) -> str:
        return reverse("admin:tasks") if self.row.removed else super().url

    def shown(self, content: Progress) -> dict[str, str]:
        notes = self.own_events().filter(id__in=content.notes).values_list("note", flat=True)
        return {str(_("Status")): str(content.status.label), str(_("Notes")): "\n".join(notes)}

    def set_removed(self, owner: Actor, removed: bool, note: str) -> None:
        set_task_removed(actor=owner, id=self.row.id, removed=removed, note=note)

    def plan_changes(self, events: Sequence[Event]) -> tuple[Step | None, Left | None]:
        """Its status and its thread go back. A question that the owner has answered stays."""
        now = progress_of(self.row)
        status, changed_by = self._status_before(events, now.status)
        whole = Progress(status, notes_without(events, now.notes))
        asked = {event.id for event in events if event.action == Event.Action.ASKED} & set(now.notes)
        answers = self.own_events().filter(action=Event.Action.ANSWERED, id__in=now.notes)
        answer = answers.filter(id__gt=min(asked)).last() if asked else None
        if not (other := changed_by or (answer and answer.actor)):
            return (None if whole == now else Step(self, now, whole)), None
        part = Progress(now.status if changed_by else status, tuple(sorted({*whole.notes, *asked})))
        left = self.changed_since(other.name, Step(self, now, whole))
        return (None if part == now else Step(self, now, part)), left

    def _status_before(self, events: Sequence[Event], now: Status) -> tuple[Status, Actor | None]:
        """With whoever has changed it since, if that stands in the way. Another's hold is left alone."""
        if not (own := [event for event in events if event.action in STATUS_AFTER]):
            return now, None
        changes = self.own_events().filter(action__in=STATUS_AFTER)
        before, latest = changes.filter(id__lt=own[0].id).last(), changes.latest("id")
        wanted = STATUS_AFTER[before.action] if before else Status.OPEN
        is_theirs = latest.actor_id == own[-1].actor_id
        if now == wanted or (now == Status.HELD and not is_theirs):
            return now, None
        is_as_they_left_it = latest.action == own[-1].action and (is_theirs or latest.group)
        return wanted, None if is_as_they_left_it else latest.actor

    def undo_changes(self, owner: Actor, step: Step, note: str) -> None:
        put_back(actor=owner, id=self.row.id, wanted=step.wanted, note=note)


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

    @classmethod
    def find_all(cls, keys: Collection[str]) -> list[Self]:
        return []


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
