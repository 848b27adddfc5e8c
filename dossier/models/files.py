from django.db import models
from django.urls import reverse

from office.models import Actor
from office.models.fields import KeyField
from office.models.versioned import Versioned


class File(Versioned):
    """One path, for good: the row outlives a deletion, and with it the spelling and the version count."""

    # The path in lower case, which is how paths compare.
    key = KeyField(max_length=200, unique=True)
    path = models.CharField(max_length=200)
    updated_by = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+", db_index=False)
    length = models.PositiveIntegerField(default=0)
    # What a skill's front matter says of it, so that a briefing parses no YAML.
    description = models.TextField(blank=True)
    body = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.path

    def get_absolute_url(self) -> str:
        return reverse("admin:file", args=[self.path])

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def current_version(self) -> int:
        """What a writer must give as its base."""
        return 0 if self.deleted else self.version

    @property
    def is_untouched_starter(self) -> bool:
        return not self.deleted and self.updated_by.kind == Actor.Kind.SYSTEM


class Folder(models.Model):
    """Keeps a folder's first spelling, and lets a listing name folders without reading their files."""

    key = KeyField(max_length=200, primary_key=True)
    path = models.CharField(max_length=200)
    # The root's key is empty, and it alone has no parent.
    parent = models.ForeignKey("self", on_delete=models.PROTECT, null=True, related_name="+")
    files_below = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]
