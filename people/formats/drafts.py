"""Gather the cells of a row, or the properties of a card, into one checked person."""

import re
from collections import defaultdict
from collections.abc import Iterator

import phonenumbers
from django.utils.translation import gettext as _

from office.phones import parse_phone
from office.tables.cells import plain_words
from office.tables.columns import shortened_problem
from office.tables.numbers import SHORTENED
from people.addresses import normalise_email, split_name
from people.formats.rows import PersonRow

GOOGLE_SEPARATOR = ":::"
_GOOGLE_GROUPS_OF_ALL = {"* myContacts", "* My Contacts"}
_NAME_PARTS = ("first_name", "middle_name", "last_name")
_NOTHING = {"", "-", "--", "–", "—", "/", "?", "n/a", "na", "n.a.", "nc", "none", "null", "aucun", "néant"}
_ADDRESS = re.compile(r"[^<>@;|\n]*+<[^<>]*+>|[^\s,;|]++")
_BETWEEN_PHONES = re.compile(r"[;,|\n]|:::|\s(?:ou|or|et|and)\s|(?<=\d)\s(?=\+)")
_PHONE_COMMENT = re.compile(r"^[^\W\d_][^\d+(]*+|\([^\d()]*+\)$|(?<=\s)[^\W\d_]\D*+$")
_SPREADSHEET_NUMBER = re.compile(r"([1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:[.,]0{1,2})?")
_QUOTED_TAGS = re.compile(r'"[^"]*+"(?:, ?"[^"]*+")*+')
_MAX_CONTACT_CELL = 5000


def split_addresses(text: str) -> list[str]:
    """The addresses of "a@example.com; Ann Lee <b@example.com>", each with its name if it has one."""
    if len(text) > _MAX_CONTACT_CELL:
        return [text]
    pieces = _ADDRESS.findall(text.replace(GOOGLE_SEPARATOR, ";"))
    return [piece.strip(", ") for piece in pieces if piece not in {"/", "-", "ou", "or", "et", "and"}]


def split_tags(text: str) -> list[str]:
    pieces = text.split(GOOGLE_SEPARATOR) if GOOGLE_SEPARATOR in text else re.split(r"[,;\n]", text)
    if _QUOTED_TAGS.fullmatch(text):  # as Mailchimp writes them
        pieces = text.split('"')[1::2]
    return [piece.strip() for piece in pieces if piece.strip()]


