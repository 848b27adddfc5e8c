from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.forms.renderers import DjangoTemplates
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from office.activity import NOTE_LIMIT
from office.actors import NAME_LIMIT
from office.models import Department
from office.models.actors import Scope, every_scope
from office.refusals import Refusal


class Renderer(DjangoTemplates):
    form_template_name = "office/form.html"
    field_template_name = "office/field.html"


def note_field() -> forms.CharField:
    return forms.CharField(
        label=_("Why this change?"),
        help_text=_("A few words, kept in the history."),
        max_length=NOTE_LIMIT,
        required=False,
    )


def department_choices() -> list[tuple[Any, str]]:
    return list(Department.objects.values_list("id", "name"))


def with_gone_departments(
    choices: list[tuple[Any, str]], held: Sequence[str] | None
) -> list[tuple[Any, str]]:
    """Adds those that an actor holds and that were since renamed or removed."""
    gone = sorted(set(held or ()) - {id for id, _name in choices})
    return [*choices, *((id, _("%(name)s (renamed or removed)") % {"name": id}) for id in gone)]


def show_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    """Beside the fields that it names, where the form shows them all; else above the form."""
    at_fault = refusal.details.get("fields", {})
    if at_fault and set(at_fault) <= {field.name for field in form.visible_fields()}:
        for name, messages in at_fault.items():
            form.add_error(name, messages)
    else:
        form.add_error(None, refusal.message)


STILL_SHARED = _(
    "This limits only the departments’ own files, records and tasks. "
    "Shared notes and skills stay writable, as do people and sites if ticked above."
)


class AgentForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=NAME_LIMIT, help_text=_("As it will show in the history.")
    )
    scopes = forms.MultipleChoiceField(
        label=_("What it may change"),
        help_text=_(
            "Every agent can read files, records and tasks. Without “People”, it can’t see the people list."
        ),
        choices=Scope.choices,
        initial=every_scope,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    departments = forms.MultipleChoiceField(
        label=_("Only in these departments"),
        help_text=format_lazy("{} {}", _("Tick none to let it work in all of them."), STILL_SHARED),
        choices=department_choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def access(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {
            "name": chosen["name"],
            "scopes": chosen["scopes"],
            "departments": chosen["departments"] or None,
        }


class LimitedAgentForm(AgentForm):
    """For an agent that holds no department, or one that is gone: no tick must not mean all."""

    everywhere = forms.BooleanField(label=_("Let it work in every department instead"), required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field = cast(forms.MultipleChoiceField, self.fields["departments"])
        field.choices = with_gone_departments(department_choices(), self.initial["departments"])
        field.help_text = STILL_SHARED

    def access(self) -> dict[str, Any]:
        chosen = self.cleaned_data
        return {**super().access(), "departments": None if chosen["everywhere"] else chosen["departments"]}
