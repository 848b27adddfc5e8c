"""Importing people.

A row is the person with its id, else the one whom it duplicates, else someone new. It may add what the list
never knew. It replaces, removes or brings back a detail only from the person's current version, which
Classeur's own exports carry, or with `overwrite`, which never turns one person into another.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import islice
from uuid import UUID

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from office import tables
from office.actors import require_scope
from office.company import current_company
from office.imports import LeftOut, Progress
from office.models import Actor, Event
from office.models.actors import Scope
from office.refusals import Refusal
from office.row_reports import file_notices, refused_lines, secret_problem
from office.text import fold
from office.transactions import SECONDS_A_TURN, SECONDS_BETWEEN_TURNS, writing
from people.completing import (
    Past,
    contacts_of_others,
    people_meant,
    with_contacts_noted,
    with_names_noted,
    without,
)
from people.details import LABELS, Details, check_whole, tidied
from people.dry_run import DryDirectory, Unsaved
from people.formats import PeopleFile, PersonRow
from people.identity import MOST_COMPARED, Directory
from people.import_report import PeopleReport, PersonChange, Remark, card_name
from people.models import Handle, Person, new_person_id
from people.names import is_respelled, look_alike
from people.queries import parse_person_id, survivor_of
from people.versions import Change, assign, write_versions

# Few enough that another writer waits a fraction of a second for its turn.
ROWS_A_TRANSACTION = 150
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
) -> PeopleReport:
    require_scope(actor, Scope.PEOPLE)
    run = PeopleImport(actor=actor, file=file, dry_run=dry_run, overwrite=overwrite)
    rows = iter(progress(file.rows))
    while batch := list(islice(rows, ROWS_A_TRANSACTION)):
        run.take(batch)
    return run.finish(file.rows)


class PeopleImport:
    def __init__(self, *, actor: Actor, file: PeopleFile, dry_run: bool, overwrite: bool) -> None:
        self.actor = actor
        self.file = file
        self.overwrite = overwrite
        self.region = current_company().region
        self.report = PeopleReport(dry_run, skipped=file_notices(file.notices))
        self.refused: list[tuple[int, str]] = []
        # A column that was taken out of an export is not a field to empty.
        self.absent = [
            name for name in LABELS if file.columns and not _COLUMNS_OF.get(name, {name}) & set(file.mapping)
        ]
        self.unsaved = Unsaved() if dry_run else None
        self.directory = Directory()
        self.past = Past()
        self.changes: dict[UUID, Change] = {}
        # Those whom an earlier row was about.
        self.met: set[UUID] = set()
        self.seconds_held = 0.0

    def take(
        self, batch: Sequence[PersonRow], turn: Callable[[], AbstractContextManager[None]] = writing
    ) -> None:
        began = time.monotonic()
        checked = list(self._checked(batch))
        if self.seconds_held > SECONDS_A_TURN:  # checking alone may end before a waiting writer tries again
            time.sleep(max(0, began + SECONDS_BETWEEN_TURNS - time.monotonic()))
            self.seconds_held = 0
        with nullcontext() if self.report.dry_run else turn():
            began = time.monotonic()
            # Each batch looks again, since others write too, and a large file's people would fill the memory.
            self.directory, self.past = DryDirectory(self.unsaved) if self.unsaved else Directory(), Past()
            self.directory.load(details for _row, details in checked)
            self.directory.include_ids([id for row in batch if (id := parse_person_id(row.id))])
            self.past.load(self.directory.people.values())
            for row, details in checked:
                try:
                    self._take_row(row, details)
                except Refusal as refusal:
                    self.refused.append((row.line, refusal.message))
            if self.unsaved:
                self.unsaved.keep(change.person for change in self.changes.values())
            else:
                write_versions(list(self.changes.values()), actor=self.actor, note=_("Imported from a file"))
                self.seconds_held += time.monotonic() - began
            self.changes = {}

    def finish(self, rows: Iterable[PersonRow]) -> PeopleReport:
        self.report.refused = refused_lines(self.refused)
        if self.file.has_cards:
            reasons = dict(self.refused)
            self.report.refused = [
                LeftOut(card_name(row, place), reasons[row.line], row.line)
                for place, row in enumerate(rows, 1)
                if row.line in reasons
            ]
        return self.report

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
            person = self._complete(self.directory.people[survivor_of(person).id], details)
        elif person and person.id not in self.met:
            self._replace(person, row, details)
        elif known := next(people_meant(details, self.directory, self.past), None):
            person = self._complete(known, details)
        else:
            # An id from another installation is kept, so that its records still find their people.
            # One that an earlier line used comes from a row that was copied to type someone new.
            person = self._add(Person(id=id if id and not person else new_person_id()), details)
        for remark in row.remarks:
            self._remark(person, remark)
        for value in row.odd_values:
            message = _("“%(value)s” is not a valid phone number or e-mail address. It is kept in the notes.")
            self._remark(person, message % {"value": Truncator(value).chars(60)})

    def _add(self, person: Person, details: Details) -> Person:
        taken = contacts_of_others(details, self.directory, person)
        on_one_phone = [
            other
            for phone in details.phones
            for other in self.directory.holders(Handle.Kind.PHONE, phone)[:MOST_COMPARED]
        ]
        self._stage(person, with_contacts_noted(person, details, taken) if taken else details)
        self._remark_on_contacts(person, taken)
        if twin := next((other for other in on_one_phone if look_alike(other.name, person.name)), None):
            message = _("%(name)s has the same phone and a similar name. Compare them under Duplicates.")
            self._remark(person, message % {"name": twin})
        return person

    def _replace(self, person: Person, row: PersonRow, details: Details) -> None:
        """A row of an export: what it no longer holds was taken out on purpose."""
        self.met.add(person.id)
        if row.odd_values:  # a slip of the pen would otherwise take the place of the right value
            message = _("A phone number or an e-mail address of %(name)s is not valid. Correct it.")
            raise Refusal("invalid_data", message % {"name": person})
        before = Details.of(person)
        after = replace(details, **{name: getattr(before, name) for name in self.absent})
        if "notes" in self.absent:
            after = after.plus(details)
        for name in _respelled(before, after):
            after = replace(after, **{name: getattr(before, name)})
            message = _("A spreadsheet seems to have respelled “%(field)s”, which stays as it was.")
            self._remark(person, message % {"field": LABELS[name]})
        if after == before and not person.deleted:
            self.report.unchanged += 1
        elif row.version == person.version and not person.deleted:
            self._stage(person, after)
        elif not self.overwrite:
            message = _(
                "Stale: %(name)s has changed since this export. Export again, or choose to overwrite."
            )
            raise Refusal("stale_version", message % {"name": person})
        elif self.past.knows_as(person, after.name):
            self._stage(person, after)
        else:
            message = _(
                "This row would turn %(name)s into someone else. To add a person, empty its id. To rename "
                "this one, export again."
            )
            raise Refusal("stale_version", message % {"name": person})

    def _complete(self, person: Person, details: Details) -> Person:
        ours = before = Details.of(person)
        if self.overwrite and person.id not in self.met:
            ours = _following(ours, details)
        self.met.add(person.id)
        if with_names_noted(ours, details) != details:  # a former name or organisation is no news
            former = {fact for fact in self.past.taken_out(person) if fact[0] in ("name", "organisation")}
            details = without(details, former)
        taken = contacts_of_others(details, self.directory, person)
        theirs = with_names_noted(ours, with_contacts_noted(person, details, taken) if taken else details)
        after = ours.plus(theirs)
        if after == before and not person.deleted:
            self.report.unchanged += 1
        else:
            self._stage(person, after if self.overwrite else self._only_news(person, theirs))
            self._remark_on_contacts(
                person, {each: taken[each] for each in taken if each not in before.notes}
            )
        return person

    def _only_news(self, person: Person, theirs: Details) -> Details:
        """The person with what the list never knew: bringing a detail back would undo someone's work."""
        ours = Details.of(person)
        after = ours.plus(without(theirs, self.past.taken_out(person)))
        if person.deleted or after != ours.plus(theirs):
            message = _(
                "Some details of %(name)s were taken off the list earlier, and stay out. Choose to overwrite "
                "to bring them back."
            ) % {"name": person}
            if person.deleted or after == ours:
                raise Refusal("stale_version", message)
            self._remark(person, message)
        return after

    def _stage(self, person: Person, details: Details) -> None:
        is_new = person.id not in self.directory.people
        check_whole(details)
        if not is_new:
            self.directory.load([details]).refuse_new_twin(person, details)
        # Someone whom the dry run itself added has no version.
        if self.report.dry_run and person.version:
            first = self.report.changes.get(person.id) or PersonChange(
                str(person), Details.of(person), details
            )
            self.report.changes[person.id] = replace(first, after=details)
        person.deleted = False
        self.directory.note(assign(person, details))
        self.changes.setdefault(
            person.id, Change(person, Event.Action.CREATED if is_new else Event.Action.CHANGED)
        )
        self.met.add(person.id)
        self.report.added += is_new
        self.report.changed += not is_new

    def _remark(self, person: Person, text: str) -> None:
        self.report.remarks.append(Remark(str(person), text))

    def _remark_on_contacts(self, person: Person, taken: dict[str, Person]) -> None:
        for contact, other in taken.items():
            message = _(
                "%(contact)s stays with %(name)s, and goes in this person’s notes. If they are one person, "
                "merge them."
            )
            self._remark(person, message % {"contact": contact, "name": other})


def _respelled(before: Details, after: Details) -> list[str]:
    """The fields where 01400 came back as 1400, or 3-4 as a date."""
    texts = {
        "organisation": (before.organisation, after.organisation),
        "tags": ("; ".join(before.tags), "; ".join(after.tags)),
        "notes": (before.notes, after.notes),
    }
    return [name for name, (old, new) in texts.items() if old != new and tables.is_respelled(new, new, old)]


def _following(ours: Details, theirs: Details) -> Details:
    """With the file's organisation, and its spelling of the name where that can be nobody else's."""
    if is_respelled(ours.name, as_name=theirs.name):
        ours = replace(ours, name=theirs.name)
    if theirs.organisation and fold(theirs.organisation) != fold(ours.organisation):
        ours = replace(ours, organisation=theirs.organisation)
    return ours
