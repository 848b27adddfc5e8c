"""The `record_delete` proposal."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypedDict
from uuid import UUID

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from rest_framework import serializers

from approvals.kinds import Kind
from approvals.models import Proposal
from approvals.proposing import submit
from office.activity import checked_note
from office.actors import require_scope
from office.catalogue.answers import AnswerSerializer
from office.catalogue.arguments import Arguments, Text, Version
from office.models import Actor
from office.models.actors import Scope
from office.refusals import invalid_argument
from office.screening import screen
from records.formatting import labelled_values
from records.models import Module, Record
from records.modules import require_writable
from records.reading import get_record
from records.services import Id, delete_records
from records.shapes.queries import readers_for
from records.storing import require_version

MOST_RECORDS = 500


class RecordAt(TypedDict):
    id: str
    base_version: int


class RecordAtVersion(AnswerSerializer):
    id = Text()
    base_version = Version()


class RecordsArguments(Arguments):
    records = serializers.ListField(
        child=RecordAtVersion(),
        max_length=MOST_RECORDS,
        required=False,
        help_text=_("To delete, each with the version that you read."),
    )


class RecordsAnswer(AnswerSerializer):
    records = RecordAtVersion(many=True, required=False)


def propose_record_deletion(
    *, actor: Actor, records: Sequence[RecordAt], note: str, replaces: str = ""
) -> tuple[Proposal, bool]:
    require_scope(actor, Scope.RECORDS)
    checked_note(note)
    if not 1 <= len(records) <= MOST_RECORDS:
        raise invalid_argument("records", _("Name 1 to %(limit)d records.") % {"limit": MOST_RECORDS})
    screen(actor=actor, place=str(_("Proposals")), parts={"note": note})
    found = {}
    for wanted in records:
        record = get_record(wanted["id"])
        require_writable(actor, record.module)
        require_version(record, wanted["base_version"])
        found[record.id] = record
    departments = {record.module.department_id for record in found.values()}
    draft = Proposal(
        kind=Proposal.Kind.RECORD_DELETE,
        proposed_by=actor,
        note=note,
        target=", ".join(sorted({record.module.name for record in found.values()}))[:254],
        department=departments.pop() if len(departments) == 1 else "",
        change={"records": [{"id": str(id), "base_version": record.version} for id, record in found.items()]},
    )
    return submit(draft, replaces=replaces)


def _title(proposal: Proposal, exact: bool) -> str:
    count = len(proposal.change["records"])
    message = ngettext(
        "Delete %(count)d record in %(modules)s", "Delete %(count)d records in %(modules)s", count
    )
    names = proposal.target.split(", ")
    labels = {} if exact else {module.name: module.label for module in Module.objects.filter(name__in=names)}
    return message % {"count": count, "modules": ", ".join(labels.get(name, name) for name in names)}


def _base_versions(proposal: Proposal) -> dict[str, int]:
    return {record["id"]: record["base_version"] for record in proposal.change["records"]}


def _unchanged_ids(bases: dict[str, int]) -> set[UUID]:
    """Archiving makes no version, but puts a record out of reach all the same."""
    deletable = Record.objects.filter(id__in=bases, deleted=False, module__archived=False)
    return {id for id, version in deletable.values_list("id", "version") if version == bases[str(id)]}


def stale_ids(proposals: Sequence[Proposal]) -> set[int]:
    def is_stale(bases: dict[str, int]) -> bool:
        return len(_unchanged_ids(bases)) < len(bases)

    return {proposal.pk for proposal in proposals if is_stale(_base_versions(proposal))}


class RecordsReview:
    """The records as they are now. A yes deletes those that nobody has changed since."""

    template_name = "approvals/record_delete.html"

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        bases = _base_versions(proposal)
        self.records = list(
            Record.objects.filter(id__in=bases).select_related("module", "person").order_by("serial")
        )
        unchanged_ids = _unchanged_ids(bases)
        self.unchanged = [record for record in self.records if record.id in unchanged_ids]
        self.stale = proposal.is_pending and len(self.unchanged) < len(bases)
        self.can_approve = bool(self.unchanged)
        self.yes_label = str(_("Delete the unchanged ones") if self.stale else _("Yes"))
        self.shown = [str(record.id) for record in self.unchanged]

    @property
    def rows(self) -> list[tuple[Record, dict[str, str], list[str], bool]]:
        """Each record, its values in words, everyone who wrote it, and whether it has moved on."""
        versions = Record.history.filter(id__in=[record.id for record in self.records], deleted=False)
        writers: dict[object, dict[str, None]] = {}
        for id, name in versions.order_by("version").values_list("id", "history_user__name"):
            writers.setdefault(id, {})[name] = None
        unchanged = set(self.unchanged)
        readers = readers_for(record.module for record in self.records)
        return [
            (
                record,
                labelled_values(record.data, reader=readers[record.module]),
                list(writers.get(record.id, ())),
                record not in unchanged,
            )
            for record in self.records
        ]

    def apply(self, owner: Actor, choices: Mapping[str, str]) -> None:
        note, agent = self.proposal.note, self.proposal.proposed_by
        versions: dict[Id, int] = {record.id: record.version for record in self.unchanged}
        delete_records(actor=owner, versions=versions, note=note, credit=agent)
        self.proposal.edited = self.stale


KIND = Kind(
    name="record_delete",
    arguments=RecordsArguments,
    usage=_("A record_delete takes only records and a note."),
    propose=partial(propose_record_deletion, records=[]),
    answer=RecordsAnswer,
    title=_title,
    stale_ids=stale_ids,
    review=RecordsReview,
)
