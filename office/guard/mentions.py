"""Finds what could be the value of a label: in its sentence, on the next line, or down its column."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from office.guard.codes import LOCK
from office.guard.labels import ABOUT, WIFI, Label
from office.guard.links import LINK
from office.guard.replies import find_replies
from office.guard.text import Text
from office.guard.values import is_surely_password

_REACH = 90  # how far from its label a value may start
_LONGEST_VALUE = 300


class Tie(IntEnum):
    """How firmly the wording ties a value to its label. The weaker the tie, the odder the value must be."""

    NEAR = 1  # the password for the till, Heron42
    ADJACENT = 2  # password Heron42
    ANNOUNCED = 3  # password since Monday: Heron42
    TYPED = 4  # at the password prompt, type Heron42
    STATED = 5  # the password for the till is Heron42
    ASSIGNED = 6  # password: Heron42


class Mention(NamedTuple):
    start: int
    value: str
    tie: Tie
    quoted: bool = False
    alone: bool = False  # nothing follows in its line, cell or sentence
    last: bool = False  # nothing follows in its clause


_TOKEN = re.compile(
    r"""[ \t]*+(?:
        \[ (?P<taken_for_an_address>[^\s\]]{1,80}) \]\(mailto:[^\s)]{1,80}\)
      | (?P<link>"""
    + LINK
    + r""")
      | (?P<sign> -> | [:=|>]+ | -(?=[ ]) )
      | " (?P<double>[^"\n]{1,200}) " | ' (?P<single>[^'\n]{1,200}) '(?!\w)
      | ` (?P<ticks>[^`\n]{1,200}) ` | «[ ]?(?P<french>[^»\n]{1,200}?)[ ]?»
      | (?P<groups> [\dA-F]{4}(?:[ ][\dA-F]{4}){3,15}(?:[ ][\dA-F]{2})? (?![\w:/]) )
      | (?P<digits> \d{1,4}(?:[ ]\d{1,4}){1,5} (?![\w:/]) )
      | (?P<word> [^\s|"`«»<:=]+ (?: (?<=\w):(?=\d\d)\w+ | =+(?![\w"']) )* | <[^\s<>]{1,40}> )
      | (?P<other> [^\n] )
    )""",
    re.VERBOSE,
)
_QUOTED = frozenset({"double", "single", "ticks", "french"})
_REST_OF_NAME = re.compile(
    r"""(?P<name>[\w-]{0,40}) (?:
        [\w -]{0,30}",\s{0,20}"(?:value|valeur)"                    # "name": "password", "value": "Heron42"
      | (?<=[A-Z])["'],                                             # define('DB_PASSWORD', 'Heron42')
      | ["'`]\]?(?=[ ]?[:=,|]|[ ](?:value|content)=|>) | \(s\) | 's(?=[ ])
    )?""",
    re.VERBOSE,
)
_VERB = re.compile("is|are|was|be|becomes|remains|it's|est|sont|c'?est|sera|etait|reste|devient|devenu")
_INSTRUCTION = re.compile("voici|use|type|enter|takes|tape[rz]?|compose[rz]?|faire|faites|saisir|saisissez")
_OPENS_WITH = re.compile(r"(?:open|unlock|disarm|ouvr|desactiv|deverrouill|desarm)\w* (?:with|avec)$")
_FILLER = re.compile(
    r"now|still|currently|simply|just|value|no\.|n°|maintenant|desormais|toujours|le|bien|provisoire|temporaire"
    "|actuel"
)
_CHANGE = re.compile(r"chang|set\b|updat|switch|rotat|remplac|modifi|passee?\b|initialis|defini|fixe|mis\b")
_CHANGE_PREPOSITION = re.compile(r"(?:to|as|en|par|a|pour|sur) (?!20\d\d\b)")
_OWNER = re.compile(r"(?:du|de|des|pour|for|of|wi-?fi|admin|actuel|provisoire|temporaire)\b|d'|\(|value$|$")
_UNIT = re.compile(
    r"""[ ]?(?:[€$£%](?!\w)|char|caract|digit|chiffre|jour|day|fois|times|euro|eur\b|tentative|attempt
    |second|it[eé]r|bit|unit|pi[eè]ce)""",
    re.VERBOSE | re.IGNORECASE,
)
_SMILEY = r"[:;]-?\)|[\u2600-\u27bf\U0001f300-\U0001faff\ud83c-\ud83e]"  # JSON escapes an emoji as two halves
_END = re.compile(rf'[ \t]*(?:\n|\||$|[.!](?:[\s"<]|$)|#[ ]|</|\(|"(?:[,}}\]\n]|$)|{_SMILEY})')
_END_OF_CLAUSE = re.compile(
    r"""["`]?(?: [,;)](?!\d) |  [ ][+-][ ](?!\d)
    | [ ](?:puis|et|mais|si|ou|normalement|je|tu|then|and|but|if|or|btw|i|now|maintenant)\b(?![ ]\d+\b) )""",
    re.VERBOSE,
)
_OPEN_ASIDE = re.compile(r" \([a-z -]+: $")
_NEXT_LINE = re.compile(r"[ \t]*\n(?:[ \t]*(?:```\w*)?\n){0,3}[ \t]*(?:[-*>|][ ]?)?")
_SECOND_LINE = re.compile(r"[^\n]{1,40}\n[ \t]{0,9}(?:[-*][ ])?(?P<value>\S{1,63}+)(?=[ ]*\n|$)")
_LIST_ITEM = re.compile(
    r"\s{0,9}\n[ \t]{0,9}(?:[-*][ ])?[^\n:#|]{1,40}:[ ]`?(?P<value>[^\s`]{4,80}+)`?(?=\n|$)"
)
_LONGEST_LIST = 30
_SEQUEL = re.compile(
    r"""[^\n.!]{0,60}+[.!]{1,3}\s (?:
        (?:the[ ])?new[ ]one(?:[ ]is|'s|[ ]?:) | it(?:'?s|[ ]is)[ ]now
      | (?:le[ ])?nouveau,?[ ]?(?::|c'est|est)
      | c'est[ ](?:maintenant|desormais) | (?:maintenant|desormais),?[ ]c'est ) (?:[ ]le)?(?=[ ])""",
    re.VERBOSE,
)
_LINK_TO_LABEL = re.compile(
    r"""["`» ]{1,3}(?:is|as|est|comme|c'est|(?:sur|on|au)(?=[ ](?:le[ ]|the[ ])?$))[ ]
    (?:(?:the|le|la|our|notre|your|votre)[ ])?(?:[\w-]{1,12}[ ]){0,2}$""",
    re.VERBOSE,
)
_PROGRAM = re.compile(r"\)[{;]|\)[,.]\w|&&|\|\||===|\w\(\w*[,.]|\w\(\)")


def find_mentions(text: Text, label: Label) -> Iterator[Mention]:
    rest = _REST_OF_NAME.match(text.plain, label.end)
    assert rest  # the pattern matches the empty string
    if rest["name"] and ABOUT.search(re.sub("(?=[A-Z][a-z])", "_", rest["name"]).lower()):
        return
    yield from _after(text, label, rest.end())
    yield from _in_column(text, label)
    yield from _before(text, label)
    if sequel := _SEQUEL.match(text.folded, label.end):
        yield from _answer(text, sequel.end())
    for position in find_replies(text, label):
        yield from _answer(text, position)


def ends_clause(text: Text, position: int) -> bool:
    return bool(
        _END.match(text.plain, position, position + _REACH) or _END_OF_CLAUSE.match(text.folded, position)
    )


def is_expression(text: Text, mention: Mention) -> bool:
    """In a program, only a literal that is assigned to the label can be its secret."""
    is_literal = mention.tie == Tie.ASSIGNED and (mention.quoted or mention.value.isalnum())
    return (
        not is_literal
        and len(_PROGRAM.findall(text.plain, max(0, mention.start - 80), mention.start + 80)) > 1
    )


def _after(text: Text, label: Label, position: int) -> Iterator[Mention]:
    """Walk through the words after a label, keeping track of what ties the next one to it."""
    origin, tie, has_sign = position, Tie.ADJACENT, False
    while position - origin < _REACH and (token := _token_at(text, position)):
        group, position = token.lastgroup or "", token.end()
        word = text.folded[token.start(group) : token.end(group)]
        if word == text.folded[label.start : label.end]:
            return  # the label again, which has a search of its own
        if group == "link":
            origin += len(token[0]) if origin < label.end + _REACH else 0  # a link takes no room on the page
            tie = Tie.NEAR if tie > Tie.ADJACENT else tie
        elif group == "sign":
            if has_sign and word == "|":
                return
            tie, has_sign = Tie.ANNOUNCED if has_sign else _tie_of_sign(text, origin, token), True
        elif group == "word" and (link := _tie_of_word(text, label, token, word)):
            tie = link
        elif group != "other" and not _FILLER.fullmatch(word):
            is_glued = token.start(group) == origin  # user:password@host
            follows_a_name = label.family == "wifi" and text.plain.endswith(" / ", 0, token.start(group))
            if not is_glued and (follows_a_name or not (tie == Tie.NEAR and word.isalpha())):
                yield from _mention(text, token, tie)
            if _ends_the_search(text, token, word, has_sign and label.family != "wifi"):
                return
            tie = Tie.NEAR
    yield from _on_next_line(text, label, position, tie, is_short=position - origin < 40)


def _token_at(text: Text, position: int) -> re.Match[str] | None:
    return _TOKEN.match(text.plain, position, position + _LONGEST_VALUE)


def _tie_of_sign(text: Text, origin: int, sign: re.Match[str]) -> Tie:
    is_word_list = sign[0] == "|" and not text.plain.startswith(" ", sign.end())
    is_direct = _OWNER.match(text.folded[origin : sign.start()].strip())
    return Tie.ASSIGNED if is_direct and not is_word_list else Tie.ANNOUNCED


def _tie_of_word(text: Text, label: Label, token: re.Match[str], word: str) -> Tie | None:
    if _VERB.fullmatch(word) or token["word"] == "c":  # "c'est" in a text message, but not "bâtiment C"
        return Tie.STATED
    if _INSTRUCTION.fullmatch(word) or (
        word in ("with", "avec") and _OPENS_WITH.search(text.before(token.end(), 24))
    ):
        return Tie.TYPED
    if label.family == "code" and LOCK.fullmatch(word.rpartition("'")[2]):
        return Tie.ADJACENT  # what it opens is part of the label: "code de la porte 4471"
    if label.family in ("wifi_password", "wifi_code") and WIFI.fullmatch(word):
        # Part of the label too. "Mdp wifi" is a jotting, where no sentence follows.
        return Tie.STATED if text.folded.startswith("mdp", label.start) else Tie.ADJACENT
    if _CHANGE_PREPOSITION.match(text.folded, token.start("word")):
        sentence = f"{text.before(label.start, 40)} {text.folded[label.end : token.end()]}"
        return Tie.ANNOUNCED if _CHANGE.search(sentence) else None
    return None


def _ends_the_search(text: Text, token: re.Match[str], word: str, has_sign: bool) -> bool:
    if token.lastgroup in _QUOTED:
        return has_sign
    if word[-1] in ".!;{}" or (has_sign and "," in word):
        return True
    names_the_owner = text.folded.endswith((" du", " de", " for", " for the", " of the"), 0, token.start())
    return bool(ABOUT.fullmatch(word.strip("(),"))) and (has_sign or not names_the_owner)


def _on_next_line(text: Text, label: Label, position: int, tie: Tie, *, is_short: bool) -> Iterator[Mention]:
    """Under a heading or a line that ends in a colon, a value stands alone."""
    is_heading = is_short and len(text.before(label.start, 40)) < 30
    gap = _NEXT_LINE.match(text.plain, position, position + _REACH)
    if gap and (tie >= Tie.ANNOUNCED or is_heading) and (token := _token_at(text, gap.end())):
        yield from (mention for mention in _mention(text, token, Tie.ANNOUNCED) if mention.alone)
        # The network's name may come first.
        if label.family == "wifi" and (under := _SECOND_LINE.match(text.plain, gap.end())):
            yield Mention(under.start("value"), under["value"], Tie.NEAR, alone=True)
    if gap and is_heading and re.match(r"\w+s\b", text.folded[label.start : label.end]):
        yield from _in_list(text, position)


def _in_list(text: Text, position: int) -> Iterator[Mention]:
    """Under a heading in the plural, each line names a thing and gives its secret."""
    for _ in range(_LONGEST_LIST):
        if not (item := _LIST_ITEM.match(text.plain, position)):
            return
        position = item.end()
        if not ABOUT.search(text.folded, item.start(), item.start("value")):
            yield Mention(item.start("value"), item["value"], Tie.NEAR, alone=True)


def _answer(text: Text, position: int) -> Iterator[Mention]:
    """Away from its label, a value must be all that the clause has to say."""
    if token := _token_at(text, position):
        for mention in _mention(text, token, Tie.ANNOUNCED):
            if mention.last or is_surely_password(mention.value):
                yield mention


def _in_column(text: Text, label: Label) -> Iterator[Mention]:
    rest_of_heading = re.split(r"[|;,\t\n]", text.folded[label.end : label.end + 24], maxsplit=1)[0]
    if not ABOUT.search(rest_of_heading):
        for start, cell in text.cells_under(label.start):
            value = cell.strip("\"'`,")[:_LONGEST_VALUE]
            yield Mention(start + cell.index(value), value, Tie.ASSIGNED, alone=True)


def _before(text: Text, label: Label) -> Iterator[Mention]:
    """Use Heron42 as the password."""
    before = text.before(label.start, 40)
    if link := _LINK_TO_LABEL.search(before):
        end = label.start - len(before) + link.start()
        start = end - len(re.split(r'[\s"`«]', text.before(end, 80))[-1])
        yield Mention(start, text.plain[start:end], Tie.ADJACENT)


def _mention(text: Text, token: re.Match[str], tie: Tie) -> Iterator[Mention]:
    group = token.lastgroup or ""
    start, value, quoted = token.start(group), token[group], group in _QUOTED
    if not quoted:
        if value.endswith("]]"):
            return  # the last word of a page's name
        if value.startswith("(") and tie <= Tie.ADJACENT:
            start, value = start + 1, value[1:]
        if text.plain.startswith(("=", ":"), token.end()):
            value = re.sub(r"[&,;][\w$]*$", "", value)  # the next setting's name
        value = value.rstrip(".,;)]}'") or value
    end = token.end() if quoted else start + len(value)
    if value and (quoted or not (value[-1].isdigit() and _UNIT.match(text.plain, end))):
        alone = _is_alone(text, start, end)
        yield Mention(start, value, tie, quoted, alone, last=alone or ends_clause(text, end))


def _is_alone(text: Text, start: int, end: int) -> bool:
    if text.plain.endswith((", ", "("), 0, start) and text.plain.startswith((",", ")"), end):
        return True
    closes_an_aside = text.plain.startswith(")", end) and bool(_OPEN_ASIDE.search(text.before(start, 30)))
    return bool(_END.match(text.plain, end + closes_an_aside, end + _REACH))
