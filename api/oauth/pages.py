"""“Connect your AI”."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from api.oauth.connections import disconnect, disconnect_all, is_disconnected
from api.oauth.models import Connection
from office.admin.agents import OneAgent
from office.admin.pages import Action, Page, Text
from office.models import Agent


class ConnectPage(Page):
    template_name = "oauth/connect.html"
    title = _("Connect your AI")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        agents = Agent.objects.exclude(status=Agent.Status.REVOKED).order_by("-created_at")
        return super().get_context_data(
            agents=[(agent, is_disconnected(agent)) for agent in agents],
            connections=Connection.objects.listed(),
            **kwargs,
        )


class Disconnect(Action):
    @cached_property
    def connection(self) -> Connection:
        return get_object_or_404(Connection, pk=self.kwargs["pk"])

    def perform(self) -> Text:
        disconnect(actor=self.actor, connection=self.connection)
        return _("Disconnected. This AI must ask you again before it can come back.")

    def next_url(self) -> str:
        if "from_agent" in self.request.POST:
            return reverse("admin:agent", args=[self.connection.agent_id])
        return reverse("admin:connect")


class DisconnectAll(OneAgent, Action):
    def perform(self) -> Text:
        disconnect_all(actor=self.actor, agent=self.agent)
        return _("Disconnected. Each AI must ask you again before it can come back.")

    def next_url(self) -> str:
        return reverse("admin:agent", args=[self.agent.pk])


urlpatterns = [
    path("connect/", ConnectPage.as_view(), name="connect"),
    path("connect/<int:pk>/end/", Disconnect.as_view(), name="disconnect"),
    path("agents/<int:pk>/disconnect/", DisconnectAll.as_view(), name="agent_disconnect"),
]
