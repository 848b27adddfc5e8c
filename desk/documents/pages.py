"""From a record: pick a template, read it filled, then print it or open it as an e-mail."""

from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _

from desk.documents.mail import LONGEST_SAFE_ADDRESS, as_text, mail_address
from desk.documents.services import fill_template, get_template, readable_record, recipient_of, templates_for
from dossier.models import File
from dossier.starter import add_starter_templates, missing_starter_templates
from dossier.templating.filling import value_names
from dossier.templating.frame import POLICY, as_page
from dossier.titles import name_of
from office.admin.pages import Action, AdminView, Crumb, Page, Text
from office.refusals import Refusal
from people.noted import address_of
from records.formatting import record_label
from records.models import Record
from records.shapes.queries import reader_for, shape_of


def _title(template: File) -> str:
    title = template.entry.title
    return name_of(template.path) if "{" in title else title


class AboutRecord(AdminView):
    staff_allowed = True

    @cached_property
    def record(self) -> Record:
        return readable_record(self.actor, self.kwargs["id"])

    @cached_property
    def template(self) -> File:
        return get_template(self.actor, self.kwargs["path"])


class TemplatesPage(AboutRecord, Page):
    template_name = "desk/documents/templates.html"
    title = _("Print or e-mail")

    def get_crumbs(self) -> list[Crumb]:
        return [(record_label(self.record), reverse("admin:record", args=[self.record.id]))]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        templates = [(file, _title(file)) for file in templates_for(self.actor)]
        can_add = self.actor.is_owner and bool(missing_starter_templates())
        return super().get_context_data(record=self.record, templates=templates, can_add=can_add)


class AddStarterTemplates(Action):
    def perform(self) -> Text:
        add_starter_templates(actor=self.actor)
        return _("The templates are in your dossier, where you can change them.")

    def next_url(self) -> str:
        return reverse("admin:record_templates", args=[self.kwargs["id"]])


class DocumentPage(AboutRecord, Page):
    template_name = "desk/documents/document.html"

    def get_title(self) -> Text:
        return _title(self.template)

    def get_crumbs(self) -> list[Crumb]:
        return [
            (record_label(self.record), reverse("admin:record", args=[self.record.id])),
            (TemplatesPage.title, reverse("admin:record_templates", args=[self.record.id])),
        ]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(record=self.record, file=self.template)
        try:
            filled = fill_template(actor=self.actor, record=self.record, template=self.template)
        except Refusal as refusal:
            return context | {"problem": refusal.message}
        person, shape = recipient_of(self.actor, self.record), shape_of(self.record.module)
        to = address_of(person) if person else ""
        text = as_text(filled.html)
        address = mail_address(to, filled.subject, text)
        return context | {
            "frame": as_page(filled.html, filled.subject),
            "missing": [value_names().get(name, name) for name in filled.missing],
            "is_amount_in_doubt": "amount" in filled.missing and shape.is_money_in_doubt,
            "is_cancelled": reader_for(shape).read(self.record.data).is_cancelled,
            "to": to,
            "text": text,
            "mail_address": address,
            "is_long": len(address) > LONGEST_SAFE_ADDRESS,
        }


class DocumentAlone(AboutRecord):
    """For the browser's own Print and Share. The sandbox takes away the session, scripts and forms."""

    def get(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        record, template = self.record, self.template
        try:
            filled = fill_template(actor=self.actor, record=record, template=template)
        except Refusal:
            return redirect("admin:record_document", record.id, template.path)
        policy = f"{POLICY}; frame-ancestors 'none'; sandbox allow-modals"
        return HttpResponse(as_page(filled.html, filled.subject), headers={"Content-Security-Policy": policy})


urlpatterns = [
    path("records/<uuid:id>/templates/", TemplatesPage.as_view(), name="record_templates"),
    path("records/<uuid:id>/templates/add/", AddStarterTemplates.as_view(), name="add_starter_templates"),
    path("records/<uuid:id>/document/<path:path>", DocumentPage.as_view(), name="record_document"),
    path("records/<uuid:id>/print/<path:path>", DocumentAlone.as_view(), name="record_print"),
]
