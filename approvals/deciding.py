"""The owner's side of a proposal."""

from collections.abc import Callable, Iterable

from django.utils.translation import gettext as _

from approvals import file_changes
from approvals.models import Proposal
from approvals.proposing import already_decided, close, get_proposal
from office.activity import NOTE_LIMIT
from office.actors import require_owner
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.screening import screen
from office.text import is_storable
from office.transactions import writing


def stale_ids(proposals: Iterable[Proposal]) -> set[int]:
    """Those that are pending, and whose target has moved on."""
    pending = [proposal for proposal in proposals if proposal.is_pending]
    return file_changes.stale_ids([p for p in pending if p.kind == Proposal.Kind.FILE_CHANGE])


def approve(*, actor: Actor, id: str | int, reply: str = "") -> Proposal:
    """The plain yes: applies what was proposed, once."""

    def apply(proposal: Proposal) -> None:
        if stale_ids([proposal]):
            message = _("What this proposal is about has changed since it was made. Review it again.")
            raise Refusal("stale_version", message)
        file_changes.apply(actor, proposal, file_changes.change_of(proposal))

    return _decide(actor, id, Proposal.Status.APPROVED, reply, apply)


def reject(*, actor: Actor, id: str | int, reply: str = "") -> Proposal:
    return _decide(actor, id, Proposal.Status.REJECTED, reply)


def request_changes(*, actor: Actor, id: str | int, reply: str) -> Proposal:
    if not reply.strip():
        raise invalid_argument("reply", _("Say what you would like changed."))
    return _decide(actor, id, Proposal.Status.CHANGES_REQUESTED, reply)


def _decide(
    actor: Actor,
    id: str | int,
    status: Proposal.Status,
    reply: str,
    apply: Callable[[Proposal], None] | None = None,
) -> Proposal:
    require_owner(actor)
    if len(reply) > NOTE_LIMIT or not is_storable(reply):
        raise invalid_argument(
            "reply", _("A reply has at most %(limit)d characters.") % {"limit": NOTE_LIMIT}
        )
    screen(actor=actor, place=_("Proposals"), parts={"reply": reply})
    with writing():
        proposal = get_proposal(id)
        if proposal.is_pending:
            if apply:
                apply(proposal)
            close(proposal, actor, status, reply)
        elif proposal.status != status:
            raise already_decided(proposal)
    return proposal
