"""Secrets that only their label gives away: passwords, codes, and keys of no known form."""

import re
from collections.abc import Callable, Iterator

from office.guard import values
from office.guard.codes import is_of_a_padlock
from office.guard.findings import Hit
from office.guard.labels import Label, find_labels
from office.guard.logins import find_passwords_of_login
from office.guard.mentions import Mention, Tie, find_mentions, is_expression
from office.guard.text import Text
from office.guard.wifi import is_wifi_key

_RECOVERY_CODE = re.compile(
    r"""[\s:=|\[,"'`]
    (?P<code> \d{4,5}(?:[ ]\d{4,5}){1,5} | [A-Z0-9]{4,6}(?:[ ][A-Z0-9]{4,6}){1,7}\b
        | [A-Za-z0-9]{4,8}(?:-[A-Za-z0-9]{3,8}){1,7} | [A-Za-z0-9]{8,40} ) (?![\w/@-])""",
    re.VERBOSE,
)
_BEFORE_A_CODE = re.compile(r"""(?:^|[:=|\[,\d]|codes?|secours|\b(?:is|are|est|sont))[\s"'`*.)-]*$""")
_PRINTED_CODE = re.compile(r"(?!20\d\d-20\d\d$)[\d -]+|[A-Za-z]{4}(?:-[A-Za-z]{4}){2,}")
_WORD_LIST = re.compile(
    r'[^\n:=]{0,40}(?:[:=]|\bis|\best)\s{1,3}(?P<words>[^\W\d_]+(?:[ ][^\W\d_]+){3,23})[.]?(?:"|$)',
    re.MULTILINE,
)
_APP_PASSWORD = re.compile(r"[a-z]{4}(?: [a-z]{4}){3}")


def find_labelled_secrets(text: Text) -> Iterator[Hit]:
    for label in find_labels(text):
        if label.family in ("login", "access", "account"):
            yield from find_passwords_of_login(text, label)
        elif label.family.startswith("wifi"):
            yield from _wifi_keys(text, label)
        elif label.family == "recovery_code":
            yield from _recovery_codes(text, label)
        else:
            yield from _values(text, label)
        if label.family in ("password", "wifi_password", "passphrase", "recovery_code"):
            yield from _word_list(text, label)


def _values(text: Text, label: Label) -> Iterator[Hit]:
    kind, is_secret = _JUDGES[label.family]
    if label.family == "code" and is_of_a_padlock(text, label.start, label.end):
        is_secret = _is_combination
    for mention in find_mentions(text, label):
        if is_secret(mention) and not is_expression(text, mention):
            yield Hit(mention.start, kind, mention.value)


def _wifi_keys(text: Text, label: Label) -> Iterator[Hit]:
    """The plainer the label, the plainer the key may be."""
    is_secret = {"wifi_password": _is_wifi_password, "wifi_code": _is_short_password}.get(label.family)
    for mention in find_mentions(text, label):
        is_key = is_wifi_key(text, mention) or (is_secret and is_secret(mention))
        if is_key and not is_expression(text, mention):
            yield Hit(mention.start, "password", mention.value)


def _is_wifi_password(mention: Mention) -> bool:
    """A word alone under the label is as good as stated."""
    return _is_password(mention._replace(tie=Tie.STATED) if mention.tie == Tie.ANNOUNCED else mention)


def _is_password(mention: Mention) -> bool:
    value, tie = mention.value, mention.tie
    if tie == Tie.NEAR:
        return values.is_surely_password(value) or (mention.alone and values.is_word_and_figures(value))
    if values.looks_like_password(value):
        return True
    if value.isdigit():
        return len(value) >= (4 if tie >= Tie.STATED else 6)
    # Programs assign their messages to "password" too, and those end in no number.
    if mention.quoted and " " in value and (tie == Tie.STATED or value[-3:].isdigit()):
        return not values.tells_of_a_password(value)
    if values.looks_like_passphrase(value):
        return (mention.quoted and value.islower()) if " " in value else tie >= Tie.ANNOUNCED
    if tie == Tie.STATED:
        is_set_apart = mention.quoted or (mention.alone and len(value) >= 8 and value.islower())
    else:
        is_set_apart = tie == Tie.ASSIGNED and (mention.quoted or mention.alone)
    return is_set_apart and values.could_be_password(value)


