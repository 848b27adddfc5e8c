"""The forms that create, edit, move and delete a file, and move a folder."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from dossier.admin.forms import (
    BasedForm,
    EditForm,
    MoveFolderForm,
    MoveForm,
    NewFileForm,
    as_typed,
    page_meant,
    where_typed,
)
from dossier.admin.places import AboutFile, crumbs_above, folder_url
from dossier.bodies import normalised
from dossier.checks import Change
from dossier.folders import MOVE, is_long_to_move, move_folder, start_moving_folder
from dossier.links.queries import linking_pages
from dossier.paths import COMPANY_FILE, is_essential, is_well_formed
from dossier.public_contacts import add_public_contacts, with_public_contacts
from dossier.reading import files_below
from dossier.services import Saved, apply_change
from dossier.storage import row_for
from office.admin.pages import AdminView, Crumb, FormPage
from office.guard import Finding
from office.jobs.models import Job
from office.jobs.pages import get_job
from office.refusals import Refusal, invalid_argument
from office.screening import GuardRefusal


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
        given = form.cleaned_data
        typed = normalised(given["body"])
        path, body = page_meant(given["path"], given["title"], typed)
        change = Change(path=path, body=body, base_version=0)
        try:
            return redirect(self.apply(form, change).file)
        except GuardRefusal as refusal:
            raise GuardRefusal([where_typed(*found, typed, body) for found in refusal.found]) from None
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

    def with_ticked_contacts(self, body: str) -> str:
        return with_public_contacts(body, self.contacts_to_add) if self.contacts_to_add else body

    def apply(self, form: Any, change: Change) -> Saved:
        if change.body:
            change = replace(change, body=self.with_ticked_contacts(change.body))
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


class MoveFolder(DossierFormPage):
    form_class = MoveFolderForm
    template_name = "dossier/move_folder.html"
    title = _("Move or rename this folder")

    def get_crumbs(self) -> list[Crumb]:
        return crumbs_above(f"{self.kwargs['path']}/")

    def get_initial(self) -> dict[str, Any]:
        if not is_well_formed(self.kwargs["path"]):
            raise Http404
        return {"to": self.kwargs["path"]}

    def holds_essentials(self) -> bool:
        return any(map(is_essential, files_below(self.kwargs["path"]).values_list("key", flat=True)))

    def save(self, form: MoveFolderForm) -> HttpResponse:
        to, note = form.cleaned_data["to"].strip("/"), form.cleaned_data["note"] or str(_("In the admin"))
        move = {"actor": self.actor, "folder": self.kwargs["path"], "to": to, "note": note}
        if is_long_to_move(self.kwargs["path"]):
            return redirect(start_moving_folder(**move))
        return self.done(_moved(move_folder(**move)), folder_url(to))


class FolderMoved(AdminView):
    """Where the job that moved a folder ends."""

    def get(self, request: HttpRequest, job: UUID) -> HttpResponse:
        result = get_job(self.actor, job, kind=MOVE.name, status=Job.Status.DONE).read_result()
        messages.success(request, _moved(result["count"]))
        return redirect(folder_url(result["to"]))


def _moved(count: int) -> str:
    return ngettext("%(count)d file was moved.", "%(count)d files were moved.", count) % {"count": count}


class DeleteFile(FileFormPage):
    form_class = BasedForm
    template_name = "dossier/delete.html"
    title = submit_label = _("Delete this file")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(page=self.paginate(linking_pages(self.file), 20), **kwargs)

    def save(self, form: BasedForm) -> HttpResponse:
        return redirect(
            self.apply(form, Change(path=self.file.path, delete=True, base_version=form.base())).file
        )
