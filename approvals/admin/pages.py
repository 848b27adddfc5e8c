from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from approvals import deciding
from approvals.file_changes import FileReview
from approvals.models import Proposal
from approvals.proposing import get_proposal
from dossier.admin.changing import FileFormPage
from dossier.admin.forms import EditForm, as_typed
from dossier.models import File
from office.admin.pages import Crumb, FormPage, Framed, Page, Text
from office.guard import Finding
from office.refusals import Refusal

MOST_ON_ONE_PAGE = 20
OUTCOMES = {
    Proposal.Status.APPROVED: _("Approved: %(proposal)s"),
    Proposal.Status.REJECTED: _("Rejected: %(proposal)s"),
    Proposal.Status.CHANGES_REQUESTED: _("Changes requested: %(proposal)s"),
}


class ReplyForm(forms.Form):
    reply = forms.CharField(
        label=_("Your reply to the agent"), required=False, widget=forms.Textarea({"rows": 3})
    )


class DecisionForm(ReplyForm):
    decision = forms.ChoiceField(choices=[(answer, answer) for answer in ("yes", "no", "changes")])
    seen = forms.CharField(required=False)


class RewordingForm(ReplyForm, EditForm):
    note = None  # type: ignore[assignment]  # Django's way to drop a field: the proposal has its own.
    field_order = ["body", "reply"]


class BelowProposals(Framed):
    def get_crumbs(self) -> list[Crumb]:
        return [(_("Proposals"), reverse("admin:proposals"))]


class AboutProposal(BelowProposals):
    @cached_property
    def review(self) -> deciding.Review:
        return deciding.review_of(get_proposal(self.kwargs["pk"]))

    def get_title(self) -> Text:
        return self.review.proposal.headline

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(review=self.review, proposal=self.review.proposal, **kwargs)

    def on_to_the_next(self, decided: Proposal) -> HttpResponse:
        messages.success(
            self.request, OUTCOMES[Proposal.Status(decided.status)] % {"proposal": decided.headline}
        )
        waiting = deciding.waiting()
        return redirect(waiting.filter(id__gt=decided.pk).first() or waiting.first() or "admin:proposals")


class ReviewPage(AboutProposal, FormPage):
    form_class = DecisionForm
    template_name = "approvals/review.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(seen=deciding.fingerprint(self.review), **kwargs)

    def can_vouch(self, finding: Finding) -> bool:
        """The text is the agent's."""
        return False

    def save(self, form: DecisionForm) -> HttpResponse:
        answer = {"actor": self.actor, "id": self.kwargs["pk"], "reply": form.cleaned_data["reply"]}
        match form.cleaned_data["decision"]:
            case "yes":
                return self.on_to_the_next(deciding.approve(**answer, seen=form.cleaned_data["seen"]))
            case "no":
                return self.on_to_the_next(deciding.reject(**answer))
        return self.on_to_the_next(deciding.request_changes(**answer))


class RewordPage(AboutProposal, FileFormPage):
    form_class = RewordingForm
    template_name = "approvals/reword.html"
    submit_label = _("Approve my version")

    @property
    def file_review(self) -> FileReview:
        if not isinstance(self.review, FileReview) or self.review.change.removes_path:
            raise Http404
        return self.review

    @cached_property
    def file(self) -> File:
        return self.file_review.file

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        proposal = self.review.proposal
        return super().get(request, *args, **kwargs) if proposal.is_pending else redirect(proposal)

    def get_crumbs(self) -> list[Crumb]:
        return [*super().get_crumbs(), (self.review.proposal.target, self.review.proposal.get_absolute_url())]

    def get_initial(self) -> dict[str, Any]:
        return {**super().get_initial(), "body": self.file_review.after}

    def save(self, form: RewordingForm) -> HttpResponse:
        approved = deciding.approve_edited(
            actor=self.actor,
            id=self.kwargs["pk"],
            body=as_typed(form.cleaned_data["body"], self.file_review.after),
            base_version=form.base(),
            reply=form.cleaned_data["reply"],
        )
        return self.on_to_the_next(approved)


class SeveralPage(BelowProposals, Page):
    template_name = "approvals/several.html"
    title = _("Review several at once")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        reviews = map(deciding.review_of, deciding.waiting()[:MOST_ON_ONE_PAGE])
        return super().get_context_data(
            reviews=[(review, deciding.fingerprint(review)) for review in reviews]
        )

    def post(self, request: HttpRequest) -> HttpResponse:
        approved = 0
        for ticked in request.POST.getlist("approve"):
            id, _colon, seen = ticked.partition(":")
            proposal = get_proposal(id)
            try:
                deciding.approve(actor=self.actor, id=id, seen=seen)
                approved += 1
            except Refusal as refusal:
                messages.error(request, f"{proposal.headline} — {refusal.message}")
        outcome = ngettext("%(count)d proposal approved.", "%(count)d proposals approved.", approved)
        messages.info(request, outcome % {"count": approved})
        return redirect("admin:proposals")
