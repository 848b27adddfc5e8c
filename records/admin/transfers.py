"""Importing and exporting records in the admin."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy

from office.admin.import_preview import ImportPreview
from office.admin.pages import Crumb, FormPage, Page
from office.admin.uploads import keep_upload
from office.imports import ImportReport, read_report
from office.jobs.models import Job
from office.jobs.pages import get_job
from office.models.actors import Scope
from office.refusals import Refusal
from office.screening import screen_secrets
from records.admin.base import InModule, modules_crumb
from records.admin.shape_form import ShapeForm
from records.admin.transfer_forms import ImportForm, UploadAnywhereForm, UploadForm
from records.admin.transfer_outcome import Answers, Outcome, shown_changes
from records.fields import fields_of
from records.formatting import labelled_values
from records.models import Module
from records.modules import find_module, require_writable, without_punctuation
from records.shapes.reader import Reader
from records.shapes.services import describe_module
from records.transfer.exporting import CONTENT_TYPES, exported
from records.transfer.files import RecordsFile, read_records
from records.transfer.import_job import IMPORT, start_records_import
from records.transfer.importing import RecordsReport, import_records, require_importable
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

    link_by: Sequence[str] = ()
    add_people = False
    answers = Answers()
    unfinished: ShapeForm | None = None
    # One request has one file and one set of choices, and so one dry run.
    rehearsal: RecordsReport | None = None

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
        return _crumbs_to(self.module)

    def get_form_kwargs(self) -> dict[str, Any]:
        require_importable(actor=self.actor, module=self.name, department=self.department)
        fields = list(fields_of(module)) if (module := self.module) else []
        may_link = Scope.PEOPLE in self.actor.scopes
        return {**super().get_form_kwargs(), "module_fields": fields, "may_link": may_link}

    def read(self, data: bytes, mapping: list[str] | None) -> RecordsFile:
        return read_records(data, module=self.name, mapping=mapping, encoding=self.encoding, sheet=self.sheet)

    def shown(self, row: RecordRow) -> list[tuple[str, str]]:
        return list(labelled_values(row.data, reader=self.reader).items())

    @cached_property
    def reader(self) -> Reader | None:
        return self.outcome_of(self.rehearsal).reader if self.rehearsal else None

    @property
    def may_describe(self) -> bool:
        return self.actor.is_owner or not ((module := self.module) and module.owner_keys)

    def choose(self, form: ImportForm, file: RecordsFile) -> None:
        self.link_by, self.add_people = form.linked_fields(), bool(form.cleaned_data.get("add_people"))
        self.answers = Answers.read(self.request.POST.get("answers", ""))
        report = self.run(file, overwrite=form.cleaned_data["overwrite"], dry_run=True)
        outcome = self.outcome_of(report)
        # With other columns or rows, the questions were other ones.
        if self.may_describe and self.request.POST.get("asked_with") == _asked_with(outcome):
            asked = outcome.form(self.request.POST)
            if asked.is_valid():
                self.answers = self.answers.updated(asked)
            else:
                self.unfinished = asked

    def other_choices(self) -> object:
        # An unfinished answer is never one that was previewed.
        return list(self.link_by), self.add_people, self.answers, uuid4() if self.unfinished else None

    def outcome_of(self, report: RecordsReport) -> Outcome:
        try:
            return Outcome(self.name, self.module, report, self.answers)
        except Refusal:  # a column that an answer named has been left out since
            self.answers = Answers()
            return Outcome(self.name, self.module, report, self.answers)

    def get_preview_context(self, report: RecordsReport) -> dict[str, Any]:
        context = super().get_preview_context(report)
        if context["has_work"]:
            outcome = self.outcome_of(report)
            context |= {"outcome": outcome, "changes": shown_changes(report, outcome.reader)}
            if self.may_describe:
                context |= {
                    "shape_form": self.unfinished or outcome.form(),
                    "asked_with": _asked_with(outcome),
                }
        has_work = context["has_work"] or (self.add_people and report.strangers)
        return context | {"has_work": has_work, "answers": self.answers.signed()}

    def run(self, file: RecordsFile, *, overwrite: bool, dry_run: bool) -> RecordsReport:
        if dry_run and self.rehearsal:
            return self.rehearsal
        options = self.options_with(overwrite)
        report = import_records(
            actor=self.actor, file=file, dry_run=dry_run, progress=self.progress, **options
        )
        if dry_run:
            self.rehearsal = report
        elif self.answers != Answers():
            self.describe()
        return report

    def start(self, file: RecordsFile, *, overwrite: bool) -> Job:
        options = self.options_with(overwrite) | vars(self.answers)
        return start_records_import(actor=self.actor, file=file, **options)

    def options_with(self, overwrite: bool) -> dict[str, Any]:
        return {
            "module": self.name,
            "department": self.department,
            "overwrite": overwrite,
            "link_by": self.link_by,
            "add_people": self.add_people,
        }

    def describe(self) -> None:
        try:
            describe_module(
                actor=self.actor, name=self.name, shape=self.answers.shape, forget=self.answers.forget
            )
        except Refusal as refusal:  # the records are in, and the page must say so
            messages.error(self.request, refusal.message)


class Report(Page):
    """Of an import that ran as a job."""

    staff_allowed = True
    title = gettext_lazy("Import finished")
    template_name = Preview.finished_template_name

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        stored = get_job(self.actor, kwargs["job"], kind=IMPORT.name, status=Job.Status.DONE).read_result()
        if stored["problem"]:
            messages.error(self.request, stored["problem"])
        report = ImportReport(**read_report(stored))
        return super().get_context_data(report=report, crumbs=_crumbs_to(find_module(stored["module"])))


def _crumbs_to(module: Module | None) -> list[Crumb]:
    if module is None:
        return [modules_crumb()]
    return [modules_crumb(), (module.label, reverse("admin:module", args=[module.name]))]


def _asked_with(outcome: Outcome) -> str:
    form = outcome.form()
    questions = [(name, field.initial) for name, field in form.fields.items()]
    return hashlib.sha256(repr((questions, list(form.survey.columns))).encode()).hexdigest()


class Export(InModule):
    staff_allowed = True

    def get(self, request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        module, file_format = self.module, request.GET.get("format", "xlsx")
        if file_format not in CONTENT_TYPES:
            raise Http404
        try:
            content = exported(actor=self.actor, module=module.name, file_format=file_format)
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect("admin:module", module.name)
        name = f"{module.name}-{timezone.localdate()}.{file_format}"
        return FileResponse(
            content, as_attachment=True, filename=name, content_type=CONTENT_TYPES[file_format]
        )


urlpatterns: list[URLPattern] = [
    path("records/import/", UploadAnywhere.as_view(), name="records_import"),
    path("records/import/<uuid:upload>/", Preview.as_view(), name="records_import_preview"),
    path("records/import/<uuid:job>/report/", Report.as_view(), name="records_import_report"),
    path("records/in/<str:name>/import/", UploadIntoModule.as_view(), name="module_import"),
    path("records/in/<str:name>/export/", Export.as_view(), name="module_export"),
]
