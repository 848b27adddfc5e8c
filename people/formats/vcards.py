"""People from and to vCard files."""

import re
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from office.tables import check_row_count
from office.tables.cells import tidy
from office.tables.limits import check_grid
from people.formats.drafts import GOOGLE_SEPARATOR, Draft
from people.formats.rows import PeopleFile, PersonRow
from people.formats.vcard_syntax import Property, escape, fold, read_properties

_CARD_START = re.compile(r"^[\ufeff \t]*BEGIN: ?VCARD[ \t]*\r*$", re.IGNORECASE | re.MULTILINE)
_ID, _VERSION = "X-CLASSEUR-ID", "X-CLASSEUR-VERSION"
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


def people_from_vcards(text: str, *, region: str) -> PeopleFile:
    check_row_count(len(_CARD_START.findall(text)))
    check_grid(lines=max(text.count("\n"), text.count("\r")))
    return PeopleFile([_person(card, region) for card in _cards(text)])


def people_to_vcards(people: Iterable[PersonRow]) -> bytes:
    """vCard 3, which every phone reads."""
    return b"".join(fold(line) for person in people for line in _card_lines(person))


def _cards(text: str) -> Iterator[list[Property]]:
    card: list[Property] = []
    for item in read_properties(text):
        is_edge = item.name in {"BEGIN", "END"} and item.value.strip().upper() == "VCARD"
        if is_edge and item.name == "BEGIN":
            if card:
                yield card
            card = [item]
        elif card:
            card.append(item)
            if is_edge:
                yield card
                card = []
    if card:
        yield card


def _person(card: list[Property], region: str) -> PersonRow:
    draft = Draft(card[0].line, region)
    if card[-1].name != "END":
        draft.refuse(_("This card is cut short: it has no END:VCARD line."))
    has_full_name = any(item.name == "FN" and item.value.strip() for item in card)
    for item in card:
        if not item.value.strip(" ;"):
            continue
        if item.name == "N" and not has_full_name:
            for field, part in zip(("last_name", "first_name", "middle_name"), item.parts(), strict=False):
                draft.add(field, part, label=item.name)
        elif item.name in _NOTE_LABELS:
            text = ", ".join(filter(None, item.parts())) if item.name == "ADR" else tidy(item.text)
            draft.add("extra", text.replace("\n", ", "), label=str(_NOTE_LABELS[item.name]))
        else:
            _add_field(draft, item)
    return draft.finish()


def _add_field(draft: Draft, item: Property) -> None:
    """Anything else (photos, sounds, a program's own settings) is dropped."""
    match item.name:
        case "FN" if not draft.texts["name"]:
            draft.add("name", tidy(item.text), label=item.name)
        case "EMAIL":
            draft.add("email", tidy(item.text), label=item.name)
        case "TEL":
            # After a comma or a semicolon come the keys to press once the call is answered.
            text = re.sub(r"(?:;ext=|[,;]+)(\d{1,6})#?$", r" x\1", tidy(item.text).removeprefix("tel:"))
            draft.add("phone", text, label=item.name)
        case "ORG":
            draft.add("organisation", ", ".join(filter(None, item.parts())), label=item.name)
        case "CATEGORIES":
            tags = [tag for tag in item.parts(",") if tag != "myContacts"]
            draft.add("tags", GOOGLE_SEPARATOR.join([*tags, ""]), label=item.name)
        case "NOTE":
            draft.add("notes", item.text, label=item.name)
        case name if name in {_ID, _VERSION}:
            draft.add("id" if name == _ID else "version", tidy(item.text), label=name)


def _card_lines(person: PersonRow) -> Iterator[str]:
    first, _space, last = person.name.partition(" ")
    yield "BEGIN:VCARD"
    yield "VERSION:3.0"
    yield f"FN:{escape(person.name)}"
    yield f"N:{escape(last)};{escape(first)};;;"
    yield from (f"EMAIL;TYPE=INTERNET:{escape(email)}" for email in person.emails)
    yield from (f"TEL:{phone}" for phone in person.phones)
    optional = {
        "ORG": escape(person.organisation),
        "CATEGORIES": ",".join(map(escape, person.tags)),
        "NOTE": escape(person.notes),
        _ID: escape(person.id or ""),
        _VERSION: person.version,
    }
    yield from (f"{name}:{value}" for name, value in optional.items() if value)
    yield "END:VCARD"
