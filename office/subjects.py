from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office import models
from office.models import Actor, Event
from office.registry.subjects import Subject
from office.registry.text import Holds, declare_text, exempt


class TaskSubject(Subject):
    kind, rows = Event.Kind.TASK, models.Task.objects.all()
    icon, noun, section = "task_alt", _("the task"), _("Tasks")

    @property
    def url(self) -> str:
        return reverse("admin:tasks")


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
    target=Holds.IDENTIFIER,
    department=Holds.IDENTIFIER,
)
declare_text(Actor, name=Holds.CONTENT, departments=Holds.IDENTIFIER)
declare_text(models.User, email=Holds.IDENTIFIER)
declare_text(models.Department, id=Holds.IDENTIFIER, name=Holds.CONTENT)
declare_text(models.Company, name=Holds.DERIVED, website=Holds.DERIVED, contacts=Holds.DERIVED)
declare_text(models.BlockedWrite, place=Holds.HINT)
exempt(models.Company, "language", "region", "timezone", "currency", reason="standard codes")
exempt(Actor, "scopes", reason="values of Scope")
exempt(models.Agent, "token_prefix", "token_digest", reason="made from a random token")
exempt(models.User, "password", reason="a hash")
exempt(models.BlockedWrite, "kinds", reason="the guard's kinds of finding")
exempt(models.AllowedValue, "fingerprint", "kind", reason="a hash, and the guard's kind of finding")
exempt(models.CallCount, "key", reason="a hash")
