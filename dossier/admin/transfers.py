"""The dossier in and out of the admin, as a zip."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from dossier.admin.places import UnderDossier
from dossier.bodies import normalised
from dossier.models import File
from dossier.transfer.exporting import write_zip
from dossier.transfer.flagged import Choice
from dossier.transfer.importing import (
    IMPORT,
    confirmed_plan,
    import_in_the_background,
    import_now,
    is_long,
    report_of,
    report_of_job,
)
from dossier.transfer.planning import Options, Step, plan_import
from office.admin.encoding_choice import ChoosesEncoding
from office.admin.pages import AdminView, FormPage, Page
from office.admin.slow_pages import SlowWhenLarge
from office.admin.uploads import drop_upload, get_upload, keep_upload
from office.company import current_company
from office.jobs.models import Job
from office.refusals import Refusal

FILES_A_PAGE = 25
VALUES_SHOWN = 200


class UploadForm(forms.Form):
    file = forms.FileField(label=_("Zip file"), widget=forms.FileInput({"accept": ".zip,application/zip"}))


class Upload(UnderDossier, FormPage):
    template_name = "dossier/transfer/upload.html"
    title = _("Import files")
    form_class = UploadForm
    submit_label = _("See what would change")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        jobs = Job.objects.filter(kind=IMPORT.name).order_by("-started_at")
        return super().get_context_data(jobs=jobs, **kwargs)

    def save(self, form: UploadForm) -> HttpResponse:
        upload = keep_upload(actor=self.actor, file=form.cleaned_data["file"])
        return redirect("admin:dossier_import_preview", upload)


class Preview(UnderDossier, ChoosesEncoding, SlowWhenLarge, Page):
    template_name = "dossier/transfer/import.html"
    title = _("Import files")

    @property
    def source(self) -> Path:
        return get_upload(actor=self.actor, id=self.kwargs["upload"])

    @property
    def overwrite(self) -> bool:
        return "overwrite" in self.request.GET

    @property
    def session_key(self) -> str:
        return f"import-{self.kwargs['upload']}"

    @property
    def import_options(self) -> Options:
        chosen = self.request.session.get(self.session_key, {})
        return Options(
            self.overwrite or chosen.get("overwrite", []), self.encoding, chosen.get("choices", {})
        )

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            plan = plan_import(self.source, self.import_options)
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect("admin:dossier_import")
        # Changes come first: they are what could cost the owner something.
        page = self.paginate(sorted(plan.steps, key=lambda step: not step.base_version), FILES_A_PAGE)
        conflicts = sorted(plan.conflicts, key=lambda conflict: conflict.is_overwritten)[:FILES_A_PAGE]
        context = self.get_context_data(
            report=report_of(plan, dry_run=True),
            plan=plan,
            page=page,
            changes=[(step, _text_before(step), normalised(step.body)) for step in page.object_list],
            conflicts=[(each, _text_before(each.step), normalised(each.step.body)) for each in conflicts],
            flagged=sorted(plan.flagged, key=lambda value: bool(value.choice))[:VALUES_SHOWN],
            has_contacts=any(not (value.choice or value.finding.is_secret) for value in plan.flagged),
        )
        return self.render_to_response(context)

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            self.keep_choices()
            if "fingerprint" not in request.POST:
                return redirect(request.get_full_path())
            plan = confirmed_plan(self.source, self.import_options, request.POST["fingerprint"])
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect(
                "admin:dossier_import" if refusal.code == "not_found" else request.get_full_path()
            )
        response: HttpResponse
        if is_long(plan):
            response = redirect(import_in_the_background(actor=self.actor, plan=plan))
        else:
            response = self.render_to_response(
                self.get_context_data(report=import_now(actor=self.actor, plan=plan))
            )
        drop_upload(actor=self.actor, id=self.kwargs["upload"])
        del request.session[self.session_key]
        return response

    def keep_choices(self) -> None:
        """Over those made earlier, since one page may not show every value and file."""
        sent, earlier = self.request.POST, self.request.session.get(self.session_key, {})
        choices = earlier.get("choices", {}) | {
            name.removeprefix("value-"): sent[name] for name in sent if name.startswith("value-")
        }
        if for_all := sent.get("all"):
            for value in plan_import(self.source, replace(self.import_options, choices=choices)).flagged:
                # Secrets are vouched for one by one.
                is_offered = for_all == Choice.REMOVE or not value.finding.is_secret
                if not value.choice and is_offered and for_all in value.possible:
                    choices[value.key] = for_all
        overwrite = {*earlier.get("overwrite", [])} - {*sent.getlist("conflict")} | {*sent.getlist("replace")}
        self.request.session[self.session_key] = {"choices": choices, "overwrite": sorted(overwrite)}


class Report(UnderDossier, Page):
    """Of an import that ran in the background."""

    template_name = "dossier/transfer/import.html"
    title = _("Import files")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        job = get_object_or_404(Job, id=self.kwargs["job"], kind=IMPORT.name, status=Job.Status.DONE)
        return super().get_context_data(report=report_of_job(job))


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
    path("dossier/import/<uuid:job>/report/", Report.as_view(), name="dossier_import_report"),
    path("dossier/export/", Download.as_view(), name="dossier_export"),
]
