"""Every field that holds text, and a check that none is forgotten."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.checks import Error
from django.db.models import Model

from office.models import Event
from office.registry.subjects import Subject, subjects

_TEXT_TYPES = {"CharField", "SlugField", "TextField", "JSONField", "BinaryField", "FileField"}


class Holds(Enum):
    """What a field holds, which says how a value is taken out of it."""

    PROSE = auto()  # Any text or JSON: a mark takes the value's place.
    NAME = auto()  # As PROSE, but someone's own, whatever they have in common with another person.
    KEY = auto()  # As PROSE, and it must stay unique.
    ADDRESS = auto()  # As PROSE, unless it names a file, a module or a site that exists.
    ARGUMENTS = auto()  # A JSON object of PROSE and ADDRESS parts.
    TAGS = auto()  # A list: the item goes.
    CONTACTS = auto()  # As TAGS, but someone's own.
    HINT = auto()  # The field is emptied.
    DISPOSABLE = auto()  # The row is deleted.
    CONTENT = auto()  # As PROSE, but the company's own words: an erasure asks the owner first.
    IDENTIFIER = auto()  # Other rows or addresses depend on it, so it stays, and the owner is told where.
    BYTES = auto()  # As IDENTIFIER, for an image or the like.
    DERIVED = auto()  # Never searched: `derive`, or its subject's `renew`, makes it again.


# Gives the columns that follow from a row's rewritten fields.
Derive = Callable[[dict[str, Any]], dict[str, Any]]


@dataclass(frozen=True)
class Table:
    model: Any
    fields: dict[str, Holds]
    # What a row belongs to, and the lookup that gives that subject's key.
    subject: type[Subject] | None
    via: str
    # Many rows, each of them short.
    is_long: bool
    derive: Derive | None
    # For rows of no subject: the title and the route of the page where the owner finds them.
    listed_in: tuple[Any, str] | None
    # For those too: what names and links the thing that `via` leads to, though it has no events.
    shown_as: type[Subject] | None
    is_history: bool = False

    @property
    def kind(self) -> str:
        subject = self.subject or self.shown_as
        return str(subject.kind if subject else self.model._meta.model_name)

    @property
    def is_past(self) -> bool:
        return self.is_history or self.model is Event

    @property
    def is_about_subjects(self) -> bool:
        return bool(self.subject) or self.model is Event

    @property
    def sources(self) -> list[str]:
        return [name for name, holds in self.fields.items() if holds is not Holds.DERIVED]

    @property
    def rows_at_once(self) -> int:
        return 1000 if self.is_long else 5 if self.holding(Holds.BYTES) else 50

    def is_json(self, name: str) -> bool:
        """Of text fields, only JSON is decoded on its way out of the database."""
        return hasattr(self.model._meta.get_field(name), "from_db_value")

    def holding(self, *wanted: Holds) -> list[str]:
        return [name for name, holds in self.fields.items() if holds in wanted]


_tables: list[Table] = []
_exempt: dict[tuple[type[Model], str], str] = {}


def declare_text(
    model: Any,
    subject: type[Subject] | None = None,
    *,
    via: str = "",
    is_long: bool = False,
    derive: Derive | None = None,
    listed_in: tuple[Any, str] | None = None,
    shown_as: type[Subject] | None = None,
    **fields: Holds,
) -> None:
    """Declares the model's history with it."""
    via = via or (subject.key_field if subject else "pk")
    _tables.append(table := Table(model, fields, subject, via, is_long, derive, listed_in, shown_as))
    if history := getattr(model, "history", None):
        with_note = fields | {"history_change_reason": Holds.PROSE}
        _tables.append(replace(table, model=history.model, fields=with_note, is_history=True))


def exempt(model: type[Model], *fields: str, reason: str) -> None:
    """For fields that can hold nothing that anyone typed."""
    _exempt.update({(model, name): reason for name in fields})


def text_tables() -> list[Table]:
    """Subject by subject, then those that belong to none."""
    order = [*subjects().values(), None]
    return sorted(_tables, key=lambda table: order.index(table.subject))


def check_text_is_declared(**_options: Any) -> list[Error]:
    """A field with choices holds only the project's own words, and needs neither."""
    known = {(table.model, name) for table in text_tables() for name in table.fields}
    known |= {field for field, reason in _exempt.items() if reason}
    hint = "Call declare_text() or exempt() in the app's subjects.py, or a purge would miss it."
    return [
        Error("This field holds text, and is neither declared nor exempt.", hint, field, "office.E001")
        for model in apps.get_models()
        if model._meta.app_config.name in settings.PROJECT_APPS
        for field in model._meta.local_fields
        if field.get_internal_type() in _TEXT_TYPES and not field.choices and (model, field.name) not in known
    ]