class Draft:
    """Takes texts with `add`, then gives the row with `finish`."""

    def __init__(self, line: int, region: str) -> None:
        self.row = PersonRow(line=line)
        self.region = region
        self.texts: defaultdict[str, list[str]] = defaultdict(list)
        # A problem only if it leaves no way to reach the person.
        self.lost_contact = ""

    def add(self, field: str, text: str, *, label: str) -> None:
        """`field` is a key of FIELD_LABELS, and `label` what the file calls it."""
        match field:
            case "email":
                self._add_emails(text, label)
            case "phone":
                self._add_phones(text, label)
            case "tags":
                self.row.tags += [tag for tag in split_tags(text) if tag not in _GOOGLE_GROUPS_OF_ALL]
            case "version" if re.fullmatch(r"[0-9]{1,9}", text):
                self.row.version = int(text)
            case "version":
                self.refuse(_("“%(column)s” must be a whole number, as it was exported.") % {"column": label})
            case "extra":
                self.texts["extra"].append(f"{label}: {text}")
            case _:
                self.texts[field].append(text)

    def refuse(self, problem: str) -> None:
        self.row.problem = self.row.problem or problem

    def finish(self) -> PersonRow:
        row, texts = self.row, self.texts
        row.id = texts["id"][0] if texts["id"] else None
        row.organisation = ", ".join(dict.fromkeys(texts["organisation"]))
        row.emails, row.phones, row.tags = (
            list(dict.fromkeys(v)) for v in (row.emails, row.phones, row.tags)
        )
        row.name = self._name()
        row.notes = "\n".join([*texts["notes"], *dict.fromkeys(texts["extra"])])
        if self.lost_contact and not (row.emails or row.phones):
            self.refuse(self.lost_contact)
        if not (row.name or row.emails or row.phones):
            row.name = row.organisation
            if not row.name:
                self.refuse(_("There is no name, e-mail address or phone number."))
        return row

    def _name(self) -> str:
        """First and last name where both are known. A full name that says more goes to the notes."""
        full = " ".join(dict.fromkeys(self.texts["name"]))
        first, middle, last = (" ".join(self.texts[part]) for part in _NAME_PARTS)
        name = f"{first} {middle} {last}".strip()
        if not (full and name):
            name = full or name or " ".join(self.texts["address_name"][:1])
        elif full.split() != name.split():
            full_words, words = set(plain_words(full).split()), set(plain_words(name).split())
            if not (first and last):  # "Name" beside "Surname" is the other half
                name = full if words <= full_words else f"{first} {middle} {full} {last}"
            elif not full_words <= words:
                self.add("extra", full, label=_("Full name"))
        return " ".join(name.split())

    def _add_emails(self, text: str, label: str) -> None:
        if text.lower() in _NOTHING:
            return
        pieces = split_addresses(text)
        emails = list(map(normalise_email, pieces))
        for index, (piece, email) in enumerate(zip(pieces, emails, strict=True)):
            # In "bob lee@example.com", the address is not Lee's.
            if email and not (index and f"{pieces[index - 1]} {piece}" in text and not emails[index - 1]):
                self.row.emails.append(email)
                if name := split_name(piece)[0]:
                    self.texts["address_name"].append(name)
        if None in emails:
            self.lost_contact = _("The e-mail address in “%(column)s” is not valid.") % {"column": label}
            self._keep_odd(text, label)

    def _add_phones(self, text: str, label: str) -> None:
        if text.lower() in _NOTHING:
            return
        if SHORTENED.fullmatch(text):
            self.lost_contact = shortened_problem(label)
            self._keep_odd(text, label)
            return
        phones = [None] if len(text) > _MAX_CONTACT_CELL else list(_read_phones(text, self.region))
        if not phones or None in phones:
            self._keep_odd(text, label)
        elif re.search(r"[^\W\d_]|#", text):  # an extension or a remark, which E.164 cannot hold
            self.add("extra", text, label=label)
        self.row.phones += filter(None, phones)

    def _keep_odd(self, text: str, label: str) -> None:
        self.row.odd_values.append(text)
        self.add("extra", text, label=label)


def _read_phones(text: str, region: str) -> Iterator[str | None]:
    """Each number of a cell; None for what is no number."""
    if number := _SPREADSHEET_NUMBER.fullmatch(text):
        yield _from_bare_digits(number[1].replace(",", ""), region)
        return
    for piece in filter(None, map(str.strip, _BETWEEN_PHONES.split(text))):
        phone = parse_phone(piece, region) or parse_phone(_PHONE_COMMENT.sub("", piece), region)
        if phone:
            yield phone
        else:  # a slash or a dash also sits inside numbers, so it parts two only as a last resort
            yield from (parse_phone(part, region) for part in re.split(r"/| - ", piece))


def _from_bare_digits(digits: str, region: str) -> str | None:
    """A spreadsheet that took a phone for a number dropped its leading 0, or its +."""
    phone = parse_phone(digits, region)
    if phone and _is_in_service(phone):
        return phone
    spellings = [f"0{digits}", f"+{digits}"] if len(digits) > 10 else [f"0{digits}"]
    others = (parse_phone(spelling, region) for spelling in spellings)
    return next((other for other in others if other and _is_in_service(other)), phone)


def _is_in_service(phone: str) -> bool:
    return phonenumbers.is_valid_number(phonenumbers.parse(phone))
