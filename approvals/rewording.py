"""The owner's own words in place of a proposed text. They wait with the proposal until it is decided."""

from django.utils.translation import gettext as _

from approvals.change_sets import policy_after
from approvals.file_items import FileItem
from approvals.items import ItemsReview
from approvals.kinds import KINDS
from approvals.models import Proposal
from approvals.proposing import already_decided, get_proposal
from dossier.checks import Change
from dossier.services import check_change
from office.actors import require_owner
from office.models import Actor
from office.refusals import invalid_argument
from office.transactions import writing


def text_item(proposal: Proposal, index: int) -> FileItem:
    review = KINDS[proposal.kind].review(proposal)
    items = review.items if isinstance(review, ItemsReview) else []
    item = items[index] if 0 <= index < len(items) else None
    if not isinstance(item, FileItem) or item.change.removes_path:
        raise invalid_argument("body", _("This proposal has no text to edit."))
    return item


def reword(*, actor: Actor, id: str | int, index: int, body: str, base_version: int) -> None:
    """Changes no file. A text left as it was proposed stays the agent's."""
    require_owner(actor)
    item = text_item(_pending(id), index)
    change = Change(path=item.path, body=body, base_version=base_version)
    checked = check_change(
        actor=actor, change=change, note=item.proposal.note, policy=policy_after(item.proposal)
    )
    with writing():
        item = text_item(_pending(id), index)
        if item.questions or checked.body != item.after:
            item.proposal.rewordings[str(index)] = {"body": checked.body, "base_version": base_version}
            item.proposal.save()


def drop_rewording(*, actor: Actor, id: str | int, index: int) -> None:
    require_owner(actor)
    with writing():
        proposal = _pending(id)
        proposal.rewordings.pop(str(index), None)
        proposal.save()


def _pending(id: str | int) -> Proposal:
    proposal = get_proposal(id)
    # Unlike a second yes, this can't be ignored: the owner's words would be dropped in silence.
    if not proposal.is_pending:
        raise already_decided(proposal)
    return proposal
