"""Connecting a client to an agent, and ending it."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from oauth2_provider.models import AccessToken, Application, Grant, RefreshToken, clear_expired

from api.oauth.models import Connection
from office.activity import log_event
from office.actors import require_owner
from office.agents import await_call
from office.models import Actor, Agent, Event
from office.transactions import writing

UNUSED_CLIENTS_LAST = timedelta(days=1)


def connect(*, actor: Actor, client: Application, agent: Agent) -> None:
    require_owner(actor)
    with writing():
        earlier = Connection.objects.filter(client=client, owner=actor.user, ended_at=None).first()
        # Or the tokens given for one agent would start to act as another.
        if earlier and earlier.agent_id != agent.pk:
            disconnect(actor=actor, connection=earlier)
        Connection.objects.update_or_create(
            client=client,
            owner=actor.user,
            defaults={"agent": agent, "made_at": timezone.now(), "ended_at": None},
        )
        _log(actor, agent, _("An AI was connected"))


def disconnect(*, actor: Actor, connection: Connection) -> None:
    """The agent stays, with its own token and its other connections."""
    require_owner(actor)
    with writing():
        if not Connection.objects.filter(pk=connection.pk, ended_at=None).update(ended_at=timezone.now()):
            return
        for issued in (Grant, RefreshToken, AccessToken):
            issued.objects.filter(application=connection.client, user=connection.owner).delete()
        _log(actor, connection.agent, _("An AI was disconnected"))
        if not connection.agent.connections.working().exists():
            await_call(connection.agent_id)


def disconnect_all(*, actor: Actor, agent: Agent) -> None:
    require_owner(actor)
    with writing():
        for connection in agent.connections.filter(ended_at=None):
            disconnect(actor=actor, connection=connection)


def on_access_withdrawn(*, actor: Actor, agent: Agent, **signal: Any) -> None:
    disconnect_all(actor=actor, agent=agent)


def on_connection_deleted(*, instance: Connection, **signal: Any) -> None:
    """A client may delete its own registration."""
    await_call(instance.agent_id)


def is_disconnected(agent: Agent) -> bool:
    """Whether it has lost the way by which it called, and has used no other since."""
    if agent.last_call_at is None or agent.connections.working().exists():
        return False
    ends = agent.connections.values_list("ended_at", flat=True)
    return agent.first_call_at is None or any(end is None or end > agent.last_call_at for end in ends)


def clear_unused() -> None:
    """Anyone may register a client, so those that no owner allowed go, as do tokens past their time."""
    with writing():
        Application.objects.filter(
            connections=None, created__lt=timezone.now() - UNUSED_CLIENTS_LAST
        ).delete()
        clear_expired()


def _log(actor: Actor, agent: Agent, note: str) -> None:
    log_event(actor, Event.Action.CHANGED, Event.Kind.AGENT, agent.pk, target=agent.name, note=note)
