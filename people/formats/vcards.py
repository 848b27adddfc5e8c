"""People from and to vCard files.

vobject is given a card's lines one by one: `readOne` would lose a card to a damaged photo, or log its text.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from vobject.base import ContentLine, ParseError, backslashEscape, foldOneLine, getLogicalLines, parseLine
from vobject.icalendar import stringToTextValues

from office.tables import check_row_count
from office.tables.cells import tidy
from office.tables.limits import check_grid
from people.formats.drafts import GOOGLE_SEPARATOR, Draft
from people.formats.mapping import FIELD_LABELS
from people.formats.rows import PeopleFile, PersonRow

# Files joined end to end keep their BOMs.
_CARD_START = re.compile(r"^[\ufeff \t]*BEGIN: ?VCARD[ \t]*$", re.IGNORECASE | re.MULTILINE)
_CARD_END = re.compile(r"^END: ?VCARD[ \t]*$", re.IGNORECASE | re.MULTILINE)
_ID, _VERSION = "X-CLASSEUR-ID", "X-CLASSEUR-VERSION"
_FIELDS = {"ORG": "organisation", _ID: "id", _VERSION: "version"}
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
_KEPT = ["FN", "N", "TEL", "EMAIL", "CATEGORIES", "NOTE", "UID", "KIND", "MEMBER", *_FIELDS, *_NOTE_LABELS]
# Apple's vCard 3 has the groups of vCard 4 under a prefix.
_APPLE = "X-ADDRESSBOOKSERVER-"
_KEPT_LINE = re.compile(rf"(?:[\w-]+\.)?(?:{_APPLE})?({'|'.join(_KEPT)}) *[;:]", re.IGNORECASE)
_PREFERENCE = re.compile(r"\bPREF\b(?: ([0-9]{1,3})\b)?")
_NOT_PREFERRED = 101


class Property(NamedTuple):
    name: str
    value: str  # still escaped
    rank: int  # the lowest is the one to use first


def people_from_vcards(text: str, *, region: str, encoding: str = "") -> PeopleFile:
    """`encoding` serves for quoted-printable values that name no charset."""
    check_grid(lines=max(text.count("\n"), text.count("\r")))
    before, *cards = _CARD_START.split(re.sub(r"\r\r?\n|\r", "\n", text))
    check_row_count(len(cards))
    rows: list[PersonRow] = []
    file, line = PeopleFile(rows, has_cards=True), 1 + before.count("\n")
    by_uid: dict[str, PersonRow] = {}
    members: defaultdict[str, list[str]] = defaultdict(list)
    for card in cards:
        draft = Draft(line, region)
        properties = _properties(card, draft, encoding or "utf-8")
        row = _person(properties, draft)
        if _identifiers(properties, "KIND") == ["group"]:
            members[row.name] += _identifiers(properties, "MEMBER")
        else:
            rows.append(row)
            by_uid |= dict.fromkeys(_identifiers(properties, "UID"), row)
        line += card.count("\n")
    for group, uids in members.items():
        for uid in uids:
            if group and uid in by_uid and group not in by_uid[uid].tags:
                by_uid[uid].tags.append(group)
    if members:
        message = _("Groups are not people (%(count)d in this file). Their members get their name as a tag.")
        file.notices.append(message % {"count": len(members)})
    return file


def people_to_vcards(people: Iterable[PersonRow]) -> bytes:
    """vCard 3, which every phone reads."""
    output = io.StringIO()
    for person in people:
        for line in _card_lines(person):
            foldOneLine(output, line)
    return output.getvalue().encode()


def _properties(card: str, draft: Draft, encoding: str) -> list[Property]:
    content, *after_end = _CARD_END.split(card, maxsplit=1)
    if not after_end:
        draft.refuse(_("This card is cut short: it has no END:VCARD line."))
    properties = []
    for line, _number in getLogicalLines(io.StringIO(content)):
        if kept := _KEPT_LINE.match(line):
            try:
                properties.append(_property(kept[1].upper(), line, encoding))
            except (LookupError, ValueError):
                problem = _("“%(name)s” cannot be read on this card. It is damaged, or in another encoding.")
                if kept[1].upper() in ("FN", "N"):
                    draft.refuse(problem % {"name": kept[1]})
                else:
                    draft.add("extra", " ".join(line.partition(":")[2].split()), label=kept[1])
                    draft.row.remarks.append(problem % {"name": kept[1]})
    return properties


def _person(properties: list[Property], draft: Draft) -> PersonRow:
    has_full_name = any(each.name == "FN" and each.value.strip() for each in properties)
    for name, value, _rank in sorted(properties, key=lambda each: each.rank):
        if value.strip(" ;") and not (name == "N" and has_full_name):
            _add_property(draft, name, value)
    return draft.finish()


def _identifiers(properties: list[Property], name: str) -> list[str]:
    values = (each.value for each in properties if each.name == name)
    return [value.strip().lower().removeprefix("urn:uuid:") for value in values]


def _property(name: str, line: str, encoding: str) -> Property:
    try:
        _name, parameters, value, _group = parseLine(line)
    except ParseError:  # phones put their owners' own labels among the parameters, unquoted
        head, _colon, value = line.partition(":")
        parameters = [parameter.split("=", 1) for parameter in head.split(";")[1:]]
    # vobject knows QUOTED-PRINTABLE only in capitals, and takes the first CHARSET.
    parameters = [[word.upper() for word in parameter] for parameter in parameters]
    parsed = ContentLine(name, [*parameters, ["CHARSET", encoding]], value)
    rank = _rank(";".join(map(" ".join, parameters))) if name in ("TEL", "EMAIL") else _NOT_PREFERRED
    return Property(name, parsed.value.replace("\r\n", "\n"), rank)


def _rank(parameters: str) -> int:
    """PREF is a flag up to vCard 3, and a number from 1 to 100 in vCard 4."""
    if re.search(r"\b(?:FAX|PAGER)\b", parameters) and not re.search(r"\b(?:VOICE|CELL)\b", parameters):
        return _NOT_PREFERRED + 1
    preference = _PREFERENCE.search(parameters)
    return int(preference[1] or 1) if preference else _NOT_PREFERRED


def _as_dialled(text: str) -> str:
    """A number, or a tel: address with its parameters, as someone would type it."""
    if text.lower().startswith("tel:"):
        number, *rest = unquote(text[4:]).split(";")
        parameters = dict(each.lower().partition("=")[::2] for each in rest)
        context = parameters.get("phone-context", "")
        text = context + number if context.startswith("+") and not number.startswith("+") else number
        return f"{text} x{parameters['ext']}" if "ext" in parameters else text
    # After a comma or a semicolon come the keys to press once the call is answered.
    return re.sub(r"(?:;ext=|[,;]+)(\d{1,6})#?$", r" x\1", text)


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
            draft.add("phone", _as_dialled(text), label=str(FIELD_LABELS["phone"]))
        case "EMAIL":
            draft.add("email", text, label=str(FIELD_LABELS["email"]))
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
