from django.db import models
from django.utils import timezone

from office.models.actors import Actor


class BlockedWrite(models.Model):
    """That the guard refused something, never what."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    # A path, a module's name or the like; empty where the place itself was the trouble.
    place = models.CharField(max_length=254, blank=True)
    kinds = models.JSONField()

    def __str__(self) -> str:
        return self.place


class AllowedValue(models.Model):
    """The hash of a value that the owner says is no secret."""

    fingerprint = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=30)
    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.kind
