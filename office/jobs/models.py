import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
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
    # Of the steps that write. A total of 0 is unknown.
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()
    # The work's own notes, saved with each turn. Nobody's text belongs here.
    state = models.JSONField(default=dict)
    started_at = models.DateTimeField(default=timezone.now)

    # What may never be stored. Only the process that started the job has it.
    secret: Any = None

    def __str__(self) -> str:
        return f"{self.kind} {self.done}/{self.total}"

    def get_absolute_url(self) -> str:
        return reverse("admin:job", args=[self.id])

    def while_running(self) -> "models.QuerySet[Job]":
        return Job.objects.filter(id=self.id, status=Job.Status.RUNNING)

    @property
    def folder(self) -> Path:
        """Private, as an upload is: no backup holds it. It goes with the job."""
        return Path(settings.CLASSEUR_HOME, "jobs", str(self.id))

    @property
    def arguments_file(self) -> Path:
        return self.folder / "arguments.json"

    @property
    def result_file(self) -> Path:
        """What the work returned, or the message of the refusal that stopped it."""
        return self.folder / "result.json"

    @property
    def seen_file(self) -> Path:
        """There once someone was shown how the job ended."""
        return self.folder / "seen"

    def read_arguments(self) -> Any:
        return _read(self.arguments_file)

    def part_file(self, number: int) -> Path:
        return self.folder / f"part-{number}.json"

    def read_part(self, number: int) -> Any:
        return _read(self.part_file(number))

    def read_result(self) -> Any:
        return _read(self.result_file)

    def keep(self, file: Path, value: Any) -> None:
        """Whole or not at all, even in a power cut."""
        with (draft := self.folder / "draft.json").open("w") as opened:
            opened.write(json.dumps(value, cls=DjangoJSONEncoder))
            opened.flush()
            os.fsync(opened.fileno())
        draft.replace(file)

    def show_progress(self, done: int, total: int = 0) -> None:
        """In a file, so that work that only reads needs no turn to write."""
        with suppress(OSError):
            (draft := self.folder / "progress.new").write_text(json.dumps([done, total]))
            draft.replace(self.folder / "progress")

    def read_progress(self) -> tuple[int, int]:
        try:
            done, total = json.loads((self.folder / "progress").read_bytes())
        except (FileNotFoundError, ValueError):
            return self.done, self.total
        return done, total


def _read(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except FileNotFoundError:
        raise Refusal("not_found", _("This is no longer kept. Start it again.")) from None
