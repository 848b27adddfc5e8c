from typing import ClassVar

from django.db import models
from django.utils import timezone

from office.models.actors import Actor
from office.models.company import Department
from office.models.removable import NotRemoved


class Task(models.Model):
    department = models.ForeignKey(Department, on_delete=models.PROTECT, related_name="tasks")
    title = models.CharField(max_length=200)
    details = models.TextField(blank=True)
    created_by = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    held_by = models.ForeignKey(Actor, on_delete=models.PROTECT, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)
    done_at = models.DateTimeField(null=True)
    removed = models.BooleanField(default=False)

    including_removed: ClassVar[models.Manager["Task"]] = models.Manager()
    objects: ClassVar[models.Manager["Task"]] = NotRemoved()

    def __str__(self) -> str:
        return self.title
