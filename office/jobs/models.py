import json
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from office.models import Actor
from office.refusals import Refusal


class Job(models.Model):
    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"

    # Also the group of the events that it logs.
    id = models.UUIDField(primary_key=True, default=uuid4)
    kind = models.CharField(max_length=50)
    actor = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    language = models.CharField(max_length=10)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()
    # The work's own notes, saved with each turn. Nobody's text belongs here.
    state = models.JSONField(default=dict)
    started_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} {self.done}/{self.total}"

    def get_absolute_url(self) -> str:
        return reverse("admin:job", args=[self.id])

    @property
    def arguments_file(self) -> Path:
        """Private, as an upload is: no backup holds it."""
        return Path(settings.CLASSEUR_HOME, "jobs", f"{self.id}.json")

    def read_arguments(self) -> Any:
        try:
            return json.loads(self.arguments_file.read_bytes())
        except FileNotFoundError:
            raise Refusal("not_found", _("This upload is no longer here. Send the file again.")) from None
