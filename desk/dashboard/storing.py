"""Keeps figures in the database, where every worker finds them, until what they rest on changes."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.dispatch import receiver

from desk.dashboard.figures import Figures, figures_of
from desk.dashboard.models import StoredFigures
from desk.dashboard.services import arrangement, settings_of, shown_cards
from office.company import current_company, find_company
from office.models import Company
from office.transactions import busy_timeout
from records.models import Module
from records.signals import records_changed

# Raise it when the same records would give other figures.
EDITION = 6
PATIENCE_MILLISECONDS = 50
# Whoever writes this many records at once also works out their figures.
MANY_RECORDS = 100


def current_figures(modules: Sequence[Module], company: Company) -> list[Figures]:
    stored = StoredFigures.objects.in_bulk([module.id for module in modules])
    for module in modules:
        basis, row = _basis(module, company), stored.get(module.id)
        if row is None or row.basis != basis:
            stored[module.id] = StoredFigures(module=module, basis=basis, figures=figures_of(module, company))
    if fresh := [row for row in stored.values() if row._state.adding]:
        patience = busy_timeout(PATIENCE_MILLISECONDS) if connection.vendor == "sqlite" else nullcontext()
        # A full disk or a long import only means that the next visit works them out again.
        with suppress(DatabaseError), patience, transaction.atomic():
            _store(fresh)
    return [stored[module.id].figures for module in modules]


def refresh_figures() -> None:
    """Ahead of the owner's visit, which then has only the last few seconds' changes to work out."""
    if company := find_company():
        bases = dict(StoredFigures.objects.values_list("module_id", "basis"))
        for card in shown_cards(arrangement()):
            if bases.get(card.module_id) != _basis(card.module, company):
                current_figures([card.module], company)


@receiver(records_changed)
def _drop_figures(module: Module, written: int, **signal: Any) -> None:
    """They quote statuses and field names, which must not outlast an erasure or a purge."""
    source = module.archive_of_id or module.id
    StoredFigures.objects.filter(module_id=source).delete()
    if written >= MANY_RECORDS:
        transaction.on_commit(partial(_work_out_ahead, source))


def _work_out_ahead(module_id: int) -> None:
    # The records are stored by now, so an outage here must not pass for a failed import.
    with suppress(DatabaseError):
        module = Module.including_removed.select_related("card").get(id=module_id)
        if not settings_of(module).hidden:
            current_figures([module], current_company())


def _store(rows: list[StoredFigures]) -> None:
    """Only those whose records are still as they were read, as the others may quote what was just erased."""
    read = {row.module_id: row.module.with_archives() for row in rows}
    modules = Module.objects.filter(id__in=[module.id for family in read.values() for module in family])
    revisions = set(
        modules.select_for_update(skip_locked=True, no_key=True).values_list("revision", flat=True)
    )
    StoredFigures.objects.bulk_create(
        [row for row in rows if all(module.revision in revisions for module in read[row.module_id])],
        update_conflicts=True,
        unique_fields=["module"],
        update_fields=["basis", "figures"],
    )


def _basis(module: Module, company: Company) -> str:
    revisions = sorted(each.revision for each in module.with_archives())
    parts = [EDITION, revisions, module.shape, company.timezone, company.currency]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