def _is_short_password(mention: Mention) -> bool:
    """Stricter, because "pass" and "passe" are everyday words too."""
    if mention.tie == Tie.ASSIGNED:
        return values.looks_like_password(mention.value)
    is_set_apart = mention.alone or (mention.last and values.has_sign(mention.value))
    is_password = values.is_made_up(mention.value) or values.looks_like_key(mention.value)
    return mention.tie > Tie.NEAR and is_set_apart and is_password


def _is_pin(mention: Mention) -> bool:
    if not values.looks_like_pin(mention.value):
        is_set_apart = mention.tie >= Tie.ANNOUNCED and (mention.alone or mention.quoted)
        return is_set_apart and values.looks_like_password(mention.value)
    if values.is_year(mention.value):
        return mention.tie >= Tie.ANNOUNCED or (mention.tie == Tie.ADJACENT and mention.alone)
    return mention.tie > Tie.NEAR or mention.alone


def _is_combination(mention: Mention) -> bool:
    """A padlock may have only three wheels."""
    is_given = mention.tie >= Tie.STATED and mention.last
    return _is_pin(mention) or (is_given and bool(re.fullmatch(r"\d{3}", mention.value)))


def _is_code_of_lock(mention: Mention) -> bool:
    """Stricter, because an alarm also has a price and a model."""
    is_set_apart = mention.tie == Tie.TYPED or (mention.tie >= Tie.ANNOUNCED and mention.alone)
    return is_set_apart and values.looks_like_pin(mention.value) and not values.is_year(mention.value)


def _is_card_code(mention: Mention) -> bool:
    return mention.tie > Tie.NEAR and bool(re.fullmatch(r"\d{3,8}", mention.value))


def _is_key(mention: Mention) -> bool:
    if mention.tie == Tie.ASSIGNED and mention.quoted and values.is_word_and_figures(mention.value):
        return True
    shortest = {Tie.ASSIGNED: 12, Tie.NEAR: 30}.get(mention.tie, 16)
    return len(mention.value) >= shortest and values.looks_like_key(mention.value)


def _is_long_key(mention: Mention) -> bool:
    return mention.tie > Tie.NEAR and len(mention.value) >= 20 and values.looks_like_key(mention.value)


_JUDGES: dict[str, tuple[str, Callable[[Mention], bool]]] = {
    "password": ("password", _is_password),
    "passphrase": ("password", _is_password),
    "short_password": ("password", _is_short_password),
    "pin": ("pin", _is_pin),
    "code": ("pin", _is_pin),
    "lock": ("pin", _is_code_of_lock),
    "card_code": ("pin", _is_card_code),
    "api_key": ("api_key", _is_key),
    "basic": ("api_key", _is_key),
    "key": ("api_key", _is_long_key),
}


def _word_list(text: Text, label: Label) -> Iterator[Hit]:
    phrase = _WORD_LIST.match(text.plain, label.end, label.end + 400)
    if not phrase or not values.looks_like_passphrase(phrase["words"]):
        return
    if not label.family.endswith("password") or _APP_PASSWORD.fullmatch(phrase["words"]):
        kind = "recovery_code" if label.family == "recovery_code" else "password"
        yield Hit(phrase.start("words"), kind, phrase["words"])


def _recovery_codes(text: Text, label: Label) -> Iterator[Hit]:
    reach = label.end + 80
    for match in _RECOVERY_CODE.finditer(text.plain, label.end, label.end + 600):
        if match.start() > reach:
            return
        code = match["code"]
        joined = re.sub("[ -]", "", code)
        is_introduced = _BEFORE_A_CODE.search(text.before(match.start("code"), 20))
        is_code = _PRINTED_CODE.fullmatch(code) or values.looks_like_password(joined)
        if is_introduced and is_code and not values.is_placeholder(code):
            reach = match.end() + 10
            yield Hit(match.start("code"), "recovery_code", code)
