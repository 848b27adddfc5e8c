"""A record in two lines, for a phone: who, what, when, how much, and its status."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from office.text import fold
from records.formatting import (
    LABEL_LENGTH,
    TITLE_FIELDS,
    first_text,
    format_field,
    format_money,
    status_label,
)
from records.models import Record
from records.shapes.reader import Entry, Reader
from records.shapes.shape import FIELD_KEYS

NAME_FIELDS = ("name", "nom", "client", "customer")
OTHER_VALUES_SHOWN = 2


@dataclass(frozen=True)
class Brief:
    record: Record
    entry: Entry
    title: str
    detail: str
    amount: str
    status: str

    @classmethod
    def of(
        cls, record: Record, reader: Reader, *, without: Collection[str] = (), with_person: bool = True
    ) -> "Brief":
        """`without` names the fields that the page shows already."""
        entry, shape = reader.read(record.data), reader.shape
        read = {name for key in FIELD_KEYS for name in shape.fields_for(key)}
        if entry.day is None:
            read -= set(shape.fields_for("date"))
        if entry.time is None:
            read -= set(shape.fields_for("time"))
        if entry.amount is None:
            read -= {*shape.fields_for("amount"), *shape.fields_for("minus")}
        status = reader.written_status(record.data)
        read |= {name for name in shape.overrides if record.data.get(name) == status}
        rest = {name: value for name, value in record.data.items() if name not in {*read, *without}}
        who = (str(record.person or "") or first_text(rest, NAME_FIELDS)) if with_person else ""
        others = sorted(rest, key=lambda name: (fold(name) in NAME_FIELDS, fold(name) not in TITLE_FIELDS))
        texts = [who, *(format_field(record.data, name, reader) for name in others)]
        title, *details = list(dict.fromkeys(filter(None, map(_short, texts)))) or [record.key or _("Record")]
        amount = "" if entry.amount is None else format_money(entry.amount, entry.currency)
        detail = " · ".join(details[:OTHER_VALUES_SHOWN])
        return cls(record, entry, title, detail, amount, status_label(status))

    @property
    def tone(self) -> str:
        return "error" if self.entry.is_cancelled else "warning" if self.entry.is_unpaid else ""


def _short(text: str) -> str:
    return Truncator(" ".join(text.split())).chars(LABEL_LENGTH)
