from itertools import islice
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from office.admin.forms import department_choices
from office.admin.import_preview import ChoicesForm
from office.models import Actor
from office.tables import cell_text
from office.text import fold
from records.formatting import field_label
from records.models import NAME_LIMIT
from records.modules import visible_modules
from records.transfer.cell_types import TYPES_HEADER
from records.transfer.files import RecordsFile
from records.transfer.linking import fields_that_may_name_people
from records.transfer.mapping import FIELD, LEFT_OUT, field_name

EXAMPLES = 3
# Django refuses a form with more than 1,000 fields.
MOST_CHOICES = 200
# Offered only for a column of that name.
EXPORTED_LABELS = {
    "id": _("The record’s id in Classeur"),
    "version": _("The record’s version"),
    "person": _("The linked person"),
    TYPES_HEADER: _("The types of the exported values"),
}


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"), help_text=_("Excel, LibreOffice, CSV or JSON, with one row for each record.")
    )


class UploadAnywhereForm(UploadForm):
    module = forms.ChoiceField(label=_("Import into"), required=False)
    name = forms.CharField(
        label=_("Name of the new module"),
        help_text=_("Such as “Payments” or “Bookings”."),
        max_length=NAME_LIMIT,
        required=False,
    )
    department = forms.ChoiceField(label=_("Department of the new module"), required=False)

    def __init__(self, *, actor: Actor, **options: Any) -> None:
        super().__init__(**options)
        modules = visible_modules(actor).filter(archived=False).values_list("name", "label")
        choices: dict[str, list[tuple[str, Any]]] = {
            "module": [("", _("A new module")), *modules],
            "department": [choice for choice in department_choices() if actor.works_in(choice[0])],
        }
        for name, field in self.fields.items():
            if isinstance(field, forms.ChoiceField):
                field.choices = choices[name]

    def clean(self) -> None:
        if bool(self.cleaned_data.get("module")) == bool(self.cleaned_data.get("name")):
            self.add_error("name", _("Either choose a module, or name a new one."))


class ImportForm(ChoicesForm):
    overwrite = forms.BooleanField(
        label=_("Overwrite: where the file and a record disagree, follow the file"),
        help_text=_("Each record’s history keeps what was there before."),
        required=False,
        widget=forms.CheckboxInput({"data-submit": True}),
    )

    def __init__(
        self, *, file: RecordsFile, module_fields: list[str], may_link: bool, **options: Any
    ) -> None:
        super().__init__(guesses=file.mapping, **options)
        for index, header in enumerate(file.table.headers[:MOST_CHOICES]):
            texts = (cell_text(row.cells[index]) for row in file.table.rows if row.cells[index] != "")
            if examples := list(dict.fromkeys(islice(texts, 50)))[:EXAMPLES]:
                self.add_column(index, header, examples, _labels(header, self.guesses[index], module_fields))
        if may_link and (names := fields_that_may_name_people(file.rows)):
            self.fields["link_by"] = forms.MultipleChoiceField(
                label=_("Which columns say who it is?"),
                help_text=_("A name, an e-mail address or a phone. The columns are kept in the records."),
                required=False,
                choices=[(name, field_label(name)) for name in names],
                widget=forms.CheckboxSelectMultiple({"data-submit": True}),
            )
            self.fields["add_people"] = forms.BooleanField(
                label=_("Add them to the list"),
                required=False,
                widget=forms.CheckboxInput({"data-submit": True}),
            )

    def linked_fields(self) -> list[str]:
        """They are offered under their guessed names, and may have been sent elsewhere."""
        chosen = dict(zip(self.guesses, self.mapping(), strict=True))
        targets = (chosen.get(FIELD + name, FIELD + name) for name in self.cleaned_data.get("link_by", ()))
        return [target.removeprefix(FIELD) for target in targets if target.startswith(FIELD)]

    def clean(self) -> None:
        mapping = self.mapping()
        for index, target in enumerate(mapping):
            if target not in (LEFT_OUT, self.guesses[index]) and mapping.count(target) > 1:
                self.add_error(f"column_{index}", _("Another column already goes there."))


def _labels(header: str, guess: str, module_fields: list[str]) -> dict[str, Any]:
    own = guess.removeprefix(FIELD) if guess.startswith(FIELD) else field_name(header)
    labels: dict[str, Any] = {FIELD + name: field_label(name) for name in [own, *module_fields]}
    if own not in module_fields:
        labels[FIELD + own] = _("New field: %(name)s") % {"name": labels[FIELD + own]}
    if (name := fold(header)) in EXPORTED_LABELS:
        labels[name] = EXPORTED_LABELS[name]
    return labels | {"key": _("Unique reference"), LEFT_OUT: _("Leave out")}
