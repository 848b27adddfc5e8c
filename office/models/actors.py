from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Scope(models.TextChoices):
    FILES = "files", _("Files")
    RECORDS = "records", _("Records and tasks")
    PEOPLE = "people", _("People")
    SITES = "sites", _("Sites")


def every_scope() -> list[str]:
    return list(Scope.values)


class Actor(models.Model):
    """Whoever makes a change. Never deleted, since history points here."""

    class Kind(models.TextChoices):
        OWNER = "owner", _("Owner")
        STAFF = "staff", _("Staff")
        AGENT = "agent", _("Agent")
        VISITOR = "visitor", _("Visitor")
        SYSTEM = "system", "Classeur"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=254)
    scopes = models.JSONField(default=every_scope)
    # Null is every department, those made later included.
    departments = models.JSONField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_owner(self) -> bool:
        return self.kind == self.Kind.OWNER

    @property
    def is_agent(self) -> bool:
        return self.kind == self.Kind.AGENT

    def works_in(self, department: str) -> bool:
        return self.departments is None or department in self.departments

    def as_json(self) -> dict[str, str]:
        return {"kind": self.kind, "name": self.name}


class Agent(Actor):
    class Status(models.TextChoices):
        ACTIVE = "active", _("Active")
        PAUSED = "paused", _("Paused")
        REVOKED = "revoked", _("Revoked")

    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    token_prefix = models.CharField(max_length=20)
    token_digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    first_call_at = models.DateTimeField(null=True, blank=True)
    last_call_at = models.DateTimeField(null=True, blank=True)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").strip().lower())


class User(AbstractBaseUser):
    """An owner's or staff member's sign-in. What they may do is on their actor."""

    email = models.EmailField(_("e-mail address"), unique=True)
    actor = models.OneToOneField(Actor, on_delete=models.PROTECT, related_name="user")
    is_active = models.BooleanField(default=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"
    # Django's word for "may open the admin".
    is_staff = True

    def get_full_name(self) -> str:
        return self.actor.name
