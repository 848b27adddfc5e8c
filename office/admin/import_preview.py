"""The admin page between the upload of a table and its import, for people and for records."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from office.admin.encoding_choice import ChoosesEncoding
from office.admin.pages import FormPage
from office.admin.slow_pages import SlowWhenLarge
from office.admin.uploads import drop_upload, get_upload
from office.imports import ImportReport
from office.jobs.models import Job
from office.refusals import Refusal
from office.row_reports import secret_problem
from office.tables import is_workbook, sheet_names

# Up to here, an import ends within a few seconds.
MOST_ROWS_AT_ONCE = 1000
ROWS_SHOWN = 5
_ROWS_LOOKED_AT = 100


class ReadFile(Protocol):
    @property
    def rows(self) -> Sequence[Any]: ...

    @property
    def mapping(self) -> list[str]: ...


File = TypeVar("File", bound=ReadFile)


class ChoicesForm(forms.Form):
    """Where each column goes; one with no choice keeps its guess. Each import adds its `overwrite` box."""

    # The choices that the counts on the page were made with.
    previewed = forms.CharField(required=False)

    def __init__(self, *, guesses: list[str], **options: Any) -> None:
        super().__init__(**options)
        self.guesses = guesses

    def add_column(
        self, index: int, header: str, examples: Iterable[str], targets: Mapping[str, Any]
    ) -> None:
        harmless = (text for text in examples if not secret_problem({"cell": f"{header}: {text}"}))
        self.fields[f"column_{index}"] = forms.ChoiceField(
            label=header,
            help_text=" · ".join(Truncator(text).chars(40) for text in harmless),
            choices=list(targets.items()),
            initial=self.guesses[index],
            widget=forms.Select({"data-submit": True}),
        )

    def column_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("column_")]

    def mapping(self) -> list[str]:
        return [self.cleaned_data.get(f"column_{index}", guess) for index, guess in enumerate(self.guesses)]


class ImportPreview(ChoosesEncoding, SlowWhenLarge, FormPage, Generic[File]):
    """Imports only with the choices whose counts were shown; other choices give a new preview."""

    title = _("Check before importing")
    finished_template_name: str
    # Where a file that is refused whole sends the user back to.
    upload_page: str

    def read(self, data: bytes, mapping: list[str] | None) -> File:
        raise NotImplementedError

    def run(self, file: File, *, overwrite: bool, dry_run: bool) -> ImportReport:
        raise NotImplementedError

    def start(self, file: File, *, overwrite: bool) -> Job:
        raise NotImplementedError

    def shown(self, row: Any) -> Any:
        return row

    def choose(self, form: Any, file: File) -> None:
        """Takes in the choices that an import adds to those of every form."""

    def other_choices(self) -> object:
        """Those same choices, as they stand."""
        return None

    def get_preview_context(self, report: Any) -> dict[str, Any]:
        return {"has_work": report.added or report.changed}

    @cached_property
    def uploaded(self) -> bytes:
        return get_upload(actor=self.actor, id=self.kwargs["upload"]).read_bytes()

    @property
    def is_text(self) -> bool:
        return not is_workbook(self.uploaded)

    @property
    def sheet(self) -> str:
        return self.request.GET.get("sheet", "")

    @cached_property
    def sheets(self) -> list[str]:
        return [] if self.is_text else sheet_names(self.uploaded)

    @cached_property
    def guessed(self) -> File:
        return self.read(self.uploaded, None)

    def answer(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().answer(request, *args, **kwargs)
        except Refusal as refusal:
            if refusal.code == "forbidden":
                raise
            messages.error(request, refusal.message)
            if self.encoding or self.sheet:  # the file may be sound, and only the choice wrong
                query = request.GET.copy()
                del query["encoding" if self.encoding else "sheet"]
                return redirect(f"{request.path}?{query.urlencode()}")
            drop_upload(actor=self.actor, id=self.kwargs["upload"])
            return redirect(self.upload_page)

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "file": self.guessed}

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self.preview(self.get_form(), self.guessed, overwrite=False)

    def save(self, form: ChoicesForm) -> HttpResponse:
        mapping, overwrite = form.mapping(), form.cleaned_data["overwrite"]
        file = self.guessed if mapping == self.guessed.mapping else self.read(self.uploaded, mapping)
        self.choose(form, file)
        was_previewed = form.cleaned_data["previewed"] == self.fingerprint(file, overwrite)
        if "confirm" not in self.request.POST or not was_previewed:
            return self.preview(form, file, overwrite=overwrite)
        # A purge or an erasure drops the upload, and may have come while the file was read.
        get_upload(actor=self.actor, id=self.kwargs["upload"])
        response: HttpResponse
        if len(file.rows) > MOST_ROWS_AT_ONCE:
            response = redirect(self.start(file, overwrite=overwrite))
            if self.job:  # the home page is to list the import alone
                self.job.seen_file.touch()
        else:
            report = self.run(file, overwrite=overwrite, dry_run=False)
            self.template_name = self.finished_template_name
            response = self.render_to_response(
                self.get_context_data(form=form, title=_("Import finished"), report=report)
            )
        drop_upload(actor=self.actor, id=self.kwargs["upload"])
        return response

    def preview(self, form: forms.BaseForm, file: File, *, overwrite: bool) -> HttpResponse:
        report = self.run(file, overwrite=overwrite, dry_run=True)
        refused = {entry.line for entry in report.refused}
        accepted = [row for row in file.rows[:_ROWS_LOOKED_AT] if row.line not in refused]
        rows = [self.shown(row) for row in accepted[:ROWS_SHOWN]]
        context = self.get_preview_context(report) | {"previewed": self.fingerprint(file, overwrite)}
        return self.render_to_response(self.get_context_data(form=form, report=report, rows=rows, **context))

    def fingerprint(self, file: File, overwrite: bool) -> str:
        return hashlib.sha256(repr((file.mapping, overwrite, self.other_choices())).encode()).hexdigest()
