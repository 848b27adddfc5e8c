"""The page on which the owner rewords one of a proposal's files."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from approvals import deciding
from approvals.admin.pages import AboutProposal, ReplyForm, with_choices
from approvals.file_items import FileItem
from approvals.rewording import reword, text_item
from dossier.admin.changing import FileFormPage
from dossier.admin.company import FORMS_BY_FILE, DocumentForm
from dossier.admin.forms import EditForm, as_typed
from dossier.checks import check_body
from dossier.company_file import settings_of
from dossier.models import File
from office.admin.pages import Crumb, Text
from office.paging import parse_id
from office.refusals import Refusal


class RewordPage(AboutProposal, FileFormPage):
    """A lone file is approved with its new words. One of several leads back to the review."""

    template_name = "approvals/reword.html"

    @cached_property
    def item(self) -> FileItem:
        try:
            return text_item(self.review.proposal, parse_id(self.request.GET.get("item", "0")))
        except Refusal:
            raise Http404 from None

    @property
    def is_alone(self) -> bool:
        return len(self.review.proposal.change.get("changes", [])) <= 1

    @cached_property
    def file(self) -> File:
        return self.item.file

    @cached_property
    def text(self) -> str:
        """Nothing of the owner's goes unasked: where a clash has no answer yet, both sides are there."""
        if self.file.deleted:
            return self.item.proposed
        return self.item.text_with(self.choices, otherwise="both")

    @cached_property
    def settings(self) -> dict[str, str] | None:
        """What `company.json` would make of the company; None for a text that no form can show."""
        with suppress(Refusal):
            company = check_body(self.file.key, self.text)
            return settings_of(company) if company else {}
        return None

    @property
    def has_own_form(self) -> bool:
        as_text = "text" in self.request.GET or "body" in self.request.POST
        return self.file.key in FORMS_BY_FILE and not as_text and self.settings is not None

    @property
    def review_url(self) -> str:
        return with_choices(self.review.proposal.get_absolute_url(), self.choices)

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        proposal = self.review.proposal
        return super().get(request, *args, **kwargs) if proposal.is_pending else redirect(proposal)

    def get_title(self) -> Text:
        return self.item.title()

    def get_crumbs(self) -> list[Crumb]:
        return [*super().get_crumbs(), (self.review.proposal.headline, self.review_url)]

    def get_initial(self) -> dict[str, Any]:
        shown = self.settings if self.has_own_form else {"body": self.text}
        return {**super().get_initial(), **(shown or {}), "reply": self.review.proposal.reply}

    def get_form(self, form_class: Any = None) -> Any:
        form: Any
        if self.has_own_form:
            form = FORMS_BY_FILE[self.file.key](self.text, **self.get_form_kwargs())
        else:
            form = EditForm(**self.get_form_kwargs())
        # The proposal has its own note.
        del form.fields["note"]
        if self.is_alone:
            form.fields.update(ReplyForm().fields)
        return form

    def save(self, form: DocumentForm | EditForm) -> HttpResponse:
        body = (
            form.body() if isinstance(form, DocumentForm) else as_typed(form.cleaned_data["body"], self.text)
        )
        body = self.with_ticked_contacts(body)
        words = {"actor": self.actor, "id": self.kwargs["pk"], "body": body, "base_version": form.base()}
        if self.is_alone:
            return self.on_to_the_next(deciding.approve_edited(**words, reply=form.cleaned_data["reply"]))
        reword(**words, index=self.item.index)
        return self.done(_("Your wording is kept. Nothing changes until you say yes."), self.review_url)
