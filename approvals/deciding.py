"""The owner's side of a proposal."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from approvals.change_sets import policy_after
from approvals.items import ItemsReview
from approvals.kinds import KINDS, Review
from approvals.models import Proposal
from approvals.proposing import already_decided, close, get_proposal
from approvals.rewording import reword
from dossier.bodies import BODY_LIMIT
from dossier.storage import Content
from office.activity import NOTE_LIMIT, grouped_events
from office.actors import require_owner
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.rehearsal import rehearsing
from office.screening import findings_in, screen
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


def approve(
    *, actor: Actor, id: str | int, reply: str = "", seen: str = "", choices: Mapping[str, str] | None = None
) -> Proposal:
    """Applies the proposal, once. If its target has moved on, `seen` must be the review's fingerprint.

    `choices` are the owner's answers to what the review asks, such as which side of a clash to keep.
    """

    def apply(proposal: Proposal) -> None:
        review = review_of(proposal)
        is_as_shown = seen == fingerprint(review) if seen else not review.stale
        if not (is_as_shown and review.can_approve):
            message = _(
                "What this proposal is about has changed meanwhile. Nothing was applied: review it again."
            )
            raise Refusal("stale_version", message)
        review.apply(actor, choices or {})

    require_owner(actor)
    with rehearsing():
        _rehearse(get_proposal(id))
        return _decide(actor, id, Proposal.Status.APPROVED, reply, apply)


def _rehearse(proposal: Proposal) -> None:
    if proposal.is_pending and isinstance(review := review_of(proposal), ItemsReview):
        policy = policy_after(proposal)
        for item in review.items:
            findings_in(texts := item.texts, policy)
            for path, text in texts.items():
                if len(text) <= BODY_LIMIT:
                    Content.of(path, text)


def approve_edited(*, actor: Actor, id: str | int, body: str, base_version: int, reply: str = "") -> Proposal:
    """A yes to the owner's own wording of a lone proposed text."""
    with writing():
        if len(get_proposal(id).change.get("changes", [])) > 1:
            raise invalid_argument("body", _("This proposal has several changes: reword each, then say yes."))
        reword(actor=actor, id=id, index=0, body=body, base_version=base_version)
        return approve(actor=actor, id=id, reply=reply, seen=fingerprint(review_of(get_proposal(id))))


def keep_reply(*, actor: Actor, id: str | int, reply: str) -> None:
    """Keeps what the owner has typed, unsent, while they are on another page."""
    _check_reply(actor, reply)
    with writing():
        waiting().filter(pk=get_proposal(id).pk).update(reply=reply)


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
    _check_reply(actor, reply)
    with writing():
        proposal = get_proposal(id)
        if proposal.is_pending:
            with grouped_events() if apply and KINDS[proposal.kind].is_undone_as_one else nullcontext():
                close(proposal, actor, status, reply, apply)
        elif proposal.status != status:
            raise already_decided(proposal)
    return proposal


def _check_reply(actor: Actor, reply: str) -> None:
    require_owner(actor)
    if len(reply) > NOTE_LIMIT or not is_storable(reply):
        raise invalid_argument(
            "reply", _("A reply has at most %(limit)d characters.") % {"limit": NOTE_LIMIT}
        )
    screen(actor=actor, place=_("Proposals"), parts={"reply": reply})
