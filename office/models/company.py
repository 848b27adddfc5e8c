from typing import ClassVar

from django.db import models

from office.models.fields import KeyField
from office.models.removable import NotRemoved


class Company(models.Model):
    """The one row that mirrors `company.json`, for the apps that can't read the dossier."""

    name = models.TextField()
    language = models.CharField(max_length=2)
    region = models.CharField(max_length=2)
    timezone = models.CharField(max_length=64)
    currency = models.CharField(max_length=3)
    website = models.TextField(blank=True)
    # Its own e-mail and phone and its public contacts, as they were typed.
    contacts = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.name


class Department(models.Model):
    id = KeyField(primary_key=True, max_length=200)
    name = models.CharField(max_length=200)
    # The row outlives its removal, so that its modules and tasks can still be restored.
    removed = models.BooleanField(default=False)

    including_removed: ClassVar[models.Manager["Department"]] = models.Manager()
    objects: ClassVar[models.Manager["Department"]] = NotRemoved()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
