"""The owner's side of a proposal."""

import hashlib
import json
from collections.abc import Callable, Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from approvals.file_changes import FileReview
from approvals.kinds import KINDS, Review
from approvals.models import Proposal
from approvals.proposing import already_decided, close, get_proposal
from office.activity import NOTE_LIMIT
from office.actors import require_owner
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.screening import screen
from office.text import is_storable
from office.transactions import writing


def waiting() -> QuerySet[Proposal]:
    """Oldest first."""
    return (
        Proposal.objects.filter(status=Proposal.Status.PENDING).select_related("proposed_by").order_by("id")
    )


def stale_ids(proposals: Iterable[Proposal]) -> set[int]:
    """Those that are pending, and whose target has moved on."""
    pending = [proposal for proposal in proposals if proposal.is_pending]
    return {
        id for kind in KINDS.values() for id in kind.stale_ids([p for p in pending if p.kind == kind.name])
    }


def review_of(proposal: Proposal) -> Review:
    return KINDS[proposal.kind].review(proposal)


def fingerprint(review: Review) -> str:
    """Ties a yes to what its page showed."""
    return hashlib.sha256(json.dumps([review.proposal.pk, review.shown]).encode()).hexdigest()


def approve(*, actor: Actor, id: str | int, reply: str = "", seen: str = "") -> Proposal:
    """Applies the proposal, once. If its target has moved on, `seen` must be the review's fingerprint."""

    def apply(proposal: Proposal) -> None:
        review = review_of(proposal)
        is_as_shown = seen == fingerprint(review) if seen else not review.stale
        if not (is_as_shown and review.can_approve):
            message = _(
                "What this proposal is about has changed meanwhile. Nothing was applied: review it again."
            )
            raise Refusal("stale_version", message)
        review.apply(actor)

    return _decide(actor, id, Proposal.Status.APPROVED, reply, apply)


def approve_edited(*, actor: Actor, id: str | int, body: str, base_version: int, reply: str = "") -> Proposal:
    """A yes to the owner's own wording of a proposed text."""
    with writing():
        proposal = get_proposal(id)
        review = review_of(proposal)
        if not isinstance(review, FileReview) or review.change.removes_path:
            raise invalid_argument("body", _("This proposal has no text to edit."))
        # Not a second yes that can be ignored: the owner's words would be dropped in silence.
        if not proposal.is_pending:
            raise already_decided(proposal)

        def apply(pending: Proposal) -> None:
            FileReview(pending).apply_text(actor, body, base_version)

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
