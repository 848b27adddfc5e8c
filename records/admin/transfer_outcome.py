"""What an import would lead to, for its preview: the totals, and each record that would change."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any

from django.core import signing
from django.http import QueryDict
from django.utils.translation import gettext as _

from people.models import Person
from records.admin.shape_form import ShapeForm
from records.content import Content
from records.formatting import field_label, format_field, record_label
from records.models import Data, Module, Record
from records.reading import stream
from records.shapes.queries import reader_for, shape_of_rows, survey_of
from records.shapes.reader import Entry, Reader
from records.shapes.survey import Survey
from records.shapes.totals import Totals, total
from records.transfer.importing import RecordsReport

CHANGES_SHOWN = 100


@dataclass(frozen=True)
class Answers:
    """What was said of the shape so far. One answer leads to the next question, so the page carries them."""

    shape: dict[str, Any] = field(default_factory=dict)
    forget: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, signed: str) -> "Answers":
        try:
            return cls(**signing.Signer(salt=__name__).unsign_object(signed))
        except signing.BadSignature:
            return cls()

    def signed(self) -> str:
        return signing.Signer(salt=__name__).sign_object(asdict(self))

    def updated(self, form: ShapeForm) -> "Answers":
        changes, forgotten = form.changes(), form.forgotten()
        shape = {key: value for key, value in (self.shape | changes).items() if key not in forgotten}
        return Answers(shape, sorted({*self.forget, *forgotten} - shape.keys()))


class Outcome:
    """Raises a Refusal where an answer names a field that no record would have."""

    def __init__(self, name: str, module: Module | None, report: RecordsReport, answers: Answers) -> None:
        self.module, self.report, self.answers = module, report, answers
        self.new = [content.data for content in report.additions.values()]
        self.written = [*self.new, *(content.data for _record, content in report.changes.values())]
        self.shape = shape_of_rows(
            self.written, module=module, name=name, shape=answers.shape, forget=answers.forget
        )
        self.reader = reader_for(self.shape)

    def form(self, data: QueryDict | None = None) -> ShapeForm:
        surveys = [*([survey_of(self.module)] if self.module else []), Survey.of(self.written)]
        described = (self.module.shape if self.module else {}) | self.answers.shape
        described = {key: value for key, value in described.items() if key not in self.answers.forget}
        form = ShapeForm(
            shape=self.shape, survey=Survey.merged(surveys), described=described, data=data, prefix="shape"
        )
        # Several statuses in doubt are answered together.
        answered_together = form.statuses if "not_counted" in self.shape.unsure else {}
        for name in form.fields.keys() - answered_together:
            form.fields[name].widget.attrs["data-submit"] = True
        return form

    @property
    def summed(self) -> str:
        return " − ".join(field_label(name) for name in (self.shape.amount, self.shape.minus) if name)

    @cached_property
    def added(self) -> Totals:
        return total(map(self.reader.read, self.new))

    @cached_property
    def before(self) -> Totals:
        return total(self._stored.values())

    @cached_property
    def after(self) -> Totals:
        changed = {record.serial for record, _content in self.report.changes.values()}
        kept = (entry for serial, entry in self._stored.items() if serial not in changed)
        return total(chain(kept, map(self.reader.read, self.written)))

    @cached_property
    def _stored(self) -> dict[int, Entry]:
        records = self.module.live_records(archives=True) if self.module else Record.objects.none()
        return {serial: self.reader.read(data) for serial, data in stream(records)}


@dataclass(frozen=True)
class ShownChange:
    record: Record
    label: str
    # Each with its label, as it is and as it will be.
    fields: list[tuple[str, str, str]]


def shown_changes(report: RecordsReport, reader: Reader) -> list[ShownChange]:
    changes = list(islice(report.changes.values(), CHANGES_SHOWN))
    people = Person.objects.in_bulk({each.person_id for pair in changes for each in pair} - {None})
    shown = []
    for record, content in changes:
        fields = _changed_fields(record, content, reader)
        if record.person_id != content.person_id:
            before, after = (str(people.get(each.person_id, "")) for each in (record, content))
            fields.append((_("Linked person"), before, after))
        shown.append(ShownChange(record, record_label(record), fields))
    return shown


def _changed_fields(record: Record, content: Content, reader: Reader) -> list[tuple[str, str, str]]:
    fields = [(_("Unique reference"), record.key, content.key)] * (record.key != content.key)
    for name in record.data | content.data:
        before, after = (_exactly(data, name) for data in (record.data, content.data))
        if before != after:
            plain = format_field(record.data, name, reader), format_field(content.data, name, reader)
            fields.append((field_label(name), *(plain if plain[0] != plain[1] else (before, after))))
    return fields


def _exactly(data: Data, name: str) -> str:
    return json.dumps(data[name], ensure_ascii=False) if name in data else ""
