from django.db import models
from django.utils import timezone


class Sending(models.Model):
    """One sending of a form, known by a keyed hash of all that it held."""

    key = models.CharField(primary_key=True, max_length=64)
    at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)
    # Null until it is answered. The answer is dropped at this time, well before the row.
    answer_expires_at = models.DateTimeField(null=True)
    sealed_answer = models.BinaryField(null=True)

    def __str__(self) -> str:
        return self.key
