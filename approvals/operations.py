from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from approvals.deciding import stale_ids
from approvals.kinds import KINDS
from approvals.models import Proposal
from approvals.proposing import get_proposal, withdraw
from approvals.warnings import warnings_about
from office.catalogue.answers import ActorSerializer, AnswerSerializer, Paged, WarningSerializer
from office.catalogue.arguments import Arguments, Text, cursor_field
from office.catalogue.operation import Answer, Created, Operation, register, timestamp
from office.models import Actor
from office.models.actors import Scope
from office.paging import newest_first
from office.refusals import Refusal

PAGE_SIZE = 50


class ProposeArguments(Arguments):
    def get_fields(self) -> dict[str, Any]:
        return {
            "kind": serializers.ChoiceField(list(KINDS)),
            "note": Text(help_text=_("Why, in plain words for the owner.")),
            **{
                name: field
                for kind in KINDS.values()
                for name, field in kind.arguments().get_fields().items()
            },
            "replaces": Text(
                required=False, help_text=_("The id of a pending proposal of yours that this one corrects.")
            ),
        }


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

    def get_fields(self) -> dict[str, Any]:
        added = {name: field for kind in KINDS.values() for name, field in kind.answer().get_fields().items()}
        return super().get_fields() | added


class ProposedSerializer(ProposalSerializer):
    warnings = WarningSerializer(many=True)


class ProposalsSerializer(Paged):
    proposals = ProposalSerializer(many=True)


def propose(actor: Actor, kind: str, note: str, replaces: str = "", **given: Any) -> Answer:
    own = {name: given.pop(name) for name in KINDS[kind].arguments().get_fields() if name in given}
    if extra := [name for name, value in given.items() if value]:
        usage = str(KINDS[kind].usage)
        raise Refusal("invalid_arguments", usage, fields={name: [usage] for name in extra})
    proposal, is_new = KINDS[kind].propose(actor=actor, note=note, replaces=replaces, **own)
    answer = {**_whole(proposal), "warnings": warnings_about(proposal)}
    return Created(answer) if is_new else answer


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
            "reply": None if proposal.is_pending else proposal.reply or None,
            "edited": proposal.edited,
            "applied_version": proposal.applied_version,
            "purged": proposal.purged,
            "url": proposal.url,
            **proposal.change,
        }
        for proposal in proposals
    ]


register(
    Operation(
        name="propose",
        method="POST",
        route="/proposals",
        description=_(
            "Ask for the owner’s yes, after approval_required. file_change takes path, base_version and "
            "one of body, edits, to, delete; change_set takes changes, for what goes together; record_delete "
            "takes records. Nothing changes until the owner approves: give them the answer’s url, and go on "
            "with other work."
        ),
        arguments=ProposeArguments,
        answer=ProposedSerializer,
        handler=propose,
        scopes=(Scope.FILES, Scope.RECORDS, Scope.SITES),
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
        scopes=(Scope.FILES, Scope.RECORDS, Scope.SITES),
    ),
    order=40,
)
