"""A password that follows its user's name: "odile / Heron42", "sign in with odile and Heron42"."""

import re
from collections.abc import Iterator

from office.guard import values
from office.guard.findings import Hit
from office.guard.labels import Label
from office.guard.mentions import ends_clause
from office.guard.text import Text

_PASSWORD = r"""[`"]?(?P<password>[^\s|`"<]{5,79}[^\s|`"<.,;)])"""
_AFTER_A_SLASH = re.compile(rf"(?P<user>[^\n/]{{2,100}}+)(?<= )/ {_PASSWORD}")
_IN_A_SENTENCE = re.compile(
    rf"(?: [^\s.,]{{1,20}}){{0,4}}? (?:with|using|as|avec) \S{{3,60}} (?:and|et) {_PASSWORD}"
)
_AFTER_A_SIGN = re.compile(
    rf"""(?: [ ](?:for|pour|d[eu]|[A-Z]|\w+-)[^\n:=.]{{0,40}}? )? (?:[ ]?[:=]|[ ]is|[ ]est) [ ]
    (?: [\w.@-]{{3,60}}+ (?: (?P<pair> [:/] | [ ]-[ ] ) | ,[ ] ) )? {_PASSWORD}""",
    re.VERBOSE,
)
_LIST_ITEM = re.compile(rf"[^\n/]{{0,80}}+\n\s{{0,9}}+[^\n:/]{{1,40}}+: \S{{3,60}} / {_PASSWORD}")
_LONGEST_LIST = 30
_ONE_NAME = re.compile(r"(?:[:=|] ?|(?:^| -| is| est|c'est) )(?:\S+|le \w+|\w+ \d+) $")
_SLASH = re.compile(rf"/ ?(?=[^\s/]{{0,40}}\d){_PASSWORD}")
_STOCK_ACCOUNT = re.compile(r"(?:^|[ (])(?:admin(?:istrat(?:or|eur))?|root) ?$")
_ACCOUNT_NAME = re.compile(r"(?:^|[ (])[a-z]\w+[._@][\w.@-]+ $")


def find_passwords_of_login(text: Text, label: Label) -> Iterator[Hit]:
    if (pair := _AFTER_A_SLASH.match(text.plain, label.end)) and _is_login(label, pair):
        yield _hit(pair)
    pair = _IN_A_SENTENCE.match(text.plain, label.end)
    if pair and values.is_made_up(pair["password"]) and ends_clause(text, pair.end()):
        yield _hit(pair)
    # A user's name may hold figures too, but no such sign.
    pair = _AFTER_A_SIGN.match(text.plain, label.end)
    if pair and (pair["pair"] or label.family == "login") and values.is_surely_password(pair["password"]):
        yield _hit(pair)
    if label.family == "login":
        yield from _in_list(text, label.end)


def _is_login(label: Label, pair: re.Match[str]) -> bool:
    """An account also has a plan and a number, and an access may be the way to a place."""
    is_announced = label.family == "login" or (label.family == "access" and re.search("[:=|]", pair["user"]))
    is_pair = (is_announced and _ONE_NAME.search(pair["user"])) or values.has_sign(pair["password"])
    return is_pair and values.looks_like_password(pair["password"])


def _in_list(text: Text, position: int) -> Iterator[Hit]:
    for _ in range(_LONGEST_LIST):
        if not (pair := _LIST_ITEM.match(text.plain, position)):
            return
        position = pair.end()
        if values.is_made_up(pair["password"]):
            yield _hit(pair)


def find_bare_logins(text: Text) -> Iterator[Hit]:
    """With no label, the name must be an account's, and the password plainly one."""
    for pair in _SLASH.finditer(text.plain):
        before, password = text.before(pair.start(), 60), pair["password"]
        # With no space before the slash, it may be a folder: admin/Invoices25.
        if _STOCK_ACCOUNT.search(before) and before.endswith(" "):
            is_login = values.looks_like_password(password) and bool(re.search(r"\d\d", password))
        else:
            is_account = bool(_STOCK_ACCOUNT.search(before) or _ACCOUNT_NAME.search(before))
            is_login = is_account and values.is_surely_password(password)
        if is_login and ends_clause(text, pair.end()):
            yield _hit(pair)


def _hit(pair: re.Match[str]) -> Hit:
    return Hit(pair.start("password"), "password", pair["password"])
