"""Agents and their tokens. Only a token's digest is stored."""

import hashlib
import string
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from office.activity import log_event
from office.actors import checked_name, require_owner
from office.departments import granted_departments
from office.models import Actor, Agent, Event
from office.models.actors import Scope
from office.prepared import Prepared
from office.refusals import Refusal, invalid_argument
from office.screening import screen_secrets
from office.text import fold
from office.transactions import writing, writing_if_free

CALLS_ARE_NOTED_EVERY = timedelta(minutes=1)
ACTION_BY_STATUS = {
    Agent.Status.ACTIVE: Event.Action.RESUMED,
    Agent.Status.PAUSED: Event.Action.PAUSED,
    Agent.Status.REVOKED: Event.Action.REVOKED,
}
# Sent with `actor` and `agent`, inside the transaction, so that its other ways in end with its token.
access_withdrawn = Signal()


def create_agent(
    *, actor: Actor, name: str, scopes: Sequence[str] = Scope.values, departments: Sequence[str] | None = None
) -> tuple[Agent, str]:
    """The agent and its token, which can't be had again."""
    agent = Agent(kind=Actor.Kind.AGENT)
    token = _new_token(agent)
    _save_access(actor, agent, name, scopes, departments, Event.Action.CREATED)
    return agent, token


def change_agent(
    *, actor: Actor, agent: Agent, name: str, scopes: Sequence[str], departments: Sequence[str] | None
) -> None:
    _save_access(actor, agent, name, scopes, departments, Event.Action.CHANGED)


def rotate_token(*, actor: Actor, agent: Agent) -> str:
    """Ends its OAuth connections too: the owner asks for this to shut someone out."""
    require_owner(actor)
    with writing():
        _refresh_unless_revoked(agent)
        token = _new_token(agent)
        agent.first_call_at = None
        _save(actor, agent, Event.Action.CHANGED, note=_("New token"))
        access_withdrawn.send(Agent, actor=actor, agent=agent)
    return token


def set_status(*, actor: Actor, agent: Agent, status: Agent.Status) -> None:
    require_owner(actor)
    with writing():
        _refresh_unless_revoked(agent)
        if agent.status != status:
            agent.status = status
            _save(actor, agent, ACTION_BY_STATUS[status])
        if status == Agent.Status.REVOKED:
            access_withdrawn.send(Agent, actor=actor, agent=agent)


def agent_for_token(token: str) -> Agent | None:
    return _with_digest.first(token_digest(token))


@Prepared
def _with_digest(digest: str) -> QuerySet[Agent]:
    return Agent.objects.filter(token_digest=digest)


def token_digest(token: str) -> str:
    # A token is long and random, so a fast unsalted hash is enough, and outlives a change of SECRET_KEY.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def note_call(agent: Agent) -> None:
    now = timezone.now()
    if not (agent.first_call_at and agent.last_call_at) or now - agent.last_call_at > CALLS_ARE_NOTED_EVERY:
        # Neither a full disk nor a long write may stop reads. The next call tries again.
        with suppress(DatabaseError), writing_if_free():
            Agent.objects.filter(pk=agent.pk).update(
                last_call_at=now, first_call_at=agent.first_call_at or now
            )


def await_call(agent_id: int) -> None:
    """After it lost a way in, only another call shows that it still works."""
    Agent.objects.filter(pk=agent_id).update(first_call_at=None)


def _new_token(agent: Agent) -> str:
    agent.token_prefix = "clsr_" + get_random_string(8, string.ascii_lowercase + string.digits)
    token = f"{agent.token_prefix}_{get_random_string(40)}"
    agent.token_digest = token_digest(token)
    return token


def _save_access(
    actor: Actor,
    agent: Agent,
    name: str,
    scopes: Sequence[str],
    departments: Sequence[str] | None,
    action: str,
) -> None:
    require_owner(actor)
    name = checked_name(name)
    if set(scopes) - set(Scope.values):
        raise invalid_argument(
            "scopes", _("The scopes are: %(scopes)s.") % {"scopes": ", ".join(Scope.values)}
        )
    screen_secrets(actor=actor, place=_("Agents"), parts={"name": name})
    with writing():
        if agent.pk:
            _refresh_unless_revoked(agent)
        others = Agent.objects.exclude(pk=agent.pk).exclude(status=Agent.Status.REVOKED)
        if fold(name) in map(fold, others.values_list("name", flat=True)):
            raise invalid_argument("name", _("Another agent has this name. Choose a different one."))
        agent.name = name
        agent.scopes = [scope for scope in Scope.values if scope in scopes]
        agent.departments = (
            None if departments is None else granted_departments(departments, agent.departments)
        )
        _save(actor, agent, action)


def _refresh_unless_revoked(agent: Agent) -> None:
    agent.refresh_from_db()
    if agent.status == Agent.Status.REVOKED:
        raise Refusal("forbidden", _("This agent was revoked for good. Create a new one."))


def _save(actor: Actor, agent: Agent, action: str, note: str = "") -> None:
    agent.save()
    log_event(actor, action, Event.Kind.AGENT, agent.pk, target=agent.name, note=note)
