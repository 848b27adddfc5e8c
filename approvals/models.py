from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from approvals.kinds import KINDS
from dossier.names import plain_name
from office.addresses import absolute_url
from office.models import Actor


class Proposal(models.Model):
    """What was proposed never changes, a purge or an erasure aside; only the decision is added."""

    class Kind(models.TextChoices):
        FILE_CHANGE = "file_change"
        RECORD_DELETE = "record_delete"

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        CHANGES_REQUESTED = "changes_requested", _("Changes requested")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        SUPERSEDED = "superseded", _("Replaced")

    kind = models.CharField(max_length=20, choices=Kind)
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING, db_index=True)
    proposed_by = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    note = models.TextField()
    # The file's path or the modules' names, and the department where there is one.
    target = models.CharField(max_length=254)
    department = models.CharField(max_length=200, blank=True)
    # Tells the same proposal sent again.
    digest = models.CharField(max_length=64)

    decided_by = models.ForeignKey(Actor, on_delete=models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    reply = models.TextField(blank=True)
    edited = models.BooleanField(default=False)
    applied_version = models.PositiveIntegerField(null=True)
    purged = models.BooleanField(default=False)

    # The agent's arguments, as sent: those that are short, then the body or the edits, which lists leave out.
    change = models.JSONField()
    text = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.target

    def get_absolute_url(self) -> str:
        return reverse("admin:proposal", args=[self.pk])

    @property
    def url(self) -> str:
        return absolute_url(self.get_absolute_url())

    @property
    def headline(self) -> str:
        return KINDS[self.kind].title(self, plain_name(self.target))

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING
