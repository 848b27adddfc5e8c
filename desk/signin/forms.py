from typing import Any

from allauth.account.forms import LoginForm
from allauth.mfa.webauthn.forms import AddWebAuthnForm
from django import forms
from django.utils.translation import gettext_lazy as _

from office.actors import NAME_LIMIT
from office.admin.forms import department_choices


class AccountForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=NAME_LIMIT, help_text=_("Shown beside their changes, to your agents too.")
    )
    departments = forms.MultipleChoiceField(
        label=_("Departments"),
        choices=department_choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Staff see and change the records of these departments only."),
    )


class InvitationForm(AccountForm):
    email = forms.EmailField(label=_("E-mail address"), help_text=_("They will sign in with it."))
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[
            ("staff", _("Staff: the people list, and the records of their departments")),
            ("owner", _("Owner: everything, as you can")),
        ],
        initial="staff",
        widget=forms.RadioSelect,
    )
    field_order = ["name", "email", "role", "departments"]


class ForgottenPasswordForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), widget=forms.EmailInput({"autocomplete": "email"}))


class NewPasswordForm(forms.Form):
    password = forms.CharField(
        label=_("New password"),
        help_text=_("At least 10 characters. A few unrelated words make a good one."),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    again = forms.CharField(
        label=_("The same password again"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_again(self) -> Any:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError(_("The two passwords differ. Type them again."))
        return self.cleaned_data["again"]


class SignInForm(LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].label = _("E-mail address")


class PasskeyForm(AddWebAuthnForm):
    name = forms.CharField(
        label=_("Name"),
        required=False,
        max_length=NAME_LIMIT,
        help_text=_("To recognise it later: “My phone”."),
    )
    passwordless = forms.BooleanField(
        label=_("Sign in with this passkey alone, without my password"), required=False, initial=True
    )
