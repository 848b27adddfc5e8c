from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates
from django.utils.translation import gettext_lazy as _

from office.activity import NOTE_LIMIT
from office.agents import NAME_LIMIT
from office.models import Department
from office.models.actors import Scope, every_scope
from office.refusals import Refusal


class Renderer(DjangoTemplates):
    form_template_name = "office/form.html"
    field_template_name = "office/field.html"


def note_field(*, required: bool = False) -> forms.CharField:
    return forms.CharField(
        label=_("Why this change?"),
        help_text=_("A few words, kept in the history."),
        max_length=NOTE_LIMIT,
        required=required,
    )


def department_choices() -> list[tuple[Any, str]]:
    return list(Department.objects.values_list("id", "name"))


def show_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    """Beside the fields that it names, where the form shows them all; else above the form."""
    at_fault = refusal.details.get("fields", {})
    if at_fault and set(at_fault) <= {field.name for field in form.visible_fields()}:
        for name, messages in at_fault.items():
            form.add_error(name, messages)
    else:
        form.add_error(None, refusal.message)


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
        help_text=_("Tick none to let it work in all of them."),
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
