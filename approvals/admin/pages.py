from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from approvals import deciding
from approvals.kinds import Review
from approvals.models import Proposal
from approvals.proposing import get_proposal
from approvals.rewording import drop_rewording
from office.admin.pages import FormPage, Framed, Page, Text
from office.guard import Finding
from office.models import Event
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
    # One of the first three: the button that was tapped.
    decision = forms.ChoiceField(
        choices=[(answer, answer) for answer in ("yes", "no", "changes")], required=False
    )
    edit = forms.IntegerField(min_value=0, required=False)
    drop = forms.IntegerField(min_value=0, required=False)
    seen = forms.CharField(required=False)


def with_choices(url: str, choices: Mapping[str, object]) -> str:
    return f"{url}?{urlencode(choices)}" if choices else url


class BelowProposals(Framed):
    parent = _("Proposals"), "admin:proposals"


class AboutProposal(BelowProposals):
    @cached_property
    def review(self) -> Review:
        return deciding.review_of(get_proposal(self.kwargs["pk"]))

    @cached_property
    def choices(self) -> dict[str, str]:
        """What the owner has chosen so far. The address carries it to the editor and back."""
        given = self.request.GET.dict() | self.request.POST.dict()
        return {name: str(value) for name, value in given.items() if name.startswith("choice-")}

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
    can_drop_rewordings = True

    def get_initial(self) -> dict[str, Any]:
        return {"reply": self.review.proposal.reply}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        yes = Event.objects.filter(
            kind=Event.Kind.PROPOSAL, key=self.kwargs["pk"], action=Event.Action.APPROVED
        )
        group = yes.values_list("group", flat=True).first()
        return super().get_context_data(seen=deciding.fingerprint(self.review), group=group, **kwargs)

    def can_vouch(self, finding: Finding) -> bool:
        """The text is the agent's."""
        return False

    def save(self, form: DecisionForm) -> HttpResponse:
        given = form.cleaned_data
        answer = {"actor": self.actor, "id": self.kwargs["pk"], "reply": given["reply"]}
        match given["decision"]:
            case "yes":
                return self.on_to_the_next(
                    deciding.approve(**answer, seen=given["seen"], choices=self.choices)
                )
            case "no":
                return self.on_to_the_next(deciding.reject(**answer))
            case "changes":
                return self.on_to_the_next(deciding.request_changes(**answer))
        deciding.keep_reply(**answer)
        if given["edit"] is not None:
            editor = reverse("admin:proposal_edit", args=[self.kwargs["pk"]])
            return redirect(with_choices(editor, {"item": given["edit"], **self.choices}))
        if given["drop"] is not None:
            drop_rewording(actor=self.actor, id=self.kwargs["pk"], index=given["drop"])
        return redirect(with_choices(self.request.path, self.choices))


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
