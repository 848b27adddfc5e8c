"""One record: its form, its history, and the owner's buttons."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.core.paginator import Page as PageOfRows
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from office.actors import require_scope
from office.admin.pages import Action, AdminView, FormPage, Text
from office.models.actors import Scope
from office.refusals import Refusal
from people.queries import search_people
from records.admin.base import InModule
from records.admin.forms import ChangeRecordForm, RecordForm, RestoreForm, VersionForm
from records.formatting import labelled_values, record_label
from records.models import Module, Record
from records.reading import get_record, record_at
from records.services import create_record, delete_record, restore_record, update_record
from records.shapes.queries import reader_for, shape_of
from records.shapes.reader import Reader
from records.warnings import warnings_for

VERSIONS_A_PAGE = 20
PEOPLE_OFFERED = 8


@dataclass(frozen=True)
class Step:
    """A history row, and the values before and after it."""

    row: Any
    before: dict[str, str]
    after: dict[str, str]
    can_restore: bool


class RecordFormPage(InModule, FormPage):
    template_name = "records/record.html"
    staff_allowed = True

    def store(self, form: RecordForm) -> Record:
        raise NotImplementedError

    def save(self, form: RecordForm) -> HttpResponse:
        if form.cleaned_data["new_name"] or "add_field" in self.request.POST:
            form.add_named_field()
            return self.render_to_response(self.get_context_data(form=form))
        record = self.store(form)
        return self.done(
            _("The record is saved."), "admin:module", record.module.name, warnings=warnings_for(record)
        )


class NewRecordPage(RecordFormPage):
    title = _("New record")
    form_class = RecordForm

    def get_form_kwargs(self) -> dict[str, Any]:
        initial = {"person": self.request.GET.get("person", "")}
        return {**super().get_form_kwargs(), "module": self.module, "values": {}, "initial": initial}

    def get_form(self, form_class: Any = None) -> RecordForm:
        form: RecordForm = super().get_form(form_class)
        if not form.is_bound:
            with suppress(ValueError):
                form.suggest_day(date.fromisoformat(self.request.GET.get("day", "")))
        return form

    def store(self, form: RecordForm) -> Record:
        return create_record(
            actor=self.actor,
            module=self.module.name,
            data=form.applied_to({}),
            person=form.cleaned_data["person"],
            note=form.cleaned_data["note"],
            overbook="overbook" in self.request.POST,
        )


class RecordPage(RecordFormPage):
    form_class = ChangeRecordForm

    @cached_property
    def record(self) -> Record:
        # A form sent after a deletion comes back, with what was typed.
        return get_record(self.kwargs["id"], deleted_too=self.actor.is_owner or self.request.method == "POST")

    @cached_property
    def base(self) -> Record:
        """The version that the form was filled from."""
        sent = VersionForm(self.request.POST)
        return self.at(sent.cleaned_data["base_version"]) if sent.is_valid() else self.record

    @cached_property
    def reader(self) -> Reader:
        return reader_for(shape_of(self.module))

    def at(self, version: int) -> Record:
        return self.record if version == self.record.version else record_at(self.record, version)

    def find_module(self) -> Module:
        return self.record.module

    def get_title(self) -> str:
        return record_label(self.record)

    def get_form_kwargs(self) -> dict[str, Any]:
        module, base = self.module, self.base
        initial = {"base_version": base.version, "person": str(base.person_id or "")}
        return {**super().get_form_kwargs(), "module": module, "values": base.data, "initial": initial}

    def store(self, form: RecordForm) -> Record:
        onto = self.at(form.cleaned_data["seen_version"] or self.base.version)
        return update_record(
            actor=self.actor,
            id=self.record.id,
            base_version=onto.version,
            data=form.applied_to(onto.data),
            replace=True,
            person=form.cleaned_data["person"] if "person" in form.changed_data else None,
            note=form.cleaned_data["note"],
            overbook="overbook" in self.request.POST,
        )

    def refused(self, form: BaseForm, refusal: Refusal) -> HttpResponse:
        if refusal.code == "stale_version" and isinstance(form, RecordForm):
            form.repost(seen_version=self.record.version)
            message = _(
                "Nothing was saved: someone changed this record while you had it open. What you typed is "
                "still here. Look at their change, then save again to add yours to it."
            )
            refusal = Refusal(refusal.code, message)
        return super().refused(form, refusal)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        record = self.record
        history = record.history.select_related("history_user", "person").order_by("-version")
        page = self.paginate(history, VERSIONS_A_PAGE)
        return super().get_context_data(
            record=record,
            values=_shown(record, self.reader),
            base_values=_shown(self.base, self.reader)
            if self.base is not record and not record.deleted
            else None,
            page=page,
            steps=self.steps(page, earlier=history[page.end_index() :].first()),
            **kwargs,
        )

    def steps(self, page: PageOfRows[Any], earlier: Any) -> list[Step]:
        rows = list(page)
        may_restore = self.actor.is_owner and not self.module.archived
        return [
            Step(
                row,
                _shown(previous, self.reader) if previous and not previous.deleted else {},
                _shown(row, self.reader),
                can_restore=may_restore
                and not (row.deleted or row.purged or row.version == self.record.version),
            )
            for row, previous in zip(rows, [*rows[1:], earlier], strict=False)
        ]


class RecordAction(Action):
    form_class = VersionForm

    def arguments(self) -> dict[str, Any]:
        form = self.form_class(self.request.POST)
        if not form.is_valid():
            raise Refusal("invalid_arguments", _("Open the record again, then use its buttons."))
        return {"actor": self.actor, "id": self.kwargs["id"], **form.cleaned_data}

    def next_url(self) -> str:
        return reverse("admin:record", args=[self.kwargs["id"]])


class DeleteRecord(RecordAction):
    def perform(self) -> Text:
        delete_record(**self.arguments())
        return _("The record is deleted.")


class RestoreRecord(RecordAction):
    form_class = RestoreForm
    # The version that found its slot full, which the record's page then offers to restore anyway.
    without_a_place = 0

    def perform(self) -> Text:
        arguments = self.arguments()
        try:
            restore_record(**arguments)
        except Refusal as refusal:
            self.without_a_place = arguments["version"] if refusal.code == "slot_full" else 0
            raise
        return _("The record is restored.")

    def next_url(self) -> str:
        return super().next_url() + (f"?full={self.without_a_place}" if self.without_a_place else "")


class PersonSearch(AdminView):
    """Feeds the form's person picker."""

    staff_allowed = True

    def get(self, request: HttpRequest) -> HttpResponse:
        require_scope(self.actor, Scope.PEOPLE)
        people = [
            {
                "id": person.id,
                "name": str(person),
                "detail": next(iter([*person.emails, *person.phones]), person.organisation),
            }
            for person in search_people(search=request.GET.get("search", ""))[:PEOPLE_OFFERED]
        ]
        return JsonResponse({"people": people})


def _shown(version: Record, reader: Reader) -> dict[str, str]:
    """A record or one of its history rows as a person reads it."""
    person = {str(_("Person")): str(version.person)} if version.person else {}
    return labelled_values(version.data, beside=person, reader=reader)
