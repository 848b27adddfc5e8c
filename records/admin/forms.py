"""A record's form: a field for each of its values, and for those that its module knows."""

from datetime import date
from typing import Any

from django import forms
from django.forms import BoundField
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from office.admin.forms import note_field
from office.jsontext import object_in
from office.paging import parse_uuid
from office.text import fold, is_storable
from people.models import Person
from records.admin.inputs import INPUTS, Input, TimeInput, input_for, is_one_time
from records.admin.layout import Layout
from records.formatting import field_label
from records.models import Data, Module, compact_json

NEW_KINDS = [
    ("text", _("A short text")),
    ("long_text", _("A long text")),
    ("number", _("A number or an amount")),
    ("date", _("A date")),
    ("moment", _("A date and time")),
    ("time", _("A time")),
    ("boolean", _("Yes or no")),
]


class VersionForm(forms.Form):
    base_version = forms.IntegerField(min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)


class RestoreForm(VersionForm):
    version = forms.IntegerField(min_value=0, max_value=2**31 - 1)
    overbook = forms.BooleanField(required=False)


class RecordForm(forms.Form):
    """Values are numbered, since their names may hold anything. `layout` carries the names and kinds,
    so a form is read as it was shown, whatever has happened to the module since."""

    layout = forms.CharField(widget=forms.HiddenInput)
    person = forms.CharField(label=_("Person"), required=False, widget=forms.RadioSelect)
    new_name = forms.CharField(label=_("Name of the field"), required=False, max_length=100)
    new_kind = forms.ChoiceField(label=_("What it holds"), required=False, choices=NEW_KINDS)
    note = note_field()

    def __init__(self, *, module: Module, values: Data, data: QueryDict | None = None, **kwargs: Any) -> None:
        super().__init__(data=data.dict() if data is not None else None, **kwargs)
        self.values, self.usual = values, Layout(module)
        self.kinds: dict[str, str] = {}
        layout = _posted_layout(self.data.get("layout", "")) or self.usual.kinds(values)
        for name, kind in layout.items():
            self._add_value(name, kind)
        chosen = {parse_uuid(source.get("person") or "") for source in (self.initial, self.data)}
        people = [
            (str(person.id), str(person)) for person in Person.objects.filter(id__in=filter(None, chosen))
        ]
        self.fields["person"].widget.choices = [("", _("No linked person")), *people]

    @property
    def value_fields(self) -> list[BoundField]:
        return [self[f"value_{number}"] for number in range(len(self.kinds))]

    def add_named_field(self) -> None:
        """Shows the field that was asked for under “Add a field”."""
        name = self.cleaned_data["new_name"]
        taken = {fold(text) for known in self.kinds for text in (known, field_label(known))}
        if not name or fold(name) in taken:
            self.add_error("new_name", _("Give the new field a name that no other field has."))
            return
        self._add_value(name, self.cleaned_data["new_kind"] or "text")
        self.value_fields[-1].field.widget.attrs["autofocus"] = True
        self.repost(layout=compact_json(self.kinds), new_name="")

    def suggest_day(self, day: date) -> None:
        """For a new record's form as it is first shown. Once sent, the day counts as typed."""
        for (name, kind), field in zip(self.kinds.items(), self.value_fields, strict=True):
            if name == (self.usual.shape.date or "date") and kind == "date":
                self.initial[field.name] = day.isoformat()

    def repost(self, **values: Any) -> None:
        """Changes what the form will show, and so send next."""
        self.data = {**self.data, **values}

    def applied_to(self, data: Data) -> Data:
        """`data` with what was typed. A value that nobody touched stays exactly as it is."""
        result = dict(data)
        for name, field in zip(self.kinds, self.value_fields, strict=True):
            if field.name not in self.changed_data:
                continue
            if (value := self.cleaned_data[field.name]) is None:
                result.pop(name, None)
            else:
                result[name] = value
        return result

    def _add_value(self, name: str, kind: str) -> None:
        value = self.values.get(name)
        field, key = input_for(value, kind)(value, label=field_label(name)), f"value_{len(self.kinds)}"
        if type(field) is Input:
            field.in_use = self.usual.in_use(name)
        elif type(field) is TimeInput:
            field.in_use = list(
                dict.fromkeys(map(field.as_text, filter(is_one_time, self.usual.in_use(name))))
            )
        if field.in_use:
            field.widget.attrs["list"] = f"id_{key}_in_use"
        self.fields[key] = field
        self.kinds[name] = kind
        self.initial["layout"] = compact_json(self.kinds)


class ChangeRecordForm(VersionForm, RecordForm):
    # Set once a stale form has been refused and the newer version shown: saving then builds on that one.
    seen_version = forms.IntegerField(
        required=False, min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput
    )


def _posted_layout(text: str) -> dict[str, str]:
    layout = object_in(text) or {}
    return layout if all(is_storable(name) and str(kind) in INPUTS for name, kind in layout.items()) else {}
