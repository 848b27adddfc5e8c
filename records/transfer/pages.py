"""Importing and exporting records in the admin."""

import hashlib
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.admin.pages import Crumb, FormPage
from office.admin.uploads import drop_upload, get_upload, keep_upload
from office.imports import ImportReport
from office.refusals import Refusal
from office.screening import screen_secrets
from records.admin.base import InModule, modules_crumb
from records.fields import fields_of
from records.formatting import format_value
from records.modules import find_module, require_writable
from records.transfer.exporting import CONTENT_TYPES, export_records
from records.transfer.files import RecordsFile, read_records
from records.transfer.forms import ImportForm, UploadAnywhereForm, UploadForm
from records.transfer.importing import import_records, require_importable

ROWS_SHOWN = 3


class Upload(FormPage):
    staff_allowed = True
    title = gettext_lazy("Import a spreadsheet")
    submit_label = gettext_lazy("See a preview")
    template_name = "records/transfer/upload.html"

    def to_preview(self, form: UploadForm, **destination: str) -> HttpResponse:
        require_importable(actor=self.actor, **destination)
        upload = keep_upload(actor=self.actor, file=form.cleaned_data["file"])
        return redirect(reverse("admin:records_import_preview", args=[upload], query=destination))


class UploadAnywhere(Upload):
    form_class = UploadAnywhereForm

    def get_crumbs(self) -> list[Crumb]:
        return [modules_crumb()]

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "actor": self.actor}

    def save(self, form: UploadAnywhereForm) -> HttpResponse:
        chosen = form.cleaned_data
        if chosen["module"]:
            return self.to_preview(form, module=chosen["module"])
        screen_secrets(actor=self.actor, place="", parts={"name": chosen["name"]})
        return self.to_preview(form, module=chosen["name"], department=chosen["department"])


class UploadIntoModule(InModule, Upload):
    form_class = UploadForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        require_writable(self.actor, self.module)
        return super().dispatch(request, *args, **kwargs)

    def save(self, form: UploadForm) -> HttpResponse:
        return self.to_preview(form, module=self.module.name)


class Preview(FormPage):
    """Imports only with the choices whose counts were shown; other choices give a new preview."""

    staff_allowed = True
    title = gettext_lazy("Check before importing")
    template_name = "records/transfer/preview.html"
    form_class = ImportForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        self.name, self.department = request.GET.get("module", ""), request.GET.get("department", "")
        try:
            require_importable(actor=self.actor, module=self.name, department=self.department)
            self.module = find_module(self.name)
            return super().dispatch(request, *args, **kwargs)
        except Refusal as refusal:
            if refusal.code == "forbidden":
                raise
            drop_upload(actor=self.actor, id=self.kwargs["upload"])
            messages.error(request, refusal.message)
            return redirect("admin:records_import")

    def get_crumbs(self) -> list[Crumb]:
        if self.module is None:
            return [modules_crumb()]
        return [modules_crumb(), (self.module.label, reverse("admin:module", args=[self.module.name]))]

    @cached_property
    def guessed(self) -> RecordsFile:
        return self.read(mapping=None)

    def read(self, mapping: list[str] | None) -> RecordsFile:
        data = get_upload(actor=self.actor, id=self.kwargs["upload"]).read_bytes()
        return read_records(data, module=self.name, mapping=mapping)

    def get_form_kwargs(self) -> dict[str, Any]:
        fields = list(fields_of(self.module)) if self.module else []
        return {**super().get_form_kwargs(), "file": self.guessed, "module_fields": fields}

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.preview(self.get_form(), self.guessed, overwrite=False)

    def save(self, form: ImportForm) -> HttpResponse:
        mapping, overwrite = form.mapping(), form.cleaned_data["overwrite"]
        file = self.guessed if mapping == self.guessed.mapping else self.read(mapping)
        if "confirm" not in self.request.POST or form.cleaned_data["previewed"] != _choices(file, overwrite):
            return self.preview(form, file, overwrite=overwrite)
        report = self.run(file, overwrite=overwrite, dry_run=False)
        drop_upload(actor=self.actor, id=self.kwargs["upload"])
        self.module = find_module(self.name)
        context = self.get_context_data(form=form, title=_("Import finished"), report=report)
        return render(self.request, "records/transfer/imported.html", context)

    def preview(self, form: BaseForm, file: RecordsFile, *, overwrite: bool) -> HttpResponse:
        report = self.run(file, overwrite=overwrite, dry_run=True)
        refused = {entry.place for entry in report.refused}
        accepted = [row for row in file.rows[:100] if _("Line %(line)d") % {"line": row.line} not in refused]
        rows = [
            [(name.replace("_", " "), format_value(value)) for name, value in row.data.items()]
            for row in accepted[:ROWS_SHOWN]
        ]
        return self.render_to_response(
            self.get_context_data(form=form, report=report, rows=rows, previewed=_choices(file, overwrite))
        )

    def run(self, file: RecordsFile, *, overwrite: bool, dry_run: bool) -> ImportReport:
        return import_records(
            actor=self.actor,
            module=self.name,
            department=self.department,
            file=file,
            overwrite=overwrite,
            dry_run=dry_run,
        )


def _choices(file: RecordsFile, overwrite: bool) -> str:
    return hashlib.sha256(repr((file.mapping, overwrite)).encode()).hexdigest()


class Export(InModule):
    staff_allowed = True

    def get(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        module, file_format = self.module, request.GET.get("format", "xlsx")
        if file_format not in CONTENT_TYPES:
            raise Http404
        try:
            content = export_records(actor=self.actor, module=module.name, file_format=file_format)
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect("admin:module", module.name)
        name = f"{module.name}-{timezone.localdate()}.{file_format}"
        disposition = {"Content-Disposition": content_disposition_header(True, name)}
        return HttpResponse(content, content_type=CONTENT_TYPES[file_format], headers=disposition)


urlpatterns: list[URLPattern] = [
    path("records/import/", UploadAnywhere.as_view(), name="records_import"),
    path("records/import/<uuid:upload>/", Preview.as_view(), name="records_import_preview"),
    path("records/in/<str:name>/import/", UploadIntoModule.as_view(), name="module_import"),
    path("records/in/<str:name>/export/", Export.as_view(), name="module_export"),
]
