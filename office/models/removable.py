from typing import Any

from django.db import models


class NotRemoved(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(removed=False)
