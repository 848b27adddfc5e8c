"""Splits SQL as SQLite does, far enough to tell names from texts and comments."""

import re
from collections.abc import Iterable

_TOKEN = re.compile(
    r"""
      (?: [ \t\n\f\r] | --[^\n]* | /\*.*?(?:\*/|\Z) )*+
      (?: '(?:[^']|'')*+' | "(?:[^"]|"")*+" | `(?:[^`]|``)*+` | \[[^\]]*+\] | [\w$\x80-\U0010ffff]+ | . | \Z )
    """,
    re.DOTALL | re.VERBOSE,
)
_BLANK = re.compile(r"(?:[ \t\n\f\r]|--[^\n]*|/\*.*?(?:\*/|\Z))*+", re.DOTALL)


class Token:
    """Its `text`, and the `blank` of spaces and comments before it."""

    def __init__(self, source: str) -> None:
        self.text = _BLANK.sub("", source, count=1)
        self.blank = source.removesuffix(self.text)
        self.word = caseless(self.text)

    @property
    def unquoted(self) -> str:
        mark = self.text[:1]
        if len(self.text) < 2 or mark not in "'\"`[":
            return self.text
        return self.text[1:-1] if mark == "[" else self.text[1:-1].replace(mark * 2, mark)

    @property
    def strict(self) -> str:
        """Between double quotes, SQLite takes a name that it doesn't know for a text."""
        return quoted(self.unquoted) if len(self.text) > 1 and self.text[0] == '"' else self.text


def tokenize(sql: str) -> list[Token]:
    return [token for token in map(Token, _TOKEN.findall(sql)) if token.text]


def joined(tokens: Iterable[Token]) -> str:
    return "".join(token.blank + token.strict for token in tokens)


def words_at(tokens: list[Token], start: int, count: int) -> list[str]:
    return [token.word for token in tokens[start : start + count]]


def after_brackets(tokens: list[Token], opening: int) -> int:
    depth = 0
    for at in range(opening, len(tokens)):
        depth += (tokens[at].text == "(") - (tokens[at].text == ")")
        if not depth:
            return at + 1
    return len(tokens)


def caseless(name: str) -> str:
    """SQLite ignores the case of ASCII letters only."""
    return name.encode().lower().decode()


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
