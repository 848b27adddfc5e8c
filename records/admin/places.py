"""The owner says, in plain words, how many places a slot has."""

import re
from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from office.admin.pages import FormPage
from records.admin.base import InModule
from records.formatting import field_label
from records.models import Module
from records.places.queries import Occupancy, has_places
from records.places.slots import slot_label
from records.shapes.checks import MOST_FIELDS, MOST_PLACES
from records.shapes.queries import shape_of, survey_of
from records.shapes.services import describe_module

# For a module that has no record yet.
USUAL_FIELDS = ["label", "date", "time", "places"]
SLOTS_SHOWN = 20
_EXCEPTION = re.compile(r"(.+)[:=]\s*([0-9]{1,6})")


class PlacesForm(forms.Form):
    places = forms.IntegerField(
        label=_("How many places does a slot have?"),
        help_text=_("Leave it empty for no limit. Cancelled bookings take no place."),
        min_value=0,
        max_value=MOST_PLACES,
        required=False,
    )
    per = forms.MultipleChoiceField(
        label=_("Two bookings share a slot when they have the same…"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    size = forms.ChoiceField(label=_("How many places does a booking take?"), required=False)
    exceptions = forms.CharField(
        label=_("Do some slots have another number of places?"),
        help_text=_("One on each line, such as “Yoga: 8”."),
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )
    by = forms.ChoiceField(label=_("What do these lines name?"), required=False)

    def __init__(self, *, module: Module, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        shape, survey = shape_of(module), survey_of(module)
        capacity = shape.capacity or {"per": list(filter(None, [shape.date, shape.time])), "places": {}}
        places = capacity["places"] if isinstance(capacity["places"], dict) else {"*": capacity["places"]}
        self.initial = {
            "places": places.get("*"),
            "per": capacity["per"],
            "size": capacity.get("size"),
            "exceptions": "\n".join(f"{value}: {number}" for value, number in places.items() if value != "*"),
            "by": capacity["per"][0] if places.keys() - {"*"} else "",
        }
        columns = survey.columns
        names = [*(columns or USUAL_FIELDS), *capacity["per"], *filter(None, [capacity.get("size")])]
        labels = {name: field_label(name) for name in names}
        sizes = [
            (name, _("As many as “%(field)s” says") % {"field": label})
            for name, label in labels.items()
            if name not in columns or columns[name].numbers or name == capacity.get("size")
        ]
        fields: dict[str, Any] = self.fields
        fields["per"].choices = list(labels.items())
        fields["size"].choices = [("", _("Always one")), *sizes]
        fields["by"].choices = [("", "—"), *labels.items()]

    def clean_exceptions(self) -> dict[str, int]:
        exceptions = {}
        for line in filter(None, map(str.strip, self.cleaned_data["exceptions"].splitlines())):
            if not (found := _EXCEPTION.fullmatch(line)):
                message = _("Write “%(line)s” as a name, a colon and a number.")
                raise forms.ValidationError(message % {"line": line})
            exceptions[found[1].strip()] = int(found[2])
        return exceptions

    def clean(self) -> None:
        given = self.cleaned_data
        per = given.get("per", [])
        if (given.get("places") is not None or given.get("exceptions")) and not 0 < len(per) <= MOST_FIELDS:
            self.add_error("per", _("Tick 1 to %(limit)d fields.") % {"limit": MOST_FIELDS})
        elif given.get("exceptions") and given.get("by") not in per:
            self.add_error("by", _("Choose one of the fields that you ticked above."))

    def capacity(self) -> dict[str, Any] | None:
        given = self.cleaned_data
        places = given["places"]
        if exceptions := given["exceptions"]:
            places = exceptions if places is None else {**exceptions, "*": places}
        if places is None:
            return None
        # The first field is the one that exceptions go by.
        per = sorted(given["per"], key=lambda name: name != given["by"])
        return {"per": per, "places": places, "size": given["size"] or None}


class PlacesPage(InModule, FormPage):
    template_name = "records/places.html"
    title = _("Places")
    form_class = PlacesForm

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "module": self.module}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        coming = Occupancy(self.module).to_come()[:SLOTS_SHOWN] if has_places(self.module) else []
        return super().get_context_data(slots=[(slot_label(slot), left) for slot, left in coming], **kwargs)

    def save(self, form: PlacesForm) -> HttpResponse:
        describe_module(actor=self.actor, name=self.module.name, shape={"capacity": form.capacity()})
        return self.done(_("The places are saved."), "admin:module_places", self.module.name)
