from typing import Any

from django import forms
from django.utils.translation import gettext as _

from desk.dashboard.cards import Card
from desk.dashboard.conventions import are_in_cents, roles_among
from desk.dashboard.models import CardSettings
from records.fields import fields_of
from records.formatting import field_label

# A field can have any name, so the choices that name one are marked.
FIELD, NONE = "field:", "none"


class CardForm(forms.Form):
    def __init__(self, *, card: Card, settings: CardSettings, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.card, self.settings = card, settings
        types = fields_of(card.module)
        guessed = roles_among(types, {})
        questions = {
            "amount": (_("Amount to add up"), ("number", "text")),
            "currency": (_("Currency"), ("text",)),
            "date": (_("Date for the chart"), ("date", "text", "number")),
            "status": (_("Status"), ("text", "boolean", "number")),
        }
        self.roles = [*questions, "unit"]
        for role, (label, kinds) in questions.items():
            guess = ", ".join(map(field_label, guessed[role])) or _("no field found")
            names = [name for name in types if types[name] in kinds]
            chosen = settings.fields.get(role)
            self.fields[role] = forms.ChoiceField(
                label=label,
                required=False,
                choices=[
                    ("", _("Automatic (%(field)s)") % {"field": guess}),
                    *((FIELD + name, field_label(name)) for name in names),
                    (NONE, _("No field")),
                ],
                initial="" if role not in settings.fields else NONE if chosen is None else FIELD + chosen,
            )
        if card.totals:
            self._ask_for_the_unit(are_in_cents(types, roles_among(types, settings.fields), {}))
        if card.statuses:
            self.fields["left_out"] = forms.MultipleChoiceField(
                label=_("Statuses to leave out of the totals"),
                required=False,
                widget=forms.CheckboxSelectMultiple,
                choices=[(status.id, f"{status.label} ({status.records})") for status in card.statuses],
                initial=[status.id for status in card.statuses if not status.counts],
            )

    def _ask_for_the_unit(self, seem_in_cents: bool) -> None:
        units = {"main": _("1250 means 1,250.00"), "cents": _("1250 means 12.50")}
        guess = _("Automatic (%(field)s)") % {"field": units["cents" if seem_in_cents else "main"]}
        self.fields["unit"] = forms.ChoiceField(
            label=_("How amounts are written"),
            required=False,
            choices=[("", guess), *units.items()],
            initial=self.settings.fields.get("unit", ""),
        )
        self.order_fields(["amount", "unit"])

    def chosen_fields(self) -> dict[str, str | None]:
        answers = {role: answer for role in self.roles if (answer := self.cleaned_data.get(role))}
        return {role: None if name == NONE else name.removeprefix(FIELD) for role, name in answers.items()}

    def chosen_statuses(self) -> dict[str, bool]:
        """What differs from the guess. A correction outlasts the records that had its status."""
        corrections = dict(self.settings.statuses)
        for status in self.card.statuses:
            corrections.pop(status.id, None)
            if (counts := status.id not in self.cleaned_data["left_out"]) != status.usually_counts:
                corrections[status.id] = counts
        return corrections
