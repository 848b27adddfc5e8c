"""Importing people.

A row is the person with its id, else the one whom it duplicates, else someone new. It may add what the list
never knew. It replaces, removes or brings back a detail only from the person's current version, which
Classeur's own exports carry, or with `overwrite`.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from uuid import UUID

from django.utils.translation import gettext as _

from office.actors import require_scope
from office.company import current_company
from office.imports import ImportReport, Progress
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal
from office.row_reports import file_notices, refused_lines, secret_problem
from office.text import fold
from office.transactions import writing
from people.details import LABELS, Details, check_whole, tidied
from people.formats import PeopleFile, PersonRow
from people.identity import Directory, names_agree
from people.models import Person, new_person_id
from people.queries import parse_person_id, survivor_of
from people.versions import Change, assign, write_versions

# Few enough that another writer waits a fraction of a second for its turn.
ROWS_A_TRANSACTION = 250
_COLUMNS_OF = {
    "name": {"name", "first_name", "middle_name", "last_name"},
    "emails": {"email"},
    "phones": {"phone"},
}


def import_people(
    *,
    actor: Actor,
    file: PeopleFile,
    dry_run: bool = False,
    overwrite: bool = False,
    progress: Progress = iter,
) -> ImportReport:
    require_scope(actor, Scope.PEOPLE)
    run = _Import(actor=actor, file=file, dry_run=dry_run, overwrite=overwrite)
    rows = iter(progress(file.rows))
    while batch := list(islice(rows, ROWS_A_TRANSACTION)):
        run.take(batch)
    run.report.refused = refused_lines(run.refused)
    return run.report


class _Import:
    def __init__(self, *, actor: Actor, file: PeopleFile, dry_run: bool, overwrite: bool) -> None:
        self.actor = actor
        self.overwrite = overwrite
        self.region = current_company().region
        self.report = ImportReport(dry_run, skipped=file_notices(file.notices))
        self.refused: list[tuple[int, str]] = []
        # A column that was taken out of an export is not a field to empty.
        self.absent = [
            name for name in LABELS if file.columns and not _COLUMNS_OF.get(name, {name}) & set(file.mapping)
        ]
        self.directory = Directory()
        self.changes: dict[UUID, Change] = {}
        # The first line that was about each person.
        self.lines: dict[UUID, int] = {}

    def take(self, batch: Sequence[PersonRow]) -> None:
        checked = list(self._checked(batch))
        with nullcontext() if self.report.dry_run else writing():
            # A dry run remembers what it would have written. A real one looks again, since others write too.
            if not self.report.dry_run:
                self.directory = Directory()
            self.directory.load(details for _row, details in checked)
            self.directory.include(Person.objects.filter(id__in=[parse_person_id(row.id) for row in batch]))
            for row, details in checked:
                try:
                    self._take_row(row, details)
                except Refusal as refusal:
                    self.refused.append((row.line, refusal.message))
            if not self.report.dry_run:
                write_versions(list(self.changes.values()), actor=self.actor, note=_("Imported from a file"))
            self.changes = {}

    def _checked(self, batch: Sequence[PersonRow]) -> Iterable[tuple[PersonRow, Details]]:
        for row in batch:
            try:
                if row.problem:
                    raise Refusal("invalid_data", row.problem)
                # The reader has already given e-mails and phones their stored spelling.
                texts = tidied(replace(Details.of(row), emails=[], phones=[]), region=self.region)
                details = replace(texts, emails=row.emails, phones=row.phones)
                check_whole(details)
                if problem := secret_problem(details.for_the_guard()):
                    raise Refusal("secret_found", problem)
            except Refusal as refusal:
                self.refused.append((row.line, refusal.message))
            else:
                yield row, details

    def _take_row(self, row: PersonRow, details: Details) -> None:
        id = parse_person_id(row.id)
        person = self.directory.people.get(id) if id else None
        if person and person.merged_into_id:
            self.directory.include([survivor_of(person)])
            self._complete(self.directory.people[survivor_of(person).id], row, details)
        elif person and person.id not in self.lines:
            self._replace(person, row, details)
        elif twin := next(self.directory.same_as(details), None):
            self._complete(twin, row, details)
        else:
            # An id from another installation is kept, so that its records still find their people.
            # One that an earlier line used comes from a row that was copied to type someone new.
            self._stage(Person(id=id if id and not person else new_person_id()), row, details)

    def _replace(self, person: Person, row: PersonRow, details: Details) -> None:
        """A row of an export: what it no longer holds was taken out on purpose."""
        self.lines[person.id] = row.line
        before = Details.of(person)
        after = replace(details, **{name: getattr(before, name) for name in self.absent})
        if "notes" in self.absent:
            after = after.plus(details)
        if after == before and not person.deleted:
            self.report.unchanged += 1
        elif self.overwrite or (row.version == person.version and not person.deleted):
            self._stage(person, row, after)
        else:
            message = _(
                "Stale: %(name)s has changed since this export. Export again, or choose to overwrite."
            )
            raise Refusal("stale_version", message % {"name": person})

    def _complete(self, person: Person, row: PersonRow, details: Details) -> None:
        """A row from elsewhere, which may know less than the list does: it never takes anything out."""
        before = Details.of(person)
        after = before.plus(details)
        if not names_agree(after.name, details.name):
            if person.id in self.lines:
                message = _("Line %(line)d has the same e-mail address under another name.")
                raise Refusal("duplicate_person", message % {"line": self.lines[person.id]})
            after = replace(after, name=details.name)
        if details.organisation and fold(details.organisation) != fold(after.organisation):
            if person.id in self.lines:
                line = _("Other organisation: %(name)s") % {"name": details.organisation}
                after = after.plus(Details(notes=line))
            else:
                after = replace(after, organisation=details.organisation)
        self.lines.setdefault(person.id, row.line)
        if after == before and not person.deleted:
            self.report.unchanged += 1
        elif self.overwrite or _only_adds_news(person, after):
            self._stage(person, row, after)
        else:
            message = _(
                "Stale: %(name)s is listed under another name or organisation, or some of these details were "
                "taken out since. Choose to overwrite to follow the file."
            )
            raise Refusal("stale_version", message % {"name": person})

    def _stage(self, person: Person, row: PersonRow, details: Details) -> None:
        is_new = person.id not in self.directory.people
        if not is_new:
            check_whole(details)
            self.directory.load([details]).refuse_twin(details, besides=person.id)
        person.deleted = False
        self.directory.note(assign(person, details))
        self.changes.setdefault(
            person.id, Change(person, Event.Action.CREATED if is_new else Event.Action.CHANGED)
        )
        self.lines.setdefault(person.id, row.line)
        self.report.added += is_new
        self.report.changed += not is_new


def _only_adds_news(person: Person, after: Details) -> bool:
    """Whether `after` undoes nobody's work: it loses no detail, and brings back none that was taken out."""
    known, wanted = Details.of(person).facts(), after.facts()
    if person.deleted or not known <= wanted:
        return False
    earlier = person.history.all() if person.version > 1 else []
    return all((wanted - known).isdisjoint(Details.of(row).facts()) for row in earlier)
