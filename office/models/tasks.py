from typing import ClassVar

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from office.models.actors import Actor
from office.models.company import Department
from office.models.removable import NotRemoved


class Task(models.Model):
    class Repeat(models.TextChoices):
        DAY = "day", _("Every day")
        WEEK = "week", _("Every week")
        MONTH = "month", _("Every month")

    department = models.ForeignKey(Department, on_delete=models.PROTECT, related_name="tasks")
    title = models.CharField(max_length=200)
    details = models.TextField(blank=True)
    created_by = models.ForeignKey(Actor, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    held_by = models.ForeignKey(Actor, on_delete=models.PROTECT, null=True, related_name="+")
    held_until = models.DateTimeField(null=True)
    done_at = models.DateTimeField(null=True)
    waiting_since = models.DateTimeField(null=True)
    due = models.DateField(null=True)
    repeat = models.CharField(max_length=5, choices=Repeat, blank=True)
    # Lets a monthly task go back to the 31st after a shorter month.
    day_of_month = models.PositiveSmallIntegerField(null=True)
    follows = models.OneToOneField("self", on_delete=models.PROTECT, null=True, related_name="+")
    removed = models.BooleanField(default=False)

    including_removed: ClassVar[models.Manager["Task"]] = models.Manager()
    objects: ClassVar[models.Manager["Task"]] = NotRemoved()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("admin:task", args=[self.id])
