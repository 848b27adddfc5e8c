"""Where a person is mentioned: every declared text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from desk.privacy.traces import Eraser, Traces
from office.diffs import by_field
from office.models import Event
from office.registry.places import Place
from office.registry.redacting import redacted
from office.registry.searching import Keys, Row, rows_about, rows_passing
from office.registry.subjects import Target, subjects
from office.registry.text import Holds, text_tables

# A namesake's entry keeps its name, and a passing note is not worth a question.
_ONLY_IF_CERTAIN = (Holds.NAME, Holds.CONTACTS, Holds.HINT, Holds.DISPOSABLE)
_PASSING = (Holds.HINT, Holds.DISPOSABLE)


@dataclass
class Mention(Place):
    is_own: bool = False
    # A few words round what will be erased, and round what is erased only if the owner ticks it.
    certain: str = ""
    doubtful: str = ""
    # A few words round the value of a ticked field, which the erasure left here.
    quote: str = ""
    is_companys_text: bool = False
    # A name, an address or an image that other things depend on holds a trace.
    stays: bool = False
    loses_name: bool = False


def find_mentions(traces: Traces, *, among: Keys | None = None) -> list[Mention]:
    """Each of their own records is one, even if it does not name them."""
    own = {
        kind: {key for key in subject.belonging_to(traces.ids) if among is None or key in among.get(kind, ())}
        for kind, subject in subjects().items()
    }
    mentions: dict[Target, Mention] = {}
    for row, is_own in _candidates(traces, own, among):
        certain = erased_from(row, traces, is_own=is_own)
        possible = certain if is_own else erased_from(row, traces, is_ticked=True)
        stays = any(traces.possible.is_in(row.values[name]) for name in _kept_fields(row))
        if not (is_own or certain or possible or stays):
            continue
        mention = mentions.setdefault(row.target, Mention(*row.target, is_own=is_own))
        mention.rows.append((row.table, row.pk))
        mention.stays |= stays
        # Old versions repeat a text, but each note in a task's thread says something else.
        is_in_thread = row.table.model is Event and mention.kind == Event.Kind.TASK
        if (is_in_thread or not mention.certain) and certain.keys() - set(row.table.holding(*_PASSING)):
            words = _excerpt(row.values, certain, traces.own if is_own else traces.certain)
            if words not in mention.certain:
                mention.certain = " · ".join(filter(None, [mention.certain, words]))
        if possible != certain:
            mention.is_companys_text |= any(_is_companys(row, name) for name in possible)
            mention.doubtful = mention.doubtful or _excerpt(row.values | certain, possible, traces.possible)
    for mention in mentions.values():
        if mention.stays and mention.subject and mention.subject.can_lose_name():
            mention.stays, mention.loses_name, mention.is_companys_text = False, True, True
            mention.doubtful = mention.doubtful or mention.key
    return list(mentions.values())


def erased_from(row: Row, traces: Traces, *, is_own: bool = False, is_ticked: bool = False) -> dict[str, Any]:
    """The new value of each field that changes."""
    usual = traces.own if is_own else traces.possible if is_ticked else traces.certain
    new = {}
    for name, value in row.values.items():
        if is_ticked or not _is_companys(row, name):
            holds = row.table.fields[name]
            new[name] = redacted(holds, value, traces.certain if holds in _ONLY_IF_CERTAIN else usual)
    return {name: value for name, value in new.items() if value != row.values[name]}


def _is_companys(row: Row, name: str) -> bool:
    """Its files and settings, and who may come in: a colleague can be on the people list too."""
    return row.table.fields[name] is Holds.CONTENT or row.target[0] in (Event.Kind.AGENT, Event.Kind.ACCOUNT)


def _kept_fields(row: Row) -> list[str]:
    return row.table.holding(Holds.IDENTIFIER, Holds.BYTES)


def _candidates(traces: Traces, own: Keys, among: Keys | None) -> Iterator[tuple[Row, bool]]:
    themselves = {(Event.Kind.PERSON, str(id)) for id in traces.ids}
    for table in text_tables():
        # Looking again among a few keys is for rewriting, and must be quick.
        if among is not None and table.sources == table.holding(Holds.IDENTIFIER, Holds.BYTES):
            continue
        yield from ((row, True) for row in rows_about(table, own))
        for row in rows_passing(traces.sieve, table, among):
            kind, key = row.target
            if row.target not in themselves and key not in own.get(kind, ()):
                yield row, False


def _excerpt(values: dict[str, Any], erased: dict[str, Any], eraser: Eraser) -> str:
    before = by_field({name: values[name] for name in erased})
    after = by_field(erased)
    changed = (text for name, text in before.items() if after.get(name) != text)
    return " · ".join(eraser.excerpt(text) for text in list(dict.fromkeys(changed))[:3]) or "…"
