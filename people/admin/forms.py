import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from office.admin.import_preview import ChoicesForm
from people.details import LABELS, Details
from people.formats import FIELD_LABELS, PeopleFile
from people.formats.drafts import split_addresses, split_tags
from people.formats.spreadsheets import join_tags
from people.models import Person
from people.phones import readable_phone


def _lines(name: str, keyboard: str) -> forms.CharField:
    widget = forms.Textarea({"rows": 2, "inputmode": keyboard, "autocapitalize": "none"})
    return forms.CharField(label=LABELS[name], help_text=_("One per line."), required=False, widget=widget)


class PersonForm(forms.Form):
    name = forms.CharField(label=LABELS["name"], required=False)
    emails = _lines("emails", "email")
    phones = _lines("phones", "text")
    organisation = forms.CharField(label=LABELS["organisation"], required=False)
    tags = forms.CharField(
        label=LABELS["tags"], help_text=_("Separated by commas: customer, newsletter."), required=False
    )
    notes = forms.CharField(
        label=LABELS["notes"],
        help_text=_("Keep to what is useful: this person may ask to read it."),
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )

    def details(self) -> dict[str, Any]:
        typed = self.cleaned_data
        return Details(
            name=typed["name"],
            emails=split_addresses(typed["emails"]),
            phones=[phone for phone in re.split(r"[\n,;]", typed["phones"]) if phone.strip()],
            organisation=typed["organisation"],
            tags=split_tags(typed["tags"]),
            notes=typed["notes"],
        ).as_dict()


class EditPersonForm(PersonForm):
    base_version = forms.IntegerField(widget=forms.HiddenInput)

    @staticmethod
    def initial_for(person: Person, region: str) -> dict[str, Any]:
        return {
            **Details.of(person).as_dict(),
            "emails": "\n".join(person.emails),
            "phones": "\n".join(readable_phone(phone, region) for phone in person.phones),
            "tags": join_tags(person.tags, separator=", "),
            "base_version": person.version,
        }


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_(
            "Excel (.xlsx), CSV or vCard (.vcf), from Google Contacts, Outlook, a phone or your own."
        ),
    )


class ImportForm(ChoicesForm):
    overwrite = forms.BooleanField(
        label=_("Overwrite: where the file and the list disagree, follow the file"),
        help_text=_(
            "Nobody is turned into someone else, and each person’s history keeps what was there before."
        ),
        required=False,
        widget=forms.CheckboxInput({"data-submit": True}),
    )

    def __init__(self, *, file: PeopleFile, **options: Any) -> None:
        super().__init__(guesses=file.mapping, **options)
        for index, column in enumerate(file.columns):
            if column.examples:
                self.add_column(index, column.header, column.examples, FIELD_LABELS)
