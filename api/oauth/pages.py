"""“Connect your AI”."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from api.oauth.connections import disconnect
from api.oauth.models import Connection
from office.admin.pages import Action, Page, Text
from office.models import Agent


class ConnectPage(Page):
    template_name = "oauth/connect.html"
    title = _("Connect your AI")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            agents=Agent.objects.exclude(status=Agent.Status.REVOKED).order_by("-created_at"),
            connections=Connection.objects.live()
            .select_related("client", "agent", "owner__actor")
            .order_by("-made_at"),
            **kwargs,
        )


class Disconnect(Action):
    def perform(self) -> Text:
        disconnect(actor=self.actor, connection=get_object_or_404(Connection, pk=self.kwargs["pk"]))
        return _("Disconnected. This AI must ask you again before it can come back.")

    def next_url(self) -> str:
        return reverse("admin:connect")


urlpatterns = [
    path("connect/", ConnectPage.as_view(), name="connect"),
    path("connect/<int:pk>/end/", Disconnect.as_view(), name="disconnect"),
]
