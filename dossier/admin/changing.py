"""The forms that create, edit, move and delete a file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from dossier.admin.forms import BasedForm, EditForm, MoveForm, NewFileForm, as_typed
from dossier.admin.places import AboutFile, crumbs_above
from dossier.checks import Change
from dossier.paths import COMPANY_FILE, is_well_formed
from dossier.public_contacts import add_public_contacts, with_public_contacts
from dossier.services import Saved, apply_change
from dossier.storage import row_for
from office.admin.pages import Crumb, FormPage
from office.guard import Finding
from office.refusals import Refusal, invalid_argument


class DossierFormPage(FormPage):
    """Here the owner can also vouch for a contact, which makes it a public one."""

    def can_vouch(self, finding: Finding) -> bool:
        return True

    def vouch(self, findings: list[Finding]) -> None:
        super().vouch([finding for finding in findings if finding.is_secret])
        if contacts := [finding.value for finding in findings if not finding.is_secret]:
            self.make_public(contacts)

    def make_public(self, contacts: list[str]) -> None:
        add_public_contacts(actor=self.actor, contacts=contacts)

    def apply(self, form: Any, change: Change) -> Saved:
        saved = apply_change(
            actor=self.actor, change=change, note=form.cleaned_data["note"] or str(_("In the admin"))
        )
        messages.success(self.request, _("Saved.") if saved.changed else _("Nothing had changed."))
        for warning in saved.warnings:
            messages.warning(self.request, warning["message"])
        return saved


class NewFile(DossierFormPage):
    form_class = NewFileForm
    template_name = "dossier/edit.html"
    title = _("New file")

    @property
    def start(self) -> str:
        folder = self.request.GET.get("folder", "")
        return f"{folder}/" if is_well_formed(folder) else ""

    def get_crumbs(self) -> list[Crumb]:
        return crumbs_above(self.start)

    def get_initial(self) -> dict[str, Any]:
        return {"path": self.start}

    def save(self, form: NewFileForm) -> HttpResponse:
        change = Change(path=form.cleaned_data["path"], body=form.cleaned_data["body"], base_version=0)
        try:
            return redirect(self.apply(form, change).file)
        except Refusal as refusal:
            if refusal.code != "stale_version":
                raise
            raise invalid_argument(
                "path", _("There is already a file at that path. Choose another.")
            ) from None


class FileFormPage(AboutFile, DossierFormPage):
    contacts_to_add: Sequence[str] = ()

    def make_public(self, contacts: list[str]) -> None:
        if self.file.key == COMPANY_FILE:
            # They go in with the owner's own change, which a write of their own would overtake.
            self.contacts_to_add = contacts
        else:
            super().make_public(contacts)

    def apply(self, form: Any, change: Change) -> Saved:
        if self.contacts_to_add and change.body:
            change = replace(change, body=with_public_contacts(change.body, self.contacts_to_add))
        return super().apply(form, change)

    def get_initial(self) -> dict[str, Any]:
        return {"base_version": self.file.current_version}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        refusal, form = kwargs.get("refusal"), kwargs.get("form")
        if form and refusal and refusal.code == "stale_version":
            now = row_for(self.file.path)
            since = now.history.filter(version=form.cleaned_data["base_version"]).first() if now.pk else None
            kwargs["overtaken"] = {"since": since, "now": now}
        return super().get_context_data(**kwargs)


class EditFile(FileFormPage):
    form_class = EditForm
    template_name = "dossier/edit.html"

    def get_initial(self) -> dict[str, Any]:
        return {**super().get_initial(), "body": self.file.body}

    def save(self, form: EditForm) -> HttpResponse:
        body = as_typed(form.cleaned_data["body"], self.file.body)
        return redirect(
            self.apply(form, Change(path=self.file.path, body=body, base_version=form.base())).file
        )


class MoveFile(FileFormPage):
    form_class = MoveForm
    template_name = "dossier/form.html"
    title = _("Move or rename")

    def get_initial(self) -> dict[str, Any]:
        return {**super().get_initial(), "to": self.file.path}

    def save(self, form: MoveForm) -> HttpResponse:
        change = Change(path=self.file.path, to=form.cleaned_data["to"], base_version=form.base())
        return redirect(self.apply(form, change).file)


class DeleteFile(FileFormPage):
    form_class = BasedForm
    template_name = "dossier/delete.html"
    title = submit_label = _("Delete this file")

    def save(self, form: BasedForm) -> HttpResponse:
        return redirect(
            self.apply(form, Change(path=self.file.path, delete=True, base_version=form.base())).file
        )
