from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from approvals.deciding import stale_ids
from approvals.file_changes import propose_file_change
from approvals.models import Proposal
from approvals.proposing import get_proposal, withdraw
from approvals.record_deletions import MOST_RECORDS, RecordAt, propose_record_deletion
from dossier.checks import Change
from dossier.operations import Replacement, edits_field
from office.catalogue.answers import ActorSerializer, AnswerSerializer, Paged
from office.catalogue.arguments import Arguments, RawText, Text, Version, cursor_field
from office.catalogue.operation import Answer, Created, Operation, timestamp
from office.models import Actor
from office.models.actors import Scope
from office.paging import newest_first
from office.refusals import Refusal, invalid_argument

PAGE_SIZE = 50
WAYS_TO_CHANGE = ("body", "edits", "to", "delete")


class RecordAtVersion(AnswerSerializer):
    id = Text()
    base_version = Version()


class ProposeArguments(Arguments):
    kind = serializers.ChoiceField(Proposal.Kind.values)
    note = Text(help_text=_("Why, in plain words for the owner."))
    path = RawText(required=False, help_text=_("The file to create, change, move or delete."))
    base_version = Version(required=False, help_text=_("The file’s version that you read; 0 for a new file."))
    body = RawText(required=False, help_text=_("The file’s whole new text."))
    edits = edits_field(required=False)
    to = RawText(required=False, help_text=_("The new path, to move the file."))
    delete = serializers.BooleanField(required=False, help_text=_("true, to delete the file."))
    records = serializers.ListField(
        child=RecordAtVersion(),
        max_length=MOST_RECORDS,
        required=False,
        help_text=_("To delete, each with the version that you read."),
    )
    replaces = Text(
        required=False, help_text=_("The id of a pending proposal of yours that this one corrects.")
    )


class ListProposalsArguments(Arguments):
    status = serializers.ChoiceField(Proposal.Status.values, required=False)
    cursor = cursor_field()


class ProposalIdArguments(Arguments):
    id = Text()


class ProposalSerializer(AnswerSerializer):
    id = serializers.CharField()
    kind = serializers.CharField()
    status = serializers.CharField()
    stale = serializers.BooleanField()
    note = serializers.CharField()
    proposed_by = ActorSerializer()
    created_at = serializers.DateTimeField()
    decided_at = serializers.DateTimeField(allow_null=True)
    reply = serializers.CharField(allow_null=True)
    edited = serializers.BooleanField()
    applied_version = serializers.IntegerField(allow_null=True)
    purged = serializers.BooleanField()
    url = serializers.CharField()
    path = serializers.CharField(required=False)
    base_version = serializers.IntegerField(required=False)
    body = serializers.CharField(required=False)
    edits = Replacement(many=True, required=False)
    to = serializers.CharField(required=False)
    delete = serializers.BooleanField(required=False)
    records = RecordAtVersion(many=True, required=False)


class ProposalsSerializer(Paged):
    proposals = ProposalSerializer(many=True)


def propose(actor: Actor, kind: str, note: str, replaces: str = "", **proposed: Any) -> Answer:
    if kind == Proposal.Kind.RECORD_DELETE:
        proposal, is_new = propose_record_deletion(
            actor=actor, records=_records(proposed), note=note, replaces=replaces
        )
    else:
        proposal, is_new = propose_file_change(
            actor=actor, change=_change(proposed), note=note, replaces=replaces
        )
    return Created(_whole(proposal)) if is_new else _whole(proposal)


def _records(proposed: dict[str, Any]) -> list[RecordAt]:
    if extra := next((name for name, value in proposed.items() if value and name != "records"), None):
        raise invalid_argument(extra, _("A record_delete takes only records and a note."))
    return list(proposed.get("records", []))


def _change(proposed: dict[str, Any]) -> Change:
    # An empty value is absent, except a body that stands alone, which is refused as an empty body.
    ways = [way for way in WAYS_TO_CHANGE if proposed.get(way)] or [
        way for way in ["body"] if way in proposed
    ]
    wrong = [name for name in ("path", "base_version") if name not in proposed]
    wrong += [] if len(ways) == 1 else ways or ["body"]
    wrong += ["records"] if proposed.get("records") else []
    if wrong:
        message = str(
            _("A file_change takes path, base_version and exactly one of body, edits, to and delete.")
        )
        raise Refusal("invalid_arguments", message, fields={name: [message] for name in wrong})
    return Change(**{name: proposed[name] for name in ("path", "base_version", *ways)})


def list_proposals(actor: Actor, status: str = "", cursor: str = "") -> Answer:
    proposals = Proposal.objects.select_related("proposed_by").defer("text")
    page, next_cursor = newest_first(
        proposals.filter(status=status) if status else proposals, cursor=cursor, size=PAGE_SIZE
    )
    return {"proposals": without_bodies(page), "next_cursor": next_cursor}


def read_proposal(actor: Actor, id: str) -> Answer:
    return _whole(get_proposal(id))


def withdraw_proposal(actor: Actor, id: str) -> Answer:
    return _whole(withdraw(actor=actor, id=id))


def _whole(proposal: Proposal) -> Answer:
    return {**without_bodies([proposal])[0], **proposal.text}


def without_bodies(proposals: Sequence[Proposal]) -> list[Answer]:
    stale = stale_ids(proposals)
    return [
        {
            "id": str(proposal.pk),
            "kind": proposal.kind,
            "status": proposal.status,
            "stale": proposal.pk in stale,
            "note": proposal.note,
            "proposed_by": proposal.proposed_by.as_json(),
            "created_at": timestamp(proposal.created_at),
            "decided_at": timestamp(proposal.decided_at),
            "reply": proposal.reply or None,
            "edited": proposal.edited,
            "applied_version": proposal.applied_version,
            "purged": proposal.purged,
            "url": proposal.url,
            **proposal.change,
        }
        for proposal in proposals
    ]


OPERATIONS = [
    Operation(
        name="propose",
        method="POST",
        route="/proposals",
        description=_(
            "Ask for the owner’s yes, after approval_required. file_change takes path, base_version and "
            "one of body, edits, to, delete; record_delete takes records. Nothing changes until the owner "
            "approves: give them the answer’s url, and go on with other work."
        ),
        arguments=ProposeArguments,
        answer=ProposalSerializer,
        handler=propose,
        scopes=(Scope.FILES, Scope.RECORDS),
        creates=True,
    ),
    Operation(
        name="list_proposals",
        method="GET",
        route="/proposals",
        description=_(
            "Every agent’s proposals, newest first, without their text. Look here before you propose."
        ),
        arguments=ListProposalsArguments,
        answer=ProposalsSerializer,
        handler=list_proposals,
    ),
    Operation(
        name="read_proposal",
        method="GET",
        route="/proposals/{id}",
        description=_(
            "One proposal, with its status and the owner’s reply. If it is stale or changes were requested, "
            "read the target again and propose anew, with replaces."
        ),
        arguments=ProposalIdArguments,
        answer=ProposalSerializer,
        handler=read_proposal,
    ),
    Operation(
        name="withdraw_proposal",
        method="POST",
        route="/proposals/{id}/withdraw",
        description=_(
            "Take back a pending proposal of your own. On already_decided, read it for the answer."
        ),
        arguments=ProposalIdArguments,
        answer=ProposalSerializer,
        handler=withdraw_proposal,
        scopes=(Scope.FILES, Scope.RECORDS),
    ),
]
