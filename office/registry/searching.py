"""Reads every declared text for a purge, an erasure or a download. Nobody waits for it."""

import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db.models import F, Max, QuerySet, TextField, Value
from django.db.models.functions import Cast, Coalesce

from office.chunks import in_chunks
from office.models import Event
from office.registry.redacting import texts_in
from office.registry.repeating import LONG_TEXT, Rereader
from office.registry.subjects import Target
from office.registry.text import Holds, Table
from office.text import fold

# Subjects' keys, by kind.
Keys = Mapping[str, Collection[str]]

_KEYS_A_QUERY = 500
# A longer text outgrows the processor's cache, and no other thread runs while `re` reads it.
_CHARACTERS_A_RUN = 100_000
_ASCII = bytes(range(128))
_LEAD = "é".encode()[:1]
_MOST_LETTERS_REPLACED = 60
_JSON_ESCAPE = re.compile(r'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*)')


@dataclass(frozen=True)
class Row:
    table: Table
    pk: Any
    # The subject that it belongs to, or else its own table and key.
    target: Target
    values: dict[str, Any]


@dataclass(frozen=True)
class Sieve:
    """A first look at folded text, which nearly all rows fail. What is sought never reaches the database."""

    # Each starts with a plain character, which `re` skips ahead to.
    hints: Sequence[re.Pattern[str]]
    confirms: Callable[[str], object] = bool
    # In JSON, it may also pass for this.
    confirms_in_pieces: Callable[[str], object] | None = None
    # See `Rereader`. With no bound, each text is read whole.
    most_vowels: int = sys.maxsize

    def passing(self, texts: Iterable[str], *, is_json: bool) -> set[int]:
        """Their positions. Many are read as one text, since a call for each would take most of the time."""
        passed, first = set[int](), 0
        for some in _in_runs(texts):
            joined = "\0".join(some)
            joined = fold_long(
                _JSON_ESCAPE.sub(lambda found: _unescaped(found[0]), joined) if is_json else joined
            )
            for hint in self.hints:
                passed.update(first + position for position in self._passing(hint, joined, is_json))
            first += len(some)
        return passed

    def _passing(self, hint: re.Pattern[str], joined: str, is_json: bool) -> Iterator[int]:
        """Goes from one match to the next. Each is checked in its own text, as it may run into another."""
        position = read_to = 0
        while read_to <= len(joined) and (match := hint.search(joined, read_to)):
            position += joined.count("\0", read_to, match.start())
            start, end = joined.rfind("\0", 0, match.start()) + 1, joined.find("\0", match.start())
            text = joined[start:] if end < 0 else joined[start:end]
            in_pieces = is_json and self.confirms_in_pieces and self.confirms_in_pieces(text)
            if hint.search(text) and (in_pieces or self.confirms(text)):
                yield position
            position, read_to = position + 1, start + len(text) + 1


def rows_passing(sieve: Sieve, table: Table, among: Keys | None = None) -> Iterator[Row]:
    for rows in _parts_of(table, among):
        for pks in in_chunks(list(_sifted(sieve, table, rows)), table.rows_at_once):
            yield from read_rows(table, table.model._base_manager.filter(pk__in=pks))


def rows_about(table: Table, keys: Keys) -> Iterator[Row]:
    if table.is_about_subjects:
        for rows in _parts_of(table, keys):
            yield from read_rows(table, rows)


def read_rows(table: Table, rows: QuerySet[Any]) -> Iterator[Row]:
    # An event says itself what it is about.
    about = ["kind" if table.model is Event else Value(table.kind), F(table.via)]
    for pk, kind, key, *values in list(rows.order_by("pk").values_list("pk", *about, *table.sources)):
        yield Row(table, pk, (kind, str(key)), dict(zip(table.sources, values, strict=True)))


def last_event_id() -> int:
    """Taken before a long read, to tell afterwards what was written meanwhile."""
    return int(Event.objects.aggregate(last=Max("id", default=0))["last"])


def _parts_of(table: Table, among: Keys | None) -> Iterator[QuerySet[Any]]:
    rows = table.model._base_manager.order_by()
    if among is None or not table.is_about_subjects:
        yield rows
        return
    for kind, keys in among.items():
        if table.subject is None or table.subject.kind == kind:
            of_kind = rows if table.subject else rows.filter(kind=kind)
            for some in in_chunks(list(keys), _KEYS_A_QUERY):
                yield of_kind.filter(**{f"{table.via}__in": some})


def _sifted(sieve: Sieve, table: Table, rows: QuerySet[Any]) -> Iterator[str]:
    """Reads each column as it is stored: decoding ids and JSON costs more than the search."""
    if not (names := table.sources):
        return
    columns = [name if table.fields[name] is Holds.BYTES else _as_text(name) for name in names]
    stored = rows.values_list(_as_text("pk"), *columns).iterator(table.rows_at_once)
    rereader = Rereader(lambda part: bool(sieve.passing([part], is_json=False)), sieve.most_vowels)
    for chunk in in_chunks(stored, table.rows_at_once):
        pks, *by_column = zip(*chunk, strict=True)
        positions: set[int] = set()
        for name, values in zip(names, by_column, strict=True):
            texts = list(texts_in(list(values)) if table.fields[name] is Holds.BYTES else values)
            if table.is_history and not table.is_json(name) and max(map(len, texts), default=0) > LONG_TEXT:
                long = {position: text for position, text in enumerate(texts) if len(text) > LONG_TEXT}
                positions.update(position for position, text in long.items() if rereader.may_be_in(text))
                texts = ["" if position in long else text for position, text in enumerate(texts)]
            positions |= sieve.passing(texts, is_json=table.is_json(name))
        yield from (pks[position] for position in sorted(positions))


def _in_runs(texts: Iterable[str]) -> Iterator[list[str]]:
    texts = list(texts)
    size = max(1, len(texts) * _CHARACTERS_A_RUN // max(1, sum(map(len, texts))))
    return (texts[start : start + size] for start in range(0, len(texts), size))


def _as_text(name: str) -> Coalesce:
    return Coalesce(Cast(name, TextField()), Value(""), output_field=TextField())


@lru_cache(maxsize=256)
def _unescaped(escape: str) -> str:
    return str(json.loads(f'"{escape}"')).replace("\0", " ")


def fold_long(text: str) -> str:
    """As `fold`, and ten times faster on a long text that has a few sorts of accent."""
    if text.isascii():
        return text.lower()
    encoded = text.encode(errors="replace")
    letters = set(encoded.translate(None, _ASCII).decode())
    if len(letters) > _MOST_LETTERS_REPLACED:
        return fold(text)
    plain = {letter.encode(): fold(letter).encode() for letter in letters}
    # “é” and its like are one lead byte and a second, so one pass folds them all, unless a sign that stays
    # has one of those bytes.
    staying = b"".join(plain.values())
    at_once = {
        code: to
        for code, to in plain.items()
        if code.startswith(_LEAD) and len(to) == 1 and _LEAD not in staying and code[1] not in staying
    }
    for code, to in plain.items():
        if code not in at_once and to != code:
            encoded = encoded.replace(code, to)
    if at_once:
        seconds = bytes(code[1] for code in at_once)
        encoded = encoded.translate(bytes.maketrans(seconds, b"".join(at_once.values())), _LEAD)
    return encoded.lower().decode()
