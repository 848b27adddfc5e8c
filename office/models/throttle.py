from django.db import models


class CallCount(models.Model):
    """How many calls all servers together have granted one caller in the current window."""

    key = models.CharField(primary_key=True, max_length=64)
    granted = models.PositiveIntegerField()
    ends_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key
