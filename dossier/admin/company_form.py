import phonenumbers
from babel import Locale
from django import forms
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from dossier.company_file import time_zones
from dossier.names import FIELD_LABELS
from office.text import fold

LABELS = FIELD_LABELS["company.json"]


def region_choices() -> list[tuple[str, str]]:
    names = Locale.parse(translation.get_language()).territories
    regions = [(code, names.get(code, code)) for code in phonenumbers.SUPPORTED_REGIONS]
    return sorted(regions, key=lambda region: fold(region[1]))


def time_zone_choices() -> list[tuple[str, str]]:
    zones = [(name, name.replace("_", " ")) for name in sorted(time_zones())]
    return [("", str(_("The country’s usual one"))), *zones]


class CompanyForm(forms.Form):
    """The fields of `company.json`, under their own names. The dossier checks the values."""

    name = forms.CharField(label=LABELS["name"], max_length=200)
    language = forms.ChoiceField(label=LABELS["language"], choices=settings.LANGUAGES)
    region = forms.ChoiceField(label=LABELS["region"], choices=region_choices)
    timezone = forms.ChoiceField(label=LABELS["timezone"], choices=time_zone_choices, required=False)
    email = forms.EmailField(label=LABELS["email"], required=False)
    phone = forms.CharField(label=LABELS["phone"], required=False, widget=forms.TelInput)
    website = forms.CharField(label=LABELS["website"], required=False)
