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
from dossier.company_file import SETTINGS, as_file_body, usual_time_zone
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


class CompanyDetailsForm(CompanyForm, BasedForm):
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


def colour_field(label: Any) -> forms.CharField:
    advice = _("A colour code, such as #1F3A5F.")
    is_colour = RegexValidator(r"^#([0-9A-Fa-f]{3}){1,2}\Z", advice)
    return forms.CharField(label=label, help_text=advice, validators=[is_colour], required=False)


class BrandForm(BasedForm):
    tagline = forms.CharField(label=LABELS["tagline"], required=False)
    primary_color = colour_field(LABELS["primary_color"])
    accent_color = colour_field(LABELS["accent_color"])
    font = forms.CharField(label=LABELS["font"], required=False)
    logo = forms.CharField(label=LABELS["logo"], help_text=_("The web address of the image."), required=False)


class JsonFilePage(FileFormPage):
    template_name = "dossier/json_file.html"
    path: ClassVar[str]

    @cached_property
    def file(self) -> File:
        return row_for(self.path)

    @cached_property
    def document(self) -> dict[str, Any]:
        document = parse_json(self.file.body or "{}")
        return document if isinstance(document, dict) else {}

    @property
    def values(self) -> dict[str, Any]:
        """The document's fields, but for those named as the form's own are."""
        return {name: value for name, value in self.document.items() if name not in BasedForm.base_fields}

    def get_crumbs(self) -> list[Crumb]:
        return crumbs_above("")

    def get_initial(self) -> dict[str, Any]:
        return {**self.values, **super().get_initial()}

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        for name, value in self.values.items():
            # An agent wrote here what one line of text would flatten.
            is_a_line = value is None or (isinstance(value, str) and is_storable(value) and "\n" not in value)
            if not is_a_line and not isinstance(form.fields.get(name), LinesField):
                form.fields.pop(name, None)
        return form

    def save(self, form: BasedForm) -> HttpResponse:
        changed = {
            name: form.cleaned_data[name] for name in form.changed_data if name not in BasedForm.base_fields
        }
        document = {**self.document, **changed}
        body = self.file.body if document == self.document and self.file.body else as_file_body(document)
        self.apply(form, Change(path=self.path, body=body, base_version=form.base()))
        return redirect(self.request.path)


class CompanyPage(JsonFilePage):
    path = COMPANY_FILE
    form_class = CompanyDetailsForm
    title = _("Company details")

    def get_initial(self) -> dict[str, Any]:
        company = current_company()
        return {**super().get_initial(), **{name: getattr(company, name) for name in SETTINGS}}


class BrandPage(JsonFilePage):
    path = "brand.json"
    form_class = BrandForm
    title = _("Brand")


urlpatterns = [
    path("company/", CompanyPage.as_view(), name="company"),
    path("company/brand/", BrandPage.as_view(), name="brand"),
]
