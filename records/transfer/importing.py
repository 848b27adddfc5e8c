"""Importing records."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from office.actors import require_scope
from office.imports import ImportReport, Progress
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal
from office.row_reports import file_notices, refused_lines
from office.transactions import writing
from people.formats import PeopleFile, PersonRow
from people.importing import import_people
from records.content import Content
from records.formatting import field_label
from records.models import Record
from records.modules import module_to_write
from records.storing import Addition, Change, store_records
from records.transfer.files import RecordsFile
from records.transfer.linking import Links, find_links
from records.transfer.planning import Plan

_LINES_NAMED = 10
_MOST_ATTEMPTS = 4


@dataclass
class RecordsReport(ImportReport):
    """Also what is written, by line: each change comes with its record as it was."""

    additions: dict[int, Content] = field(default_factory=dict)
    changes: dict[int, tuple[Record, Content]] = field(default_factory=dict)
    # Of the rows that can be linked to a person: how many are, and who is not on the list.
    linked: int = 0
    strangers: list[PersonRow] = field(default_factory=list)


def require_importable(*, actor: Actor, module: str, department: str = "") -> None:
    """Refuses what starting the module, or writing in it, would refuse. Leaves nothing behind."""
    require_scope(actor, Scope.RECORDS)
    with writing():
        module_to_write(actor=actor, name=module, department=department)
        transaction.set_rollback(True)


def import_records(
    *,
    actor: Actor,
    module: str,
    file: RecordsFile,
    department: str = "",
    dry_run: bool = False,
    overwrite: bool = False,
    progress: Progress = iter,
    link_by: Sequence[str] = (),
    add_people: bool = False,
    turn: Callable[[RecordsReport], AbstractContextManager[None]] = lambda report: writing(),
) -> RecordsReport:
    """`link_by` names the fields that say who a record is about. `add_people` adds those not listed.

    The records are stored in one `turn`, with which a job commits their report.
    """
    require_importable(actor=actor, module=module, department=department)

    def planned() -> tuple[Plan, Links]:
        links = find_links(actor=actor, rows=file.rows, fields=link_by)
        return Plan(
            actor, module, file.rows, overwrite=overwrite, links=links.people, progress=progress
        ), links

    plan, links = planned()
    if add_people and not dry_run and (strangers := _strangers(plan, links)):
        import_people(actor=actor, file=PeopleFile(strangers))
        plan, links = planned()
    for attempt in range(_MOST_ATTEMPTS):
        if attempt:
            plan, links = planned()
        report = _report(plan, links, file, dry_run)
        if dry_run or not (plan.additions or plan.changes):
            return report
        with suppress(_Overtaken), turn(report):
            _store(plan, department)
            return report
    message = _("Nothing was imported: these records kept changing meanwhile. Try again.")
    raise Refusal("stale_version", message)


class _Overtaken(Exception):
    """Someone wrote meanwhile: perhaps this very import, sent twice. Planning again needs no turn."""


def _store(plan: Plan, department: str) -> None:
    additions = [plan.additions[line] for line in sorted(plan.additions)]
    is_current = plan.destination.is_current()
    if not is_current and plan.destination.was_written_to(
        plan.lines, (each.content.data for each in additions)
    ):
        raise _Overtaken
    try:
        store_records(
            actor=plan.actor,
            module=plan.module,
            department=department,
            additions=additions,
            changes=list(plan.changes.values()),
        )
    except Refusal:
        if is_current:
            raise
        raise _Overtaken from None


def _report(plan: Plan, links: Links, file: RecordsFile, dry_run: bool) -> RecordsReport:
    return RecordsReport(
        dry_run,
        added=len(plan.additions),
        changed=len(plan.changes),
        unchanged=len(plan.unchanged) + len(plan.archived) + len(plan.erased),
        refused=refused_lines(plan.refused),
        skipped=file_notices([*file.notices, *_notices(plan, links)]),
        additions={line: plan.additions[line].content for line in sorted(plan.additions)},
        changes={
            line: (plan.destination.by_id[change.id], change.content)
            for line, change in sorted(plan.changes.items())
        },
        linked=len(links.people.keys() & {*plan.additions, *plan.changes, *plan.unchanged}),
        strangers=_strangers(plan, links),
    )


def _strangers(plan: Plan, links: Links) -> list[PersonRow]:
    """Never from a row that is refused, archived or an erased person's."""
    written: list[tuple[int, Addition | Change]] = [*plan.additions.items(), *plan.changes.items()]
    unlinked = {line for line, write in written if not write.content.person_id}
    unlinked |= {line for line, record in plan.unchanged.items() if not record.person_id}
    return [person for line, person in links.unknown.items() if line in unlinked]


def _notices(plan: Plan, links: Links) -> Iterator[str]:
    if count := len(plan.archived):
        yield ngettext(
            "%(count)d row is already in the archives, and is not added again.",
            "%(count)d rows are already in the archives, and are not added again.",
            count,
        ) % {"count": count}
    if plan.erased:
        yield _(
            "A row that matches the record of an erased person is not imported (%(lines)s). "
            "Delete it from your file. If it is someone else’s, add it by hand."
        ) % {"lines": _named(plan.erased)}
    for name, lines in plan.respelled.items():
        yield _(
            "In “%(column)s”, a spreadsheet seems to have respelled some values (%(lines)s), such as "
            "01400 as 1400. They stay as they were. To change one on purpose, edit its record."
        ) % {"column": field_label(name), "lines": _named(lines)}
    if plan.possible_doubles:
        yield _(
            "A new row is nearly the same as a record that this file no longer has. If it corrects that "
            "record, delete the old one, or it will count twice (%(lines)s)."
        ) % {"lines": _named(plan.possible_doubles)}
    if links.doubtful:
        yield _("A row that could be several people is linked to nobody (%(lines)s).") % {
            "lines": _named(links.doubtful)
        }


def _named(lines: Collection[int]) -> str:
    numbers = ", ".join(map(str, sorted(lines)[:_LINES_NAMED])) + "…" * (len(lines) > _LINES_NAMED)
    return ngettext("line %(numbers)s", "lines %(numbers)s", len(lines)) % {"numbers": numbers}
