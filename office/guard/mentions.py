"""Finds what could be the value of a label: in its sentence, on the next line, or down its column."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from office.guard.labels import Label
from office.guard.text import Text

_REACH = 90  # how far from its label a value may start
_LONGEST_VALUE = 300


class Tie(IntEnum):
    """How firmly the wording ties a value to its label. The weaker the tie, the odder the value must be."""

    NEAR = 1  # the password for the till, Heron42
    ADJACENT = 2  # password Heron42
    STATED = 3  # the password for the till is Heron42
    ASSIGNED = 4  # password: Heron42


class Mention(NamedTuple):
    start: int
    value: str
    tie: Tie
    quoted: bool = False
    alone: bool = False  # nothing follows in its line, cell or sentence


_TOKEN = re.compile(
    r"""[ \t]*+(?:
        (?P<sign> => | -> | := | [:=|>]+ | -(?=[ ]) )
      | (?: " (?P<double>[^"\n]{1,200}) " | ' (?P<single>[^'\n]{1,200}) '(?!\w)
          | ` (?P<ticks>[^`\n]{1,200}) ` | «[ ]?(?P<french>[^»\n]{1,200}?)[ ]?» )
      | (?P<digits> \d{1,4}(?:[ ]\d{1,4}){1,5} (?![\w:/]) )
      | (?P<word> [^\s|"`«»<:=]+(?:(?<=\w):(?=\d\d)\w+|=+(?![\w"']))* | <[^\s<>]{1,40}> )
      | (?P<other> [^\n] )
    )""",
    re.VERBOSE,
)
_QUOTED = frozenset({"double", "single", "ticks", "french"})
_REST_OF_NAME = re.compile(
    r"""(?P<name>[\w-]{0,40}) (?:["'`]\]?(?=[ ]?[:=,|]|[ ](?:value|content)=|>)|\(s\))?""", re.VERBOSE
)
_VERBS = frozenset(
    {"is", "are", "was", "be", "becomes", "remains", "it's", "est", "sont", "c'est", "sera", "etait", "reste"}
    | {"devient", "devenu", "voici", "use", "type", "enter", "tapez", "taper", "tape", "composer", "composez"}
)
_FILLERS = frozenset(
    {
        "now",
        "still",
        "currently",
        "simply",
        "just",
        "maintenant",
        "desormais",
        "toujours",
        "le",
        "bien",
        "value",
    }
)
_CHANGE = re.compile(r"chang|set\b|updat|switch|rotat|remplac|modifi|pass[ee]\b|initialis|defini|fixe|mis\b")
_CHANGE_PREPOSITIONS = frozenset({"to", "en", "par", "a", "pour", "sur"})
# After these words, the value is a fact about the secret rather than the secret.
_ABOUT = re.compile(
    r"""(?<![a-z])(?:names?|nom|ids?|length|longueur|min|max|minimum|maximum|count|limit|budget|usage|expir\w*|ttl|hash\w*
    |hache\w*|url|uri|link|lien|path|file|fichier|hint|policy|politique|rules?|regles?|manager|gestionnaire|field|champ
    |label|format|pattern|regex|version|prefix|ref|reference|ticket|commit|fingerprint|empreinte|checksum|publique
    |public|publiable|publishable|idempotence|primaire|stored|kept|saved|stocke\w*|range\w*|conserve\w*|error|erreur
    |date|page|strength|location|vault|sku|order|commande|facture|invoice|user(?:name)?|utilisateur|identifiant|ssid
    |provider|method|selector|class|icon|colou?r|width|size)(?![a-z])""",
    re.VERBOSE,
)
_UNIT = re.compile(
    r"[ ]?(?:[€$£%?](?!\w)|(?:char|caract|digit|chiffre|jour|day|fois|times|euro|eur\b|tentative|attempt|second|iter|bit))"
)
_END = re.compile(r"[ \t]*(?:\n|\||$|[.!](?:\s|$)|#[ ]|</|\()")
_OWNER = re.compile(r"(?:(?:du|de|des|pour|for|of|wi-?fi|admin|actuel|provisoire|temporaire)\b|d'|\(|$)")
_NEXT_LINE = re.compile(r"[ \t]*\n(?:[ \t]*(?:```\w*)?\n){0,3}[ \t]*(?:[-*>|][ ]?)?")
_VALUE_FIRST = re.compile(
    r"""(?P<value>[^\s"`«»]{4,60})["`» ]{1,3}(?:is|as|est|comme|c'est)[ ](?:(?:the|le|la|our|notre|your|votre)[ ])?
    (?:[\w-]{1,12}[ ]){0,2}$""",
    re.VERBOSE,
)


def find_mentions(text: Text, label: Label) -> Iterator[Mention]:
    rest = _REST_OF_NAME.match(text.plain, label.end)
    assert rest  # the pattern matches the empty string
    if rest["name"] and _ABOUT.search(re.sub("(?=[A-Z][a-z])", "_", rest["name"]).lower()):
        return
    yield from _after(text, label, rest.end())
    if not _ABOUT.search(re.split(r"[|;,\t\n]", text.folded[label.end : label.end + 24], maxsplit=1)[0]):
        for start, cell in text.cells_under(label.start):
            yield Mention(start, cell.strip("\"'`")[:_LONGEST_VALUE], Tie.ASSIGNED, alone=True)
    before = text.before(label.start, 100)
    if re.search(r" (?:is|as|c?'?est|comme) ", before[-40:]) and (first := _VALUE_FIRST.search(before)):
        start = label.start - len(before) + first.start()
        yield Mention(start, text.plain[start : start + len(first["value"])], Tie.ADJACENT)


def _after(text: Text, label: Label, position: int) -> Iterator[Mention]:
    """Walk through the words after a label, keeping track of what ties the next one to it."""
    origin, tie, has_sign = position, Tie.ADJACENT, False
    while position - origin < _REACH and (
        token := _TOKEN.match(text.plain, position, position + _LONGEST_VALUE)
    ):
        group, position = token.lastgroup or "", token.end()
        word = text.folded[token.start(group) : token.end(group)]
        if group == "sign":
            between = text.folded[origin : token.start()].strip()
            if has_sign and word == "|":
                return
            tie, has_sign = Tie.ASSIGNED if not has_sign and _OWNER.match(between) else Tie.STATED, True
        elif word in _VERBS or (word in _CHANGE_PREPOSITIONS and _is_change(text, label, position)):
            tie = Tie.STATED
        elif group != "other" and word not in _FILLERS:
            yield from _mention(text, token, tie)
            if _ends_the_search(word, group, has_sign):
                return
            tie = Tie.NEAR
    yield from _on_next_line(text, label, position, tie)


def _ends_the_search(word: str, group: str, has_sign: bool) -> bool:
    if group in _QUOTED:
        return has_sign
    return word[-1] in ".!;{}" or (has_sign and "," in word) or bool(_ABOUT.fullmatch(word.strip("(),")))


def _is_change(text: Text, label: Label, position: int) -> bool:
    return bool(
        _CHANGE.search(
            text.before(label.start, 40).removesuffix("mot de ") + text.folded[label.end : position]
        )
    )


def _on_next_line(text: Text, label: Label, position: int, tie: Tie) -> Iterator[Mention]:
    """Under a heading or a line that ends in a colon, a value stands alone."""
    is_heading = position - label.end < 40 and len(text.before(label.start, 40)) < 30
    gap = _NEXT_LINE.match(text.plain, position, position + _REACH)
    token = gap and _TOKEN.match(text.plain, gap.end(), gap.end() + _LONGEST_VALUE)
    if token and (tie >= Tie.STATED or is_heading):
        yield from (mention for mention in _mention(text, token, Tie.STATED) if mention.alone)


def _mention(text: Text, token: re.Match[str], tie: Tie) -> Iterator[Mention]:
    group = token.lastgroup or ""
    start, value, quoted = token.start(group), token[group], group in _QUOTED
    if not quoted:
        if value.startswith("(") and tie <= Tie.ADJACENT:
            start, value = start + 1, value[1:]
        value = re.split(r"&\w+$|[,;]\w*$" if text.plain.startswith("=", token.end()) else "[,;]$", value)[0]
        value = value.rstrip(".,;)]}'") or value
    end = token.end() if quoted else start + len(value)
    if value and (quoted or not (value[-1].isdigit() and _UNIT.match(text.folded, end))):
        yield Mention(start, value, tie, quoted, alone=bool(_END.match(text.plain, end, end + _REACH)))
