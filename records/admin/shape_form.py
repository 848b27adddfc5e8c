"""Asks what a module's fields mean, in plain words."""

import hashlib
from typing import Any

from django import forms
from django.forms import BoundField
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from records.formatting import field_label, format_value, status_label
from records.shapes.amounts import may_tell_the_sign
from records.shapes.guessing import statuses_in
from records.shapes.reader import Standing
from records.shapes.shape import FIELD_KEYS, Described, Shape
from records.shapes.statuses import NO_PAYMENT, folded_status, status_key
from records.shapes.survey import Column, Survey

QUESTIONS = {
    "amount": _("Which column is the amount?"),
    "unit": _("Are the amounts in cents?"),
    "minus": _("Is a column to be taken off the amount?"),
    "negative_when": _("Which records are money going out?"),
    "currency": _("Which column is the currency?"),
    "status": _("Which column is the status?"),
    "not_counted": _("Which statuses count in the totals?"),
    "date": _("Which column is the date?"),
    "time": _("Which column is the time?"),
}
UNITS = {"main": _("No: 1250 means 1,250.00"), "cents": _("Yes: 1250 means 12.50")}
STANDINGS = {
    Standing.COUNTED: _("Counts"),
    Standing.OWED: _("Still to collect, or to pay"),
    Standing.CANCELLED: _("Left out of the totals"),
}
# A field can have any name, so the choices that name one are marked.
FIELD, NONE = "field:", "none"
MOST_STATUSES = 100
MOST_SIGN_COLUMNS = 4
MOST_SIGN_VALUES = 20


def question_about(shape: Shape) -> str:
    """The first thing to ask, if any."""
    if shape.is_amount_repeated:
        return gettext(
            "“%(column)s” is the whole order’s total, repeated on each of its items, so it can’t be "
            "added up. Choose a column with each item’s own amount, or import one line for each order."
        ) % {"column": field_label(shape.amount or "")}
    if shape.bare_total:
        return gettext(
            "Is “%(column)s” money? If so, choose it as the amount. If it counts hours or anything else, "
            "choose “No field”."
        ) % {"column": field_label(shape.bare_total)}
    if shape.unsure[:1] == ["not_counted"] and shape.doubtful_statuses == [NO_PAYMENT]:
        return gettext("Some records have an amount and no payment noted. Are they paid?")
    return str(QUESTIONS[shape.unsure[0]]) if shape.unsure else ""


def status_field_name(status: str) -> str:
    """Not its rank, which a new status would shift between showing the form and saving it."""
    return f"status_{hashlib.sha256(status_key(status).encode()).hexdigest()[:12]}"


