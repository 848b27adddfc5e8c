"""Importing and exporting the people list."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.admin.import_preview import ImportPreview
from office.admin.pages import FormPage, Page
from office.admin.uploads import keep_upload
from office.imports import ImportReport, read_report
from office.jobs.models import Job
from office.jobs.pages import get_job
from people.admin.base import UnderPeople
from people.admin.forms import ImportForm, UploadForm
from people.exporting import export_people
from people.formats import CONTENT_TYPES, PeopleFile, read_people
from people.import_job import IMPORT, start_people_import
from people.import_report import PeopleReport, Remark
from people.importing import import_people
from people.queries import count_people, search_people


class Upload(UnderPeople, FormPage):
    title = gettext_lazy("Import people")
    submit_label = gettext_lazy("See a preview")
    template_name = "people/upload.html"
    form_class = UploadForm

    def save(self, form: UploadForm) -> HttpResponse:
        return redirect(
            "admin:preview_people_import", keep_upload(actor=self.actor, file=form.cleaned_data["file"])
        )


class Preview(UnderPeople, ImportPreview[PeopleFile]):
    template_name = "people/preview.html"
    finished_template_name = "people/imported.html"
    upload_page = "admin:import_people"
    form_class = ImportForm

    def read(self, data: bytes, mapping: list[str] | None) -> PeopleFile:
        return read_people(
            data, region=self.region, mapping=mapping, encoding=self.encoding, sheet=self.sheet
        )

    def run(self, file: PeopleFile, *, overwrite: bool, dry_run: bool) -> ImportReport:
        return import_people(
            actor=self.actor, file=file, overwrite=overwrite, dry_run=dry_run, progress=self.progress
        )

    def start(self, file: PeopleFile, *, overwrite: bool) -> Job:
        return start_people_import(actor=self.actor, file=file, overwrite=overwrite)


class Report(UnderPeople, Page):
    """Of an import that ran as a job."""

    title = gettext_lazy("Import finished")
    template_name = Preview.finished_template_name

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        stored = get_job(self.actor, kwargs["job"], kind=IMPORT.name, status=Job.Status.DONE).read_result()
        remarks = [Remark(**remark) for remark in stored["remarks"]]
        return super().get_context_data(report=PeopleReport(**read_report(stored), remarks=remarks))


class Export(UnderPeople, Page):
    title = gettext_lazy("Export people")
    template_name = "people/export.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        search, tag, file_format = (request.GET.get(name, "") for name in ("search", "tag", "format"))
        ids = request.GET.getlist("id")
        if file_format not in CONTENT_TYPES:
            count = search_people(search, tag, ids).count() if search or ids else count_people(tag)
            return self.render_to_response(self.get_context_data(count=count, filtered=search or tag or ids))
        name = f"{_('People').lower()}-{timezone.localdate()}.{file_format}"
        return HttpResponse(
            export_people(actor=self.actor, file_format=file_format, search=search, tag=tag, ids=ids),
            content_type=CONTENT_TYPES[file_format],
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )
