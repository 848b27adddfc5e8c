from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from approvals.kinds import KINDS
from office.addresses import absolute_url
from office.models import Actor


class Proposal(models.Model):
    """What was proposed never changes, a purge or an erasure aside; only the decision is added."""

    class Kind(models.TextChoices):
        """Names for scripts. The kinds themselves are in `KINDS`."""

        FILE_CHANGE = "file_change"
        RECORD_DELETE = "record_delete"
        CHANGE_SET = "change_set"

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Rejected")
        CHANGES_REQUESTED = "changes_requested", _("Changes requested")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        SUPERSEDED = "superseded", _("Replaced")

    kind = models.CharField(max_length=20)
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING, db_index=True)
    proposed_by = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    note = models.TextField()
    # The files' paths or the modules' names, and the department where there is one.
    target = models.CharField(max_length=254)
    department = models.CharField(max_length=200, blank=True)
    # Tells the same proposal sent again.
    digest = models.CharField(max_length=64)

    decided_by = models.ForeignKey(Actor, on_delete=models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    # While the proposal waits, what the owner has typed so far. Agents don't see that.
    reply = models.TextField(blank=True)
    edited = models.BooleanField(default=False)
    applied_version = models.PositiveIntegerField(null=True)
    # These two go by an item's place in the proposal. A rewording has a `body` and its `base_version`.
    rewordings = models.JSONField(default=dict)
    applied_versions = models.JSONField(default=dict)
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
        return KINDS[self.kind].title(self, False)

    @property
    def is_pending(self) -> bool:
        return self.status == self.Status.PENDING
