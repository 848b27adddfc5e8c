from django.conf import settings
from django.db import models
from django.utils import timezone
from oauth2_provider.models import Application

from office.models import Agent


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def live(self) -> "ConnectionQuerySet":
        return self.not_ended().filter(owner__is_active=True)

    def not_ended(self) -> "ConnectionQuerySet":
        """With those of a deactivated owner, which work again if the owner comes back."""
        return self.filter(ended_at=None).exclude(agent__status=Agent.Status.REVOKED)

    def listed(self) -> "ConnectionQuerySet":
        return self.not_ended().select_related("client", "agent", "owner__actor").order_by("-made_at")

    def working(self) -> "ConnectionQuerySet":
        """Without those whose client gave its tokens back, or let them run out."""
        return self.live().filter(
            client__refreshtoken__user=models.F("owner"), client__refreshtoken__revoked__isnull=True
        )


class Connection(models.Model):
    """An owner's yes to a client. The tokens that the toolkit issues for the pair act as this agent."""

    client = models.ForeignKey(Application, on_delete=models.CASCADE, related_name="connections")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    agent = models.ForeignKey(Agent, on_delete=models.PROTECT, related_name="connections")
    made_at = models.DateTimeField(default=timezone.now)
    # The row stays, so that the client is not cleared as unused: it will come back with the same id.
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = ConnectionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["client", "owner"], name="one_connection_per_pair")]

    def __str__(self) -> str:
        return f"{self.client.name} as {self.agent}"
