from datetime import timedelta

from django.db import models
from django.utils import timezone

from dossier.models import Site
from dossier.sites.checks import Body
from office.addresses import absolute_url
from office.models import Actor
from office.models.fields import KeyField
from records.models import Module

DRAFT_LIFE = timedelta(days=30)


class SiteForm(models.Model):
    """The owner's leave for a site's visitors to add records to a module."""

    site = models.ForeignKey(Site, on_delete=models.CASCADE, related_name="+")
    module = models.ForeignKey(Module, on_delete=models.CASCADE, related_name="+")
    notify = models.BooleanField(default=True)
    opened_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["site", "module"], name="one_form_a_module")]

    def __str__(self) -> str:
        return f"{self.site} {self.module}"

    @property
    def action(self) -> str:
        """Where it posts, from the site's root."""
        return f"forms/{self.module.name}"


class Draft(models.Model):
    """A deploy that has not happened. Once cleared it keeps only what its proposal's title needs."""

    id = KeyField(max_length=32, primary_key=True)
    # A name, since a site begins with its first deploy.
    site = KeyField(max_length=63)
    base_version = models.PositiveIntegerField()
    actor = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    note = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    # Every agent can read the id in a proposal, so the preview's address is apart. Empty once cleared.
    secret = KeyField(max_length=32, db_index=True)

    def __str__(self) -> str:
        return self.site

    @property
    def is_open(self) -> bool:
        return bool(self.secret) and self.at > timezone.now() - DRAFT_LIFE

    @property
    def home(self) -> str:
        """No site's name starts with an underscore."""
        return f"/sites/_draft-{self.secret}/"

    @property
    def preview_url(self) -> str:
        return absolute_url(self.home)


class DraftFile(models.Model):
    """With neither text nor content, a path to remove."""

    draft = models.ForeignKey(Draft, on_delete=models.CASCADE, related_name="files")
    key = KeyField(max_length=200)
    path = models.CharField(max_length=200)
    text = models.TextField(blank=True)
    content = models.BinaryField(default=b"")

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["draft", "key"], name="one_draft_file_a_path")]

    def __str__(self) -> str:
        return self.path

    @property
    def body(self) -> Body | None:
        return self.text or bytes(self.content) or None
