"""Warns where SQL's comparisons would give a wrong answer that looks right."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from office.refusals import warning
from office.text import fold
from records.doubts import MOST_SPELLINGS, listed
from records.sql.columns import NUMBERS
from records.sql.tables import Rows
from records.sql.tokens import caseless, tokenize

_COMPARISONS = {"=", "in", ">"}
_CASELESS = {"fold", "nocase"}


class QueryDoubts:
    """Watches the fields that a query names, while they are loaded."""

    def __init__(self, sql: str) -> None:
        tokens = tokenize(sql)
        words = {token.word for token in tokens}
        self._named = {caseless(token.unquoted) for token in tokens}
        self._checks_types = "typeof" in words
        compares = words & _COMPARISONS and not words & _CASELESS
        self._asked = {token.unquoted for token in tokens if compares and token.text.startswith("'")}
        self._folded = set(map(fold, self._asked))
        self._strays: defaultdict[str, set[str]] = defaultdict(set)
        self._spellings: defaultdict[str, set[str]] = defaultdict(set)

    def watch(self, columns: Mapping[str, str], rows: Rows) -> None:
        for at, (name, kind) in enumerate(columns.items()):
            if name.startswith("_") or caseless(name) not in self._named:
                continue
            if kind in NUMBERS and not self._checks_types:
                _note(self._strays[name], {row[at] for row in rows if type(row[at]) is str})
            elif self._asked:
                others = {row[at] for row in rows if type(row[at]) is str} - self._asked
                _note(self._spellings[name], {text for text in others if fold(text) in self._folded})

    def warnings(self) -> Iterator[dict[str, str]]:
        mixed = _(
            "“%(field)s” holds numbers, but also %(values)s. SQL takes a text for greater than any number: "
            "add typeof(field) != 'text' to compare, or use _amount."
        )
        near = _(
            "“%(field)s” also holds %(values)s, which = and IN take for something else: they heed case and "
            "accents. Compare with LIKE, or with fold(field)."
        )
        for code, message, found in (
            ("mixed_values", mixed, self._strays),
            ("near_match", near, self._spellings),
        ):
            for field, texts in found.items():
                if texts:
                    yield warning(code, message % {"field": field, "values": listed(sorted(texts))})


def _note(found: set[str], texts: set[str]) -> None:
    found.update(sorted(texts - found)[: MOST_SPELLINGS - len(found)])
