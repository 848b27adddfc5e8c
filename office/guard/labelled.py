"""Secrets that only their label gives away: passwords, codes, and keys of no known form."""

import re
from collections.abc import Callable, Iterator

from office.guard import values
from office.guard.findings import Hit
from office.guard.labels import Label, find_labels
from office.guard.mentions import Mention, Tie, find_mentions
from office.guard.text import Text

_YEAR = re.compile(r"(?:19|20)\d\d")
_PAIR = re.compile(r"[^\n:=|]{0,40}[:=|][ ]*[^\s/]{2,60}[ ]/[ ](?P<password>[^\s|]{6,80})")
_RECOVERY_CODE = re.compile(
    r"""(?:[:=|\[,]|\n|\b(?:is|are|est|sont)\b) [\s"'`*\[-]{0,12} (?:\d\d?[.)][ ])? `?
    (?P<code> \d{4,5}(?:[ ]\d{4,5}){1,5} | [A-Z0-9]{4,6}(?:[ ][A-Z0-9]{4,6}){1,7}\b
        | [A-Za-z0-9]{4,8}(?:-[A-Za-z0-9]{3,8}){1,7} | [A-Za-z0-9]{6,40} ) (?![\w/@-])""",
    re.VERBOSE,
)
_WORD_LIST = re.compile(
    r"""[^\n:=]{0,40}(?:[:=]|\bis|\best)\s{1,3}(?P<words>[^\W\d_]+(?:[ ][^\W\d_]+){3,23})[.]?$""", re.M
)


def find_labelled_secrets(text: Text) -> Iterator[Hit]:
    for label in find_labels(text):
        if label.family == "login":
            yield from _password_beside_login(text, label)
            continue
        if label.family in ("recovery_code", "passphrase"):
            yield from _word_list(text, label)
        if label.family == "recovery_code":
            yield from _recovery_codes(text, label)
            continue
        kind, is_secret = _JUDGES[label.family]
        if label.family == "key" and _is_name_of_a_field(text, label):
            continue
        for mention in find_mentions(text, label):
            if is_secret(mention):
                yield Hit(mention.start, kind, mention.value)


def _is_password(mention: Mention) -> bool:
    value, tie = mention.value, mention.tie
    if tie == Tie.NEAR:
        return mention.alone and _is_word_and_figures(value)
    if values.looks_like_password(value):
        return True
    if value.isdigit():
        return _is_pin(mention) and tie >= Tie.STATED
    if tie == Tie.ADJACENT:
        return False
    if values.looks_like_passphrase(value):
        return (
            mention.quoted and value.islower()
            if " " in value
            else value.count("-") > 2 or tie == Tie.ASSIGNED
        )
    is_set_apart = mention.quoted or (mention.alone and tie == Tie.ASSIGNED)
    return is_set_apart and values.could_be_password(value)


def _is_word_and_figures(value: str) -> bool:
    return bool(re.match(r"[A-Z][a-zà-ÿ]{3}.*\d\d", value)) and values.looks_like_password(value)


def _is_short_password(mention: Mention) -> bool:
    """ "Pass" and "passe" are everyday words too."""
    is_tied = mention.tie == Tie.ASSIGNED or (mention.tie > Tie.NEAR and _is_word_and_figures(mention.value))
    return is_tied and values.looks_like_password(mention.value)


def _is_pin(mention: Mention) -> bool:
    if not values.looks_like_pin(mention.value):
        return mention.tie >= Tie.STATED and values.looks_like_password(mention.value)
    if _YEAR.fullmatch(mention.value):
        return mention.tie >= Tie.STATED
    return mention.tie > Tie.NEAR or mention.alone


def _is_card_code(mention: Mention) -> bool:
    return mention.tie > Tie.NEAR and bool(re.fullmatch(r"\d{3,4}", mention.value))


def _is_key(mention: Mention) -> bool:
    shortest = {Tie.ASSIGNED: 12, Tie.STATED: 16, Tie.ADJACENT: 16, Tie.NEAR: 30}[mention.tie]
    return len(mention.value) >= shortest and values.looks_like_key(mention.value)


def _is_long_key(mention: Mention) -> bool:
    return mention.tie > Tie.NEAR and len(mention.value) >= 20 and values.looks_like_key(mention.value)


_JUDGES: dict[str, tuple[str, Callable[[Mention], bool]]] = {
    "password": ("password", _is_password),
    "passphrase": ("password", _is_password),
    "short_password": ("password", _is_short_password),
    "pin": ("pin", _is_pin),
    "code": ("pin", _is_pin),
    "card_code": ("pin", _is_card_code),
    "api_key": ("api_key", _is_key),
    "basic": ("api_key", _is_key),
    "key": ("api_key", _is_long_key),
}


def _is_name_of_a_field(text: Text, label: Label) -> bool:
    """In data and code, a bare "key" identifies a row."""
    is_bare = not re.search(r"[\w?&][ _-]?$|(?<!data)-$", text.before(label.start, 6).removesuffix("data-"))
    return is_bare and text.folded.startswith(('key"', "key'", "key:", "key=", "key |", 'cle"'), label.start)


def _password_beside_login(text: Text, label: Label) -> Iterator[Hit]:
    """Login: odile / Heron42"""
    if (pair := _PAIR.match(text.plain, label.end)) and values.looks_like_password(
        password := pair["password"].rstrip(".,;)")
    ):
        yield Hit(pair.start("password"), "password", password)


def _word_list(text: Text, label: Label) -> Iterator[Hit]:
    if (phrase := _WORD_LIST.match(text.plain, label.end, label.end + 400)) and values.looks_like_passphrase(
        phrase["words"]
    ):
        kind = "password" if label.family == "passphrase" else "recovery_code"
        yield Hit(phrase.start("words"), kind, phrase["words"])


def _recovery_codes(text: Text, label: Label) -> Iterator[Hit]:
    reach = label.end + 80
    for match in _RECOVERY_CODE.finditer(text.plain, label.end, label.end + 600):
        if match.start() > reach:
            return
        code = match["code"]
        joined = re.sub("[ -]", "", code)
        is_figures = joined.isdigit() and not re.fullmatch(r"20\d\d-20\d\d", code)
        if len(joined) >= 8 and (is_figures or values.looks_like_password(joined)):
            reach = match.end() + 10
            yield Hit(match.start("code"), "recovery_code", code)
