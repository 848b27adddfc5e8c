from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from office.models.actors import Actor


class Event(models.Model):
    """One thing that someone did. Ids follow commit order, since writers take turns."""

    class Kind(models.TextChoices):
        FILE = "file"
        RECORD = "record"
        PERSON = "person"
        MODULE = "module"
        DEPARTMENT = "department"
        TASK = "task"
        PROPOSAL = "proposal"
        SITE = "site"
        AGENT = "agent"
        ACCOUNT = "account"
        SHARE = "share"

    class Action(models.TextChoices):
        CREATED = "created", _("created")
        CHANGED = "changed", _("changed")
        DELETED = "deleted", _("deleted")
        MOVED = "moved", _("moved")
        RESTORED = "restored", _("restored")
        PURGED = "purged", _("purged")
        ARCHIVED = "archived", _("archived")
        MERGED = "merged", _("merged")
        ERASED = "erased", _("erased")
        PROPOSED = "proposed", _("proposed")
        APPROVED = "approved", _("approved")
        REJECTED = "rejected", _("rejected")
        CHANGES_REQUESTED = "changes_requested", _("asked for changes to")
        WITHDRAWN = "withdrawn", _("withdrew")
        SUPERSEDED = "superseded", _("replaced")
        CLAIMED = "claimed", _("claimed")
        RELEASED = "released", _("released")
        COMPLETED = "completed", _("completed")
        NOTED = "noted", _("wrote a note on")
        ASKED = "asked", _("asked a question on")
        ANSWERED = "answered", _("answered the question on")
        DEPLOYED = "deployed", _("published")
        PAUSED = "paused", _("paused")
        RESUMED = "resumed", _("resumed")
        REVOKED = "revoked", _("revoked")

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    action = models.CharField(max_length=20, choices=Action)
    kind = models.CharField(max_length=10, choices=Kind)
    # What finds the row (a path in lower case, else its primary key), and what agents call it.
    key = models.CharField(max_length=200)
    target = models.CharField(max_length=254)
    version = models.PositiveIntegerField(null=True)
    department = models.CharField(max_length=200, blank=True)
    note = models.TextField(blank=True)
    details = models.JSONField(default=dict)
    # Shared by the events of one act, such as a batch, which the owner sees and undoes as one.
    group = models.UUIDField(null=True)
    # An agent removed something that a person wrote, and the owner has not yet seen to it.
    needs_review = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["kind", "key"]),
            models.Index(fields=["at"]),
            models.Index(fields=["group", "id"], condition=models.Q(group__isnull=False), name="event_group"),
            models.Index(fields=["id"], condition=models.Q(needs_review=True), name="events_to_review"),
        ]

    def __str__(self) -> str:
        return f"{self.action} {self.kind} {self.target}"
