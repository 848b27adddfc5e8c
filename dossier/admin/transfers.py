"""The dossier in and out of the admin, as a zip."""

import tempfile
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from dossier.bodies import normalised
from dossier.models import File
from dossier.transfer.exporting import write_zip
from dossier.transfer.importing import confirm_import, import_dossier
from dossier.transfer.planning import Step
from office.admin.encoding_choice import ChoosesEncoding
from office.admin.pages import AdminView, Crumb, FormPage, Page
from office.admin.uploads import drop_upload, get_upload, keep_upload
from office.company import current_company
from office.refusals import Refusal

FILES_A_PAGE = 25


class UploadForm(forms.Form):
    file = forms.FileField(label=_("Zip file"), widget=forms.FileInput({"accept": ".zip,application/zip"}))


class Upload(FormPage):
    template_name = "dossier/transfer/upload.html"
    title = _("Import files")
    form_class = UploadForm
    submit_label = _("See what would change")

    def get_crumbs(self) -> list[Crumb]:
        return [(_("Dossier"), reverse("admin:dossier"))]

    def save(self, form: UploadForm) -> HttpResponse:
        upload = keep_upload(actor=self.actor, file=form.cleaned_data["file"])
        return redirect("admin:dossier_import_preview", upload)


class Preview(ChoosesEncoding, Page):
    template_name = "dossier/transfer/import.html"
    title = _("Import files")

    def get_crumbs(self) -> list[Crumb]:
        return [(_("Dossier"), reverse("admin:dossier"))]

    @property
    def source(self) -> Path:
        return get_upload(actor=self.actor, id=self.kwargs["upload"])

    @property
    def overwrite(self) -> bool:
        return "overwrite" in self.request.GET

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            report = import_dossier(
                actor=self.actor,
                source=self.source,
                dry_run=True,
                overwrite=self.overwrite,
                encoding=self.encoding,
            )
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect("admin:dossier_import")
        # Changes come first: they are what could cost the owner something.
        page = self.paginate(sorted(report.accepted, key=lambda step: not step.base_version), FILES_A_PAGE)
        changes = [(step, _text_before(step), normalised(step.body)) for step in page.object_list]
        return self.render_to_response(self.get_context_data(report=report, page=page, changes=changes))

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            report = confirm_import(
                actor=self.actor,
                source=self.source,
                overwrite=self.overwrite,
                encoding=self.encoding,
                fingerprint=request.POST.get("fingerprint", ""),
            )
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect(
                "admin:dossier_import" if refusal.code == "not_found" else request.get_full_path()
            )
        drop_upload(actor=self.actor, id=self.kwargs["upload"])
        return self.render_to_response(self.get_context_data(report=report))


def _text_before(step: Step) -> str:
    versions = File.history.filter(key=step.path.lower(), version=step.base_version)
    return (step.base_version and versions.values_list("body", flat=True).first()) or ""


class Download(AdminView):
    def get(self, request: HttpRequest) -> FileResponse:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        write_zip(actor=self.actor, file=file)
        file.seek(0)
        name = f"{slugify(current_company().name) or 'classeur'}-{timezone.localdate()}.zip"
        return FileResponse(file, as_attachment=True, filename=name)


urlpatterns = [
    path("dossier/import/", Upload.as_view(), name="dossier_import"),
    path("dossier/import/<uuid:upload>/", Preview.as_view(), name="dossier_import_preview"),
    path("dossier/export/", Download.as_view(), name="dossier_export"),
]
