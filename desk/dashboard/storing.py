"""Keeps figures in the database, where every worker finds them, until what they rest on changes."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from zoneinfo import ZoneInfo

from django.db import Error as DatabaseError
from django.db import connection, transaction

from desk.dashboard.conventions import are_in_cents, roles_among
from desk.dashboard.field_types import FieldTypes
from desk.dashboard.figures import Figures, figures_of
from desk.dashboard.models import CardSettings, StoredFigures
from desk.dashboard.reader import Reader
from desk.dashboard.services import arrangement, shown_cards
from office.company import find_company
from office.models import Company
from records.reading import stream

# Raise it when the same records would give other figures.
EDITION = 2
PATIENCE_MILLISECONDS = 50
SAMPLE = 100


def current_figures(cards: Sequence[CardSettings], company: Company) -> list[Figures]:
    stored = StoredFigures.objects.in_bulk([card.module_id for card in cards])
    fresh = []
    for card in cards:
        basis, row = _basis(card, company), stored.get(card.module_id)
        if row is None or row.basis != basis:
            row = StoredFigures(module=card.module, basis=basis, figures=_work_out(card, company))
            stored[card.module_id] = row
            fresh.append(row)
    if fresh:
        # A full disk or a long import only means that the next visit works them out again.
        with suppress(DatabaseError), _impatience(), transaction.atomic():
            StoredFigures.objects.bulk_create(
                fresh, update_conflicts=True, unique_fields=["module"], update_fields=["basis", "figures"]
            )
    return [stored[card.module_id].figures for card in cards]


def refresh_figures() -> None:
    """Ahead of the owner's visit, which then has only the last few seconds' changes to work out."""
    if company := find_company():
        bases = dict(StoredFigures.objects.values_list("module_id", "basis"))
        for card in shown_cards(arrangement()):
            if bases.get(card.module_id) != _basis(card, company):
                current_figures([card], company)


def _basis(card: CardSettings, company: Company) -> str:
    parts = [EDITION, card.module.revision, company.timezone, company.currency, card.fields, card.statuses]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _work_out(card: CardSettings, company: Company) -> Figures:
    """In one pass, unless a field that matters turns up which the latest records don't have."""
    records = card.module.live_records().order_by("serial")
    field_types = FieldTypes(stream(records.reverse()[:SAMPLE]))

    def best_reader() -> Reader:
        roles = roles_among(field_types.types, card.fields)
        in_cents = are_in_cents(field_types.types, roles, card.fields)
        return Reader(roles, ZoneInfo(company.timezone), company.currency, in_cents)

    while True:
        reader = best_reader()
        figures = figures_of(field_types.watching(stream(records)), reader, card.statuses)
        if reader == best_reader():
            return figures


@contextmanager
def _impatience() -> Iterator[None]:
    """SQLite would otherwise have the page wait for whoever is writing."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {PATIENCE_MILLISECONDS}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
