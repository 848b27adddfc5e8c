from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dossier.admin.company_form import CompanyForm
from office.actors import NAME_LIMIT


class SetupForm(CompanyForm):
    owner_name = forms.CharField(label=_("Your name"), max_length=NAME_LIMIT, required=False)
    owner_email = forms.EmailField(
        label=_("Your e-mail address"), widget=forms.EmailInput({"autocomplete": "username"})
    )
    password = forms.CharField(
        label=_("Choose a password"),
        help_text=_("At least 10 characters. A few words are easy to remember."),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password_again = forms.CharField(
        label=_("The same again"), strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.pop("password_again", None) != self.cleaned_data.get("password"):
            self.add_error("password_again", _("The two passwords differ."))
        return self.cleaned_data
