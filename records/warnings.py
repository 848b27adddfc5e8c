"""What is worth saying about a record that was stored all the same."""

from django.utils.translation import gettext as _

from office.refusals import warning
from office.screening import holds_contacts
from records.content import as_lines
from records.models import Record
from records.places.checks import slot_warnings


def warnings_for(record: Record, note: str = "") -> list[dict[str, str]]:
    """What to tell whoever has just written this record, with this note."""
    warnings = []
    if holds_contacts(as_lines(record.data), record.key, note):
        message = _(
            "This record holds contact details. They are better kept in the people list, "
            "with the record linked to the person."
        )
        warnings.append(warning("contact_found", message))
    if record.module.is_nearly_full:
        message = _(
            "This module is nearly full: %(count)d records out of %(limit)d. "
            "The owner can make room by archiving old records."
        )
        figures = {"count": record.module.count, "limit": record.module.capacity}
        warnings.append(warning("module_nearly_full", message % figures))
    return warnings + slot_warnings(record)
