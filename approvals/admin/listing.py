"""The proposals that wait, above the list of those that were decided."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import truncatechars
from django.utils.translation import gettext_lazy as _

from approvals.deciding import waiting
from approvals.models import Proposal
from office.admin.lists import Dropdown, ServiceAdmin, column, rendered


class OutcomeFilter(Dropdown):
    parameter_name, label, title = "status", _("Status"), _("Any status")
    options = [(status, status.label) for status in Proposal.Status if status != Proposal.Status.PENDING]


class ProposalAdmin(ServiceAdmin):
    title = _("Proposals")
    change_list_template = "approvals/list.html"
    row_url_name = "admin:proposal"
    search_fields, search_help_text = ["target", "note", "proposed_by__name"], _("File, reason or agent")
    list_filter = [OutcomeFilter]
    list_display = [
        column(_("Proposal"), "target", lambda proposal: proposal.headline),
        column(_("Status"), "status", rendered("approvals/status.html", "proposal")),
        column(_("Reason"), show=lambda proposal: truncatechars(proposal.note, 140)),
        column(_("Agent"), "proposed_by__name"),
        column(_("Date"), "decided_at"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Proposal]:
        ended = Proposal.objects.exclude(status=Proposal.Status.PENDING).select_related("proposed_by")
        return ended.defer("text").order_by("-decided_at")

    def page_context(self) -> dict[str, Any]:
        return {"waiting": waiting().defer("text")}
