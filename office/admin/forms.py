from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates
from django.utils.translation import gettext_lazy as _

from office.activity import NOTE_LIMIT
from office.models import Department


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
