"""Importing and exporting records in the admin."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy

from office.admin.import_preview import ImportPreview
from office.admin.pages import Crumb, FormPage
from office.admin.uploads import keep_upload
from office.imports import ImportReport
from office.refusals import Refusal
from office.screening import screen_secrets
from records.admin.base import InModule, modules_crumb
from records.admin.transfer_forms import ImportForm, UploadAnywhereForm, UploadForm
from records.fields import fields_of
from records.formatting import labelled_values
from records.models import Module
from records.modules import find_module, require_writable, without_punctuation
from records.transfer.exporting import CONTENT_TYPES, export_records
from records.transfer.files import RecordsFile, read_records
from records.transfer.importing import import_records, require_importable
from records.transfer.rows import RecordRow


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
        return self.to_preview(
            form, module=without_punctuation(chosen["name"]), department=chosen["department"]
        )


class UploadIntoModule(InModule, Upload):
    form_class = UploadForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        require_writable(self.actor, self.module)
        return super().dispatch(request, *args, **kwargs)

    def save(self, form: UploadForm) -> HttpResponse:
        return self.to_preview(form, module=self.module.name)


class Preview(ImportPreview[RecordsFile]):
    staff_allowed = True
    template_name = "records/transfer/preview.html"
    finished_template_name = "records/transfer/imported.html"
    upload_page = "admin:records_import"
    form_class = ImportForm

    @property
    def name(self) -> str:
        return self.request.GET.get("module", "")

    @property
    def department(self) -> str:
        return self.request.GET.get("department", "")

    @property
    def module(self) -> Module | None:
        return find_module(self.name)

    def get_crumbs(self) -> list[Crumb]:
        if (module := self.module) is None:
            return [modules_crumb()]
        return [modules_crumb(), (module.label, reverse("admin:module", args=[module.name]))]

    def get_form_kwargs(self) -> dict[str, Any]:
        require_importable(actor=self.actor, module=self.name, department=self.department)
        fields = list(fields_of(module)) if (module := self.module) else []
        return {**super().get_form_kwargs(), "module_fields": fields}

    def read(self, data: bytes, mapping: list[str] | None) -> RecordsFile:
        return read_records(data, module=self.name, mapping=mapping, encoding=self.encoding)

    def shown(self, row: RecordRow) -> list[tuple[str, str]]:
        return list(labelled_values(row.data).items())

    def run(self, file: RecordsFile, *, overwrite: bool, dry_run: bool) -> ImportReport:
        return import_records(
            actor=self.actor,
            module=self.name,
            department=self.department,
            file=file,
            overwrite=overwrite,
            dry_run=dry_run,
        )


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
