"""The three kinds of admin page. None writes by itself: each calls a service and shows its refusal."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Page as PageOfRows
from django.core.paginator import Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.views.generic import FormView, TemplateView, View
from django.views.generic.base import ContextMixin

from office.admin.access import actor_of
from office.admin.forms import show_refusal
from office.guard import Finding
from office.models import Actor
from office.refusals import Refusal
from office.screening import GuardRefusal, allow_values

Text = str | Promise
Crumb = tuple[Text, str]
Warnings = Iterable[dict[str, str]]


class AdminView(View):
    staff_allowed = False

    @property
    def actor(self) -> Actor:
        return actor_of(self.request)


class Framed(ContextMixin, AdminView):
    title: Text = ""
    # The title and the route of the page that it is under.
    parent: tuple[Text, str] | None = None

    def get_title(self) -> Text:
        return self.title

    def get_crumbs(self) -> Sequence[Crumb]:
        """The pages above this one, as (title, URL)."""
        return [(self.parent[0], reverse(self.parent[1]))] if self.parent else []

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        frame = {"title": self.get_title(), "crumbs": self.get_crumbs(), "actor": self.actor}
        return super().get_context_data(**{**admin.site.each_context(self.request), **frame, **kwargs})

    def paginate(self, rows: Any, size: int = 50) -> PageOfRows[Any]:
        return Paginator(rows, size).get_page(self.request.GET.get("page"))


class Page(Framed, TemplateView):
    pass


class FormPage(Framed, FormView[Any]):
    """A refused form comes back as it was typed, with the reason."""

    template_name = "office/form_page.html"
    submit_label: Text = _("Save")

    def save(self, form: Any) -> HttpResponse:
        raise NotImplementedError

    def done(self, message: Text, to: Any, *args: Any, warnings: Warnings = ()) -> HttpResponse:
        """Leads on as `redirect` does, to a page that says what happened."""
        messages.success(self.request, str(message))
        for warning in warnings:
            messages.warning(self.request, warning["message"])
        return redirect(to, *args)

    def form_valid(self, form: BaseForm) -> HttpResponse:
        try:
            try:
                return self.save(form)
            except GuardRefusal as refusal:
                ticked = self.request.POST.getlist("vouch")
                vouched = [finding for finding in self.vouchable(refusal) if finding.fingerprint in ticked]
                if not vouched:
                    raise
                self.vouch(vouched)
                return self.save(form)
        except Refusal as refusal:
            return self.refused(form, refusal)

    def refused(self, form: BaseForm, refusal: Refusal) -> HttpResponse:
        show_refusal(form, refusal)
        vouchable = self.vouchable(refusal)
        # What was ticked at an earlier try stays so.
        vouched = set(self.request.POST.getlist("vouch")) - {finding.fingerprint for finding in vouchable}
        context = self.get_context_data(form=form, refusal=refusal, vouchable=vouchable, vouched=vouched)
        return self.render_to_response(context)

    def vouchable(self, refusal: Refusal) -> list[Finding]:
        """What the guard found in the owner's own text, and that they may overrule."""
        if not (isinstance(refusal, GuardRefusal) and self.actor.is_owner):
            return []
        first_of_each: dict[str, Finding] = {}
        for _part, found in refusal.found:
            first_of_each.setdefault(found.fingerprint, found)
        return list(filter(self.can_vouch, first_of_each.values()))

    def can_vouch(self, finding: Finding) -> bool:
        return finding.is_secret

    def vouch(self, findings: list[Finding]) -> None:
        allow_values(actor=self.actor, findings=findings)


class Action(AdminView):
    """A button: POST only, then a message on the page that it leads to."""

    next_page = "admin:index"

    def perform(self) -> Text:
        """Calls the service, and returns what to tell the user."""
        raise NotImplementedError

    def next_url(self) -> str:
        return reverse(self.next_page)

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            messages.success(request, str(self.perform()))
        except Refusal as refusal:
            messages.error(request, refusal.message)
        return redirect(self.next_url())
