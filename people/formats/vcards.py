"""People from and to vCard files.

vobject is given a card's lines one by one: `readOne` would lose a card to a damaged photo, or log its text.
"""

import io
import re
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from vobject.base import ContentLine, ParseError, backslashEscape, foldOneLine, getLogicalLines, parseLine
from vobject.icalendar import stringToTextValues

from office.tables import check_row_count
from office.tables.cells import tidy
from office.tables.limits import check_grid
from people.formats.drafts import GOOGLE_SEPARATOR, Draft
from people.formats.rows import PeopleFile, PersonRow

# Files joined end to end keep their BOMs.
_CARD_START = re.compile(r"^[\ufeff \t]*BEGIN: ?VCARD[ \t]*$", re.IGNORECASE | re.MULTILINE)
_CARD_END = re.compile(r"^END: ?VCARD[ \t]*$", re.IGNORECASE | re.MULTILINE)
_ID, _VERSION = "X-CLASSEUR-ID", "X-CLASSEUR-VERSION"
_FIELDS = {"EMAIL": "email", "ORG": "organisation", _ID: "id", _VERSION: "version"}
_NOTE_LABELS = {
    "ADR": gettext_lazy("Address"),
    "ANNIVERSARY": gettext_lazy("Anniversary"),
    "BDAY": gettext_lazy("Birthday"),
    "IMPP": gettext_lazy("Messaging"),
    "NICKNAME": gettext_lazy("Nickname"),
    "ROLE": gettext_lazy("Job title"),
    "TITLE": gettext_lazy("Job title"),
    "URL": gettext_lazy("Website"),
    "X-ABDATE": gettext_lazy("Date"),
    "X-ABRELATEDNAMES": gettext_lazy("Related person"),
    "X-SOCIALPROFILE": gettext_lazy("Social profile"),
}
# Anything else (photos, sounds, a program's own settings) is dropped.
_KEPT = ["FN", "N", "TEL", "CATEGORIES", "NOTE", *_FIELDS, *_NOTE_LABELS]
_KEPT_LINE = re.compile(rf"(?:[\w-]+\.)?({'|'.join(_KEPT)}) *[;:]", re.IGNORECASE)


def people_from_vcards(text: str, *, region: str, encoding: str = "") -> PeopleFile:
    """`encoding` serves for quoted-printable values that name no charset."""
    check_grid(lines=max(text.count("\n"), text.count("\r")))
    before, *cards = _CARD_START.split(re.sub(r"\r\r?\n|\r", "\n", text))
    check_row_count(len(cards))
    rows, line = [], 1 + before.count("\n")
    for card in cards:
        rows.append(_person(card, Draft(line, region), encoding or "utf-8"))
        line += card.count("\n")
    return PeopleFile(rows)


def people_to_vcards(people: Iterable[PersonRow]) -> bytes:
    """vCard 3, which every phone reads."""
    output = io.StringIO()
    for person in people:
        for line in _card_lines(person):
            foldOneLine(output, line)
    return output.getvalue().encode()


def _person(card: str, draft: Draft, encoding: str) -> PersonRow:
    content, *after_end = _CARD_END.split(card, maxsplit=1)
    if not after_end:
        draft.refuse(_("This card is cut short: it has no END:VCARD line."))
    properties = []
    for line, _number in getLogicalLines(io.StringIO(content)):
        if kept := _KEPT_LINE.match(line):
            try:
                properties.append(_property(line, encoding))
            except (ParseError, LookupError, ValueError):
                problem = _("“%(name)s” cannot be read on this card. It is damaged, or in another encoding.")
                draft.refuse(problem % {"name": kept[1]})
    has_full_name = any(name == "FN" and value.strip() for name, value in properties)
    for name, value in properties:
        if value.strip(" ;") and not (name == "N" and has_full_name):
            _add_property(draft, name, value)
    return draft.finish()


def _property(line: str, encoding: str) -> tuple[str, str]:
    """A line's name, and its value, still escaped."""
    name, parameters, value, _group = parseLine(line)
    # vobject knows QUOTED-PRINTABLE only in capitals, and takes the first CHARSET.
    parameters = [[word.upper() for word in parameter] for parameter in parameters]
    parsed = ContentLine(name, [*parameters, ["CHARSET", encoding]], value)
    return parsed.name, parsed.value.replace("\r\n", "\n")


def _unescaped(value: str, separator: str | None = None) -> list[str]:
    # Google also escapes colons. The space keeps vobject from misreading a backslash at the very end.
    *parts, last = stringToTextValues(f"{value} ", listSeparator=separator, charList="\\;,:Nn")
    return [*parts, last[:-1]]


def _add_property(draft: Draft, name: str, value: str) -> None:
    separator = {"N": ";", "ADR": ";", "ORG": ";", "CATEGORIES": ","}.get(name)
    written = _unescaped(value, separator)
    parts = [tidy(part) for part in written]
    text = ", ".join(filter(None, parts))
    match name:
        case "FN" if not draft.texts["name"]:
            draft.add("name", text, label=name)
        case "N":
            for field, part in zip(("last_name", "first_name", "middle_name"), parts, strict=False):
                draft.add(field, part, label=name)
        case "TEL":
            # After a comma or a semicolon come the keys to press once the call is answered.
            text = re.sub(r"(?:;ext=|[,;]+)(\d{1,6})#?$", r" x\1", text.removeprefix("tel:"))
            draft.add("phone", text, label=name)
        case "CATEGORIES":
            tags = [tag for tag in parts if tag != "myContacts"]
            draft.add("tags", GOOGLE_SEPARATOR.join([*tags, ""]), label=name)
        case "NOTE":
            draft.add("notes", written[0], label=name)
        case _ if name in _FIELDS:
            draft.add(_FIELDS[name], text, label=name)
        case _ if name in _NOTE_LABELS:
            draft.add("extra", text.replace("\n", ", "), label=str(_NOTE_LABELS[name]))


def _card_lines(person: PersonRow) -> Iterator[str]:
    first, _space, last = person.name.partition(" ")
    yield "BEGIN:VCARD"
    yield "VERSION:3.0"
    yield f"FN:{backslashEscape(person.name)}"
    yield f"N:{backslashEscape(last)};{backslashEscape(first)};;;"
    yield from (f"EMAIL;TYPE=INTERNET:{backslashEscape(email)}" for email in person.emails)
    yield from (f"TEL:{phone}" for phone in person.phones)
    optional = {
        "ORG": backslashEscape(person.organisation),
        "CATEGORIES": ",".join(map(backslashEscape, person.tags)),
        "NOTE": backslashEscape(person.notes),
        _ID: backslashEscape(person.id or ""),
        _VERSION: person.version,
    }
    yield from (f"{name}:{value}" for name, value in optional.items() if value)
    yield "END:VCARD"
