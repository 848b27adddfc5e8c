import posixpath
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from dossier.front_matter import without_front_matter
from dossier.paths import PATH_LIMIT
from dossier.reading import find_row, moved_to
from dossier.respelling import free_path, respelled_name, respelled_path
from dossier.titles import TITLE_LIMIT, title_of
from office.admin.forms import note_field
from office.guard import Finding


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
    title = forms.CharField(label=_("Title"), max_length=TITLE_LIMIT, required=False)
    body = body_field()
    path = forms.CharField(
        label=_("Folder"),
        help_text=_("Optional. To choose the file’s name yourself, add it: notes/prices.json."),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
        required=False,
    )
    note = note_field()

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not self.errors and not given["title"] and not _names_a_file(given["path"]):
            self.add_error("title", _("Give the page a title."))
        return given


def _names_a_file(path: str) -> bool:
    return posixpath.splitext(path)[1][1:].isalpha()


def page_meant(path: str, title: str, body: str) -> tuple[str, str]:
    """The path and text of a new page. Its title names the file, unless `path` does, and heads the text."""
    title = " ".join(title.split())
    if not _names_a_file(path):
        wanted = respelled_path(f"{path[:PATH_LIMIT]}/{respelled_name(title).lower()}.md".lstrip("/"))
        path = free_path(wanted, _is_in_use)
    if title and path.lower().endswith(".md") and title_of(".md", body) != title:
        text = without_front_matter(body)
        body = f"{body.removesuffix(text)}# {title}\n\n{text}"
    return path, body


def where_typed(part: str, finding: Finding, typed: str, meant: str) -> tuple[str, Finding]:
    """A finding's place in the form, whose text lacks the heading that `page_meant` adds."""
    added = meant.count("\n") - typed.count("\n")
    heading = typed.removesuffix(without_front_matter(typed)).count("\n") + 1
    if part != "body" or not added or finding.line < heading:
        return part, finding
    if finding.line == heading:
        return str(_("Title")), replace(finding, line=1)
    return part, replace(finding, line=finding.line - added)


def _is_in_use(path: str) -> bool:
    """A new page would take over the links of a file that has moved."""
    row = find_row(path)
    return row is not None and (not row.deleted or moved_to(row) is not None)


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


class MoveFolderForm(forms.Form):
    to = forms.CharField(
        label=_("New place and name"),
        help_text=_("For example archives/2025, without accents or spaces."),
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )
    note = note_field()


def as_typed(sent: str, shown: str) -> str:
    """A browser rewrites every line ending, even in a text that nobody touched."""
    return shown if sent.replace("\r\n", "\n") == shown.replace("\r\n", "\n").replace("\r", "\n") else sent
