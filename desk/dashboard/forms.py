from decimal import Decimal
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext as _

from desk.dashboard.cards import Card
from records.admin.shape_form import ShapeForm
from records.shapes.queries import survey_of


class CardForm(ShapeForm):
    def __init__(self, *, card: Card, **kwargs: Any) -> None:
        super().__init__(
            shape=card.shape, survey=survey_of(card.module), described=card.module.shape, **kwargs
        )
        self.card = card
        if card.shape.date:
            in_money = _("In %(currency)s. Leave it empty for none.") % {"currency": card.currency}
            self.fields["target"] = forms.DecimalField(
                label=_("Monthly target"),
                help_text=in_money
                if card.shape.has_amounts
                else _("A number of records. Leave it empty for none."),
                required=False,
                min_value=Decimal("0.01"),
                max_digits=14,
                decimal_places=2,
                initial=card.settings.target,
            )

    @property
    def first_fields(self) -> list[BoundField]:
        """The question, else what is most often changed."""
        return self.asked or [
            self[name] for name in ("target", "amount", *self.statuses) if name in self.fields
        ]

    @property
    def other_fields(self) -> list[BoundField]:
        first = self.first_fields
        return [field for field in self if field not in first]
