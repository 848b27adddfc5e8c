"""The `file_change` proposal."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from approvals.items import LONG_ARGUMENTS, ItemsReview, items_of, stale_ids, without_text
from approvals.kinds import Kind
from approvals.models import Proposal
from approvals.proposing import submit
from dossier import bodies
from dossier.checks import Change
from dossier.operations import Replacement, edits_field
from dossier.paths import department_of
from dossier.services import check_change
from dossier.storage import row_for, spelled_as_its_folders
from office.catalogue.answers import AnswerSerializer
from office.catalogue.arguments import Arguments, RawText, Version
from office.guard import Policy
from office.models import Actor
from office.refusals import Refusal
from office.screening import screen, screen_secrets

WAYS_TO_CHANGE = ("body", "edits", "to", "delete")
USAGE = _("A file_change takes path, base_version and exactly one of body, edits, to and delete.")


class FileArguments(Arguments):
    path = RawText(required=False, help_text=_("The file to create, change, move or delete."))
    base_version = Version(required=False, help_text=_("The file’s version that you read; 0 for a new file."))
    body = RawText(required=False, help_text=_("The file’s whole new text."))
    edits = edits_field(required=False)
    to = RawText(required=False, help_text=_("The new path, to move the file."))
    delete = serializers.BooleanField(required=False, help_text=_("true, to delete the file."))


class FileAnswer(AnswerSerializer):
    path = serializers.CharField(required=False)
    base_version = serializers.IntegerField(required=False)
    body = serializers.CharField(required=False)
    edits = Replacement(many=True, required=False)
    to = serializers.CharField(required=False)
    delete = serializers.BooleanField(required=False)


def _propose(*, actor: Actor, note: str, replaces: str, **given: Any) -> tuple[Proposal, bool]:
    return propose_file_change(actor=actor, change=change_from(given), note=note, replaces=replaces)


def change_from(given: dict[str, Any]) -> Change:
    # An empty value is absent, except a body that stands alone, which is refused as an empty body.
    ways = [way for way in WAYS_TO_CHANGE if given.get(way)] or [way for way in ["body"] if way in given]
    wrong = [name for name in ("path", "base_version") if name not in given]
    wrong += [] if len(ways) == 1 else ways or ["body"]
    if wrong:
        raise Refusal("invalid_arguments", str(USAGE), fields={name: [str(USAGE)] for name in wrong})
    return Change(**{name: given[name] for name in ("path", "base_version", *ways)})


def propose_file_change(
    *, actor: Actor, change: Change, note: str, replaces: str = ""
) -> tuple[Proposal, bool]:
    given = checked_arguments(actor, change, note)
    draft = Proposal(
        kind=Proposal.Kind.FILE_CHANGE,
        proposed_by=actor,
        note=note,
        target=given["path"],
        department=department_of(change.path),
        change=without_text(given),
        text={name: given[name] for name in LONG_ARGUMENTS if name in given},
    )
    return submit(draft, replaces=replaces)


def checked_arguments(
    actor: Actor, change: Change, note: str, policy: Policy | None = None
) -> dict[str, Any]:
    checked = check_change(actor=actor, change=change, note=note, policy=policy)
    if change.edits:
        # The proposal stores the edits themselves, and they may hold text that the result does not.
        quoted = [
            text for edit in change.edits for text in (edit["old"], edit["new"]) if text not in checked.body
        ]
        bodies.check_storable("".join(quoted))
        screen_secrets(actor=actor, place=change.path, parts={"edits": "\n\n".join(quoted)})
        # An edit has to quote the former phone number that it takes out of the file.
        base = row_for(change.path).body
        brought = "\n\n".join(text for text in quoted if text not in base)
        screen(actor=actor, place=change.path, parts={"edits": brought}, policy=checked.policy)
    given = {
        "path": spelled_as_its_folders(row_for(change.path).path),
        "base_version": change.base_version,
        "body": change.body,
        "edits": change.edits,
        "to": change.to and spelled_as_its_folders(change.to),
        "delete": change.delete or None,
    }
    return {name: value for name, value in given.items() if value is not None}


KIND = Kind(
    name="file_change",
    arguments=FileArguments,
    usage=USAGE,
    propose=_propose,
    answer=FileAnswer,
    title=lambda proposal, exact: items_of(proposal)[0].title(exact=exact),
    stale_ids=stale_ids,
    review=ItemsReview,
)
