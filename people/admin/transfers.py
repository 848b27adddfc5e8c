"""Importing and exporting the people list."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.admin.pages import FormPage, Page
from office.admin.uploads import drop_upload, get_upload, keep_upload
from office.refusals import Refusal
from people.admin.base import UnderPeople
from people.admin.forms import ImportForm, UploadForm
from people.exporting import export_people
from people.formats import CONTENT_TYPES, PeopleFile, read_people
from people.importing import import_people
from people.queries import search_people

ROWS_SHOWN = 5


class Upload(UnderPeople, FormPage):
    title = gettext_lazy("Import people")
    submit_label = gettext_lazy("See a preview")
    template_name = "people/upload.html"
    form_class = UploadForm

    def save(self, form: UploadForm) -> HttpResponse:
        return redirect(
            "admin:preview_people_import", keep_upload(actor=self.actor, file=form.cleaned_data["file"])
        )


class Preview(UnderPeople, FormPage):
    """Imports only with the choices whose counts were shown; other choices give a new preview."""

    title = gettext_lazy("Check before importing")
    template_name = "people/preview.html"
    form_class = ImportForm

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().dispatch(request, *args, **kwargs)
        except Refusal as refusal:
            drop_upload(actor=self.actor, id=self.kwargs["upload"])
            messages.error(request, refusal.message)
            return redirect("admin:import_people")

    @cached_property
    def guessed(self) -> PeopleFile:
        return self.read(mapping=None)

    def read(self, mapping: list[str] | None) -> PeopleFile:
        data = get_upload(actor=self.actor, id=self.kwargs["upload"]).read_bytes()
        return read_people(data, region=self.region, mapping=mapping)

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "columns": self.guessed.columns}

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.preview(self.get_form(), self.guessed, overwrite=False)

    def form_invalid(self, form: BaseForm) -> HttpResponse:
        return self.preview(form, self.guessed, overwrite=False)

    def save(self, form: ImportForm) -> HttpResponse:
        mapping, overwrite = form.mapping(), form.cleaned_data["overwrite"]
        file = self.guessed if mapping == self.guessed.mapping else self.read(mapping)
        if "confirm" not in self.request.POST or form.cleaned_data["previewed"] != _choices(file, overwrite):
            return self.preview(form, file, overwrite=overwrite)
        report = import_people(actor=self.actor, file=file, overwrite=overwrite)
        drop_upload(actor=self.actor, id=self.kwargs["upload"])
        context = self.get_context_data(form=form, title=_("Import finished"), report=report)
        return render(self.request, "people/imported.html", context)

    def preview(self, form: BaseForm, file: PeopleFile, *, overwrite: bool) -> HttpResponse:
        report = import_people(actor=self.actor, file=file, overwrite=overwrite, dry_run=True)
        first_rows = [row for row in file.rows[: 10 * ROWS_SHOWN] if not row.problem][:ROWS_SHOWN]
        return self.render_to_response(
            self.get_context_data(
                form=form, report=report, rows=first_rows, previewed=_choices(file, overwrite)
            )
        )


def _choices(file: PeopleFile, overwrite: bool) -> str:
    return " ".join([*file.mapping, str(overwrite)])


class Export(UnderPeople, Page):
    title = gettext_lazy("Export people")
    template_name = "people/export.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        search, tag, file_format = (request.GET.get(name, "") for name in ("search", "tag", "format"))
        if file_format not in CONTENT_TYPES:
            count = search_people(search, tag).count()
            return self.render_to_response(self.get_context_data(count=count, filtered=search or tag))
        name = f"{_('People').lower()}-{timezone.localdate()}.{file_format}"
        return HttpResponse(
            export_people(actor=self.actor, file_format=file_format, search=search, tag=tag),
            content_type=CONTENT_TYPES[file_format],
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )
