import secrets
import time
from uuid import UUID

from django.db import models
from django.urls import reverse
from django.utils import timezone

from office.models.fields import KeyField
from office.models.versioned import Versioned


def new_person_id() -> UUID:
    """A version 7 UUID. It starts with the time, so ids sort by age and a large import appends to indexes."""
    milliseconds, nanoseconds = divmod(time.time_ns(), 1_000_000)
    moment = milliseconds << 16 | 7 << 12 | nanoseconds >> 8
    return UUID(int=moment << 64 | 1 << 63 | secrets.randbits(62))


class Person(Versioned):
    id = models.UUIDField(primary_key=True, default=new_person_id, editable=False)
    name = models.CharField(max_length=200, blank=True)
    emails = models.JSONField(default=list)
    phones = models.JSONField(default=list)
    organisation = models.CharField(max_length=200, blank=True)
    tags = models.JSONField(default=list)
    notes = models.TextField(blank=True)
    merged_into = models.ForeignKey("self", on_delete=models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name or str([*self.emails, *self.phones, ""][0])

    def get_absolute_url(self) -> str:
        return reverse("admin:person", args=[self.id])


class Listing(models.Model):
    """How a live person is sorted and searched. Made from the person, and kept out of their history."""

    person = models.OneToOneField(Person, on_delete=models.CASCADE, primary_key=True)
    sort_key = KeyField(max_length=100, db_index=True)
    words = models.TextField()

    def __str__(self) -> str:
        return self.sort_key


class Handle(models.Model):
    """One exact value by which a live person is found. Made from the person."""

    class Kind(models.TextChoices):
        EMAIL = "email"
        PHONE = "phone"
        NAME = "name"
        TAG = "tag"

    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="handles")
    kind = models.CharField(max_length=5, choices=Kind)
    value = KeyField(max_length=254)

    class Meta:
        indexes = [models.Index(fields=["kind", "value", "person"])]
        constraints = [
            models.UniqueConstraint(
                fields=["value"], condition=models.Q(kind="email"), name="one_person_an_email"
            )
        ]

    def __str__(self) -> str:
        return self.value


class Suggestion(models.Model):
    """What a visitor typed that differs from the person whom they matched. Staff accept or dismiss it."""

    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="suggestions")
    name = models.CharField(max_length=200, blank=True)
    email = models.CharField(max_length=254, blank=True)
    phone = models.CharField(max_length=20, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.name, self.email, self.phone]))


class DistinctPair(models.Model):
    """Two people who look like one, and who staff say are two. `first` has the lower id."""

    first = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="+")
    second = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_row_a_distinct_pair")]

    def __str__(self) -> str:
        return f"{self.first_id} {self.second_id}"
