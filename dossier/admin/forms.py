from django import forms
from django.utils.translation import gettext_lazy as _

from office.admin.forms import note_field


def body_field() -> forms.CharField:
    """Left whole, and never required: the dossier judges it."""
    widget = forms.Textarea({"class": "code", "rows": 22})
    return forms.CharField(label=_("Text"), strip=False, required=False, widget=widget)


def path_field() -> forms.CharField:
    return forms.CharField(
        label=_("Folder and name"),
        help_text=_("For example notes/autumn-fair.md, without accents or spaces."),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )


class NewFileForm(forms.Form):
    path = path_field()
    body = body_field()
    note = note_field()


class BasedForm(forms.Form):
    base_version = forms.IntegerField(min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)
    # Offered once a stale form has shown the owner the newer version.
    replace_version = forms.IntegerField(min_value=0, max_value=2**31 - 1, required=False)
    note = note_field()

    def visible_fields(self) -> list[forms.BoundField]:
        fields = [field for field in super().visible_fields() if field.name != "replace_version"]
        return sorted(fields, key=lambda field: field.name == "note")

    def base(self) -> int:
        replaced = self.cleaned_data["replace_version"]
        return int(self.cleaned_data["base_version"] if replaced is None else replaced)


class EditForm(BasedForm):
    body = body_field()


class MoveForm(BasedForm):
    to = path_field()


def as_typed(sent: str, shown: str) -> str:
    """A browser rewrites every line ending, even in a text that nobody touched."""
    return shown if sent.replace("\r\n", "\n") == shown.replace("\r\n", "\n").replace("\r", "\n") else sent
