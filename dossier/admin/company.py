"""`company.json` and `brand.json` as forms. Fields that the form doesn't show stay as they are."""

from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.core.validators import RegexValidator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext_lazy as _

from dossier.admin.changing import FileFormPage
from dossier.admin.company_form import CompanyForm
from dossier.admin.forms import BasedForm
from dossier.admin.places import crumbs_above
from dossier.checks import Change
from dossier.company_file import as_file_body, settings_of, usual_time_zone
from dossier.models import File
from dossier.names import FIELD_LABELS
from dossier.paths import COMPANY_FILE
from dossier.storage import row_for
from office.admin.pages import Crumb
from office.company import current_company
from office.jsontext import parse_json
from office.text import is_storable

LABELS = FIELD_LABELS[COMPANY_FILE] | FIELD_LABELS["brand.json"]


class LinesField(forms.CharField):
    widget = forms.Textarea({"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool((initial or []) != self.to_python(data))

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]


class DocumentForm(BasedForm):
    """Shows a JSON file's text as fields, and gives the text that they make."""

    def __init__(self, text: str, *, initial: dict[str, Any], **options: Any) -> None:
        document = parse_json(text or "{}")
        self.text, self.document = text, document if isinstance(document, dict) else {}
        values = {name: value for name, value in self.document.items() if name in LABELS}
        super().__init__(initial=values | initial, **options)
        for name, value in values.items():
            # An agent wrote here what one line of text would flatten.
            is_a_line = value is None or (isinstance(value, str) and is_storable(value) and "\n" not in value)
            if not is_a_line and not isinstance(self.fields.get(name), LinesField):
                self.fields.pop(name, None)

    def body(self) -> str:
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in LABELS}
        document = self.document | changed
        return self.text if document == self.document and self.text else as_file_body(document)


class CompanyDetailsForm(CompanyForm, DocumentForm):
    currency = forms.CharField(
        label=LABELS["currency"], max_length=3, help_text=_("Use a currency code, such as EUR.")
    )
    public_contacts = LinesField(
        label=LABELS["public_contacts"],
        help_text=_(
            "E-mail addresses and phone numbers of suppliers or helplines that files may mention, one a line."
        ),
        required=False,
    )

    def clean_timezone(self) -> str:
        return self.cleaned_data["timezone"] or usual_time_zone(self.cleaned_data.get("region", ""))


class ColourInput(forms.TextInput):
    template_name = "dossier/colour.html"


def colour_field(label: Any) -> forms.CharField:
    advice = _("A colour code, such as #1F3A5F.")
    is_colour = RegexValidator(r"^#([0-9A-Fa-f]{3}){1,2}\Z", advice)
    return forms.CharField(
        label=label, help_text=advice, validators=[is_colour], required=False, widget=ColourInput
    )


class BrandForm(DocumentForm):
    tagline = forms.CharField(label=LABELS["tagline"], required=False)
    primary_color = colour_field(LABELS["primary_color"])
    accent_color = colour_field(LABELS["accent_color"])
    font = forms.CharField(label=LABELS["font"], required=False)
    logo = forms.CharField(label=LABELS["logo"], help_text=_("The web address of the image."), required=False)


FORMS_BY_FILE: dict[str, type[DocumentForm]] = {COMPANY_FILE: CompanyDetailsForm, "brand.json": BrandForm}


class JsonFilePage(FileFormPage):
    template_name = "dossier/json_file.html"
    path: ClassVar[str]

    @cached_property
    def file(self) -> File:
        return row_for(self.path)

    def get_crumbs(self) -> list[Crumb]:
        return crumbs_above("")

    def get_form(self, form_class: Any = None) -> DocumentForm:
        return FORMS_BY_FILE[self.path](self.file.body, **self.get_form_kwargs())

    def save(self, form: DocumentForm) -> HttpResponse:
        self.apply(form, Change(path=self.path, body=form.body(), base_version=form.base()))
        return redirect(self.request.path)


class CompanyPage(JsonFilePage):
    path = COMPANY_FILE
    title = _("Company details")

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | settings_of(current_company())


class BrandPage(JsonFilePage):
    path = "brand.json"
    title = _("Brand")


urlpatterns = [
    path("company/", CompanyPage.as_view(), name="company"),
    path("company/brand/", BrandPage.as_view(), name="brand"),
]