class ShapeForm(forms.Form):
    """Only the answers that were changed are saved, so the rest goes on being guessed."""

    def __init__(self, *, shape: Shape, survey: Survey, described: Described, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shape, self.survey, self.described = shape, survey, described
        self.statuses: dict[str, str] = {}
        self.signs: dict[str, tuple[str, str]] = {}
        for key in QUESTIONS:
            if key in FIELD_KEYS:
                self._ask_for_a_field(key)
            elif key == "not_counted":
                self._ask_about_statuses()
            elif key == "unit" and shape.has_amounts:
                self._ask(
                    key,
                    list(UNITS.items()),
                    guess=format_value(shape.unit == "cents"),
                    chosen=described.get(key, ""),
                )
            elif shape.has_amounts:
                self._ask_for_the_signs()

    @property
    def asked(self) -> list[BoundField]:
        """The fields that answer the first question."""
        if self.shape.unsure[:1] == ["not_counted"]:
            return [self[name] for name in self.statuses if not self.fields[name].initial]
        return [self[key] for key in self.shape.unsure[:1]]

    def changes(self) -> dict[str, Any]:
        changes: dict[str, Any] = {
            key: None if answer == NONE else answer.removeprefix(FIELD)
            for key in (*FIELD_KEYS, "unit")
            if key in self.changed_data and (answer := self.cleaned_data[key])
        }
        if "negative_when" in self.changed_data:
            changes["negative_when"] = {}
            for name, value in (
                self.signs[each] for each in self.cleaned_data["negative_when"] if each != NONE
            ):
                changes["negative_when"].setdefault(name, []).append(value)
        if self._statuses_are_answered():
            changes["not_counted"] = self._statuses_that(Standing.CANCELLED, self.shape.not_counted)
            changes["owed"] = self._statuses_that(Standing.OWED, self.shape.owed)
        return changes

    def forgotten(self) -> list[str]:
        """The keys that were set back to “Automatic”."""
        return [
            key for key in (*FIELD_KEYS, "unit") if key in self.changed_data and not self.cleaned_data[key]
        ]

    def clean(self) -> None:
        if self._statuses_are_answered():
            for name in self.statuses:
                if not (self.cleaned_data.get(name) or self.fields[name].initial):
                    self.add_error(name, gettext("Say whether these records count."))

    def _ask(self, key: str, choices: list[tuple[str, Any]], *, guess: Any, chosen: str) -> None:
        automatic = gettext("Automatic") if key in self.described else gettext("Automatic (%(field)s)")
        blank = gettext("Choose…") if key in self.shape.unsure else automatic % {"field": guess}
        self.fields[key] = forms.ChoiceField(
            label=QUESTIONS[key], required=False, choices=[("", blank), *choices], initial=chosen
        )

    def _ask_for_a_field(self, key: str) -> None:
        current = getattr(self.shape, key)
        names = [column.name for column in self.survey.columns.values() if _may_be(key, column)]
        choices = [
            (FIELD + name, field_label(name)) for name in dict.fromkeys(filter(None, [*names, current]))
        ]
        self._ask(
            key,
            [*choices, (NONE, gettext("No field"))],
            guess=field_label(current) if current else gettext("no field found"),
            chosen="" if key not in self.described else FIELD + current if current else NONE,
        )
        if key == "amount" and self.shape.bare_total:
            self.fields[key].help_text = question_about(self.shape)
        if key == "minus":
            self.fields[key].help_text = gettext("Such as a debit column, or what was refunded.")

    def _ask_for_the_signs(self) -> None:
        current = self.shape.negative_when
        columns = [column for column in self.survey.columns.values() if _may_give_signs(column, self.shape)]
        columns.sort(key=lambda column: not may_tell_the_sign(column))
        offered = {column.name: column.texts[:MOST_SIGN_VALUES] for column in columns[:MOST_SIGN_COLUMNS]}
        choices, ticked = {}, []
        for name in offered | current:
            for value in [*current.get(name, ()), *offered.get(name, ())]:
                choice = hashlib.sha256(repr((name, folded_status(value))).encode()).hexdigest()[:12]
                self.signs[choice] = name, value
                choices[choice] = f"{field_label(name)} · {status_label(value)}"
                ticked += [choice] if value in current.get(name, ()) else []
        if "negative_when" in self.shape.unsure:
            choices[NONE] = gettext("None: the amounts are right as they are")
        if choices:
            self.fields["negative_when"] = forms.MultipleChoiceField(
                label=QUESTIONS["negative_when"],
                help_text=gettext("Their amounts count as negative."),
                required=False,
                widget=forms.CheckboxSelectMultiple,
                choices=list(choices.items()),
                initial=list(dict.fromkeys(ticked)),
            )

    def _ask_about_statuses(self) -> None:
        lists = {
            Standing.CANCELLED: self.shape.not_counted,
            Standing.OWED: self.shape.owed,
            "": self.shape.doubtful_statuses,
        }
        standings = {status_key(status): standing for standing, listed in lists.items() for status in listed}
        for status in statuses_in(self.survey, self.shape)[:MOST_STATUSES]:
            standing = standings.get(status_key(status), Standing.COUNTED)
            self.statuses[status_field_name(status)] = folded_status(status)
            self.fields[status_field_name(status)] = forms.ChoiceField(
                label=gettext("Status “%(status)s”") % {"status": status_label(status)},
                required=False,
                choices=[*([] if standing else [("", gettext("Choose…"))]), *STANDINGS.items()],
                initial=standing,
            )

    def _statuses_are_answered(self) -> bool:
        """Answers about the statuses of one column say nothing of another's."""
        changed = self.changed_data
        return "status" not in changed and any(
            name in changed and self.cleaned_data.get(name) for name in self.statuses
        )

    def _statuses_that(self, standing: Standing, listed: list[str]) -> list[str]:
        """A choice outlasts the records that had its status."""
        shown = set(map(status_key, self.statuses.values()))
        return [
            *(status for status in listed if status_key(status) not in shown),
            *(
                status
                for name, status in self.statuses.items()
                if (self.cleaned_data[name] or self.fields[name].initial) == standing
            ),
        ]


def _may_be(key: str, column: Column) -> bool:
    if key in ("amount", "minus"):
        return not column.holds_dates and (
            bool(column.numbers) or any(map(str.isdigit, "".join(column.texts)))
        )
    if key == "date":
        return column.holds_dates or column.holds_numbers
    return key == "status" or (bool(column.texts) and not column.holds_dates)


def _may_give_signs(column: Column, shape: Shape) -> bool:
    if column.name in (shape.amount, shape.currency) or not column.texts or column.holds_dates:
        return False
    return may_tell_the_sign(column) or (len(column.texts) <= MOST_SIGN_VALUES and not column.holds_numbers)
