"""What the agent and the owner should know of a proposal, though it doesn't stand in the way of a yes."""

from approvals.file_items import FileItem
from approvals.items import ItemsReview, items_of
from approvals.kinds import KINDS
from approvals.models import Proposal
from dossier.templating.filling import is_template, template_warnings


def warnings_about(proposal: Proposal) -> list[dict[str, str]]:
    if not proposal.is_pending or KINDS[proposal.kind].review is not ItemsReview:
        return []
    items = [item for item in items_of(proposal) if isinstance(item, FileItem)]
    return template_warnings({item.places[-1]: item.after for item in items if is_template(item.places[-1])})
