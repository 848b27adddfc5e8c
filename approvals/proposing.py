"""An agent's side of a proposal: making one, replacing it, withdrawing it."""

import hashlib
import json
from collections.abc import Callable

from django.utils import timezone
from django.utils.translation import gettext as _

from approvals.kinds import KINDS
from approvals.models import Proposal
from office.activity import log_event
from office.actors import require_owner
from office.models import Actor, Event
from office.paging import parse_id
from office.refusals import Refusal
from office.transactions import writing

PENDING_LIMIT = 200


def get_proposal(id: str | int) -> Proposal:
    proposal = Proposal.objects.select_related("proposed_by").filter(id=parse_id(str(id))).first()
    if proposal is None:
        raise Refusal("not_found", _("There is no such proposal."))
    return proposal


def submit(draft: Proposal, *, replaces: str = "") -> tuple[Proposal, bool]:
    """Stores a draft that has passed its checks. Gives the pending proposal, and whether it is new."""
    actor = draft.proposed_by
    draft.digest = hashlib.sha256(json.dumps([draft.change, draft.text], sort_keys=True).encode()).hexdigest()
    with writing():
        pending = Proposal.objects.filter(proposed_by=actor, status=Proposal.Status.PENDING)
        same = pending.filter(digest=draft.digest).first()
        replaced = _own(actor, replaces) if replaces else None
        if not same:
            # Answering a “no” or a request for changes is fine; the owner's decision stays as it is.
            if replaced and replaced.status == Proposal.Status.APPROVED:
                raise already_decided(replaced)
            if pending.exclude(pk=replaced.pk if replaced else 0).count() >= PENDING_LIMIT:
                message = _("You have %(limit)d proposals waiting. Withdraw some, or wait for the owner.")
                raise Refusal("limit_reached", message % {"limit": PENDING_LIMIT}, limit=PENDING_LIMIT)
            # Saved first, so that what it shares with the one that it replaces is not released.
            draft.save()
        if replaced and replaced != same and replaced.is_pending:
            close(replaced, actor, Proposal.Status.SUPERSEDED)
        if same:
            return same, False
        _log(draft, actor, Event.Action.PROPOSED, draft.note)
    return draft, True


def withdraw(*, actor: Actor, id: str) -> Proposal:
    with writing():
        proposal = _own(actor, id)
        if proposal.is_pending:
            close(proposal, actor, Proposal.Status.WITHDRAWN)
        elif proposal.status != Proposal.Status.WITHDRAWN:
            raise already_decided(proposal)
    return proposal


def close(
    proposal: Proposal,
    actor: Actor,
    status: Proposal.Status,
    reply: str = "",
    apply: Callable[[Proposal], None] | None = None,
) -> None:
    """Ends a pending proposal. Runs inside `writing()`. The log gives the decision, then what it applied."""
    _log(proposal, actor, Event.Action(status.value), reply)
    if apply:
        apply(proposal)
    _mark_closed(proposal, actor, status, reply)
    if after_closing := KINDS[proposal.kind].after_closing:
        after_closing(proposal)


def _mark_closed(proposal: Proposal, actor: Actor, status: Proposal.Status, reply: str) -> None:
    proposal.status, proposal.reply = status, reply
    proposal.decided_by, proposal.decided_at = actor, timezone.now()
    proposal.save()


def can_wait_again(proposal: Proposal) -> bool:
    return proposal.status in (Proposal.Status.WITHDRAWN, Proposal.Status.SUPERSEDED) and not proposal.purged


def set_withdrawn(*, actor: Actor, id: int, withdrawn: bool, note: str) -> None:
    """For an undo: takes a proposal off the waiting list, or puts back one that was taken off it."""
    require_owner(actor)
    with writing():
        proposal = get_proposal(id)
        if not (proposal.is_pending if withdrawn else can_wait_again(proposal)):
            raise already_decided(proposal)
        if withdrawn:
            # Not `close`, which would clear its drafts: the undo may be taken back.
            _log(proposal, actor, Event.Action.WITHDRAWN, note)
            _mark_closed(proposal, actor, Proposal.Status.WITHDRAWN, note)
        else:
            proposal.status, proposal.reply = Proposal.Status.PENDING, ""
            proposal.decided_by = proposal.decided_at = None
            proposal.save()
            _log(proposal, actor, Event.Action.RESTORED, note)


def already_decided(proposal: Proposal) -> Refusal:
    message = _("This proposal is no longer waiting (%(status)s). Nothing was changed.")
    status = proposal.get_status_display().lower()
    return Refusal("already_decided", message % {"status": status}, status=proposal.status)


def _own(actor: Actor, id: str) -> Proposal:
    proposal = get_proposal(id)
    if proposal.proposed_by_id != actor.pk:
        raise Refusal("forbidden", _("Only the agent that made a proposal can withdraw or replace it."))
    return proposal


def _log(proposal: Proposal, actor: Actor, action: str, note: str) -> None:
    details = {"proposal_kind": proposal.kind, "about": proposal.target}
    log_event(
        actor,
        action,
        Event.Kind.PROPOSAL,
        proposal.pk,
        department=proposal.department,
        note=note,
        details=details,
    )
