"""The `file_change` proposal."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from approvals.kinds import Kind
from approvals.models import Proposal
from approvals.proposing import submit
from dossier import bodies
from dossier.checks import Change
from dossier.company_file import company_from
from dossier.models import Folder
from dossier.operations import Replacement, edits_field
from dossier.paths import COMPANY_FILE, department_of, folders_above
from dossier.reading import live_files
from dossier.services import apply_change, check_change
from dossier.storage import row_for
from office.catalogue.answers import AnswerSerializer
from office.catalogue.arguments import Arguments, RawText, Version
from office.diffs import is_long
from office.jsontext import parse_json
from office.merging import Conflict, merge
from office.models import Actor
from office.refusals import Refusal
from office.screening import company_policy, screen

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
    # An empty value is absent, except a body that stands alone, which is refused as an empty body.
    ways = [way for way in WAYS_TO_CHANGE if given.get(way)] or [way for way in ["body"] if way in given]
    wrong = [name for name in ("path", "base_version") if name not in given]
    wrong += [] if len(ways) == 1 else ways or ["body"]
    if wrong:
        raise Refusal("invalid_arguments", str(USAGE), fields={name: [str(USAGE)] for name in wrong})
    change = Change(**{name: given[name] for name in ("path", "base_version", *ways)})
    return propose_file_change(actor=actor, change=change, note=note, replaces=replaces)


def propose_file_change(
    *, actor: Actor, change: Change, note: str, replaces: str = ""
) -> tuple[Proposal, bool]:
    checked = check_change(actor=actor, change=change, note=note)
    file = row_for(change.path)
    path = _spelling_of(change.path)
    if change.edits:
        # The proposal stores the edits themselves, and they may hold text that the result does not.
        quoted = [
            text for edit in change.edits for text in (edit["old"], edit["new"]) if text not in checked.body
        ]
        bodies.check_storable("".join(quoted))
        policy = company_policy() if file.key == COMPANY_FILE else checked.policy
        screen(actor=actor, place=file.path, parts={"edits": "\n\n".join(quoted)}, policy=policy)
    draft = Proposal(
        kind=Proposal.Kind.FILE_CHANGE,
        proposed_by=actor,
        note=note,
        target=path,
        department=department_of(file.key),
        change=_given(
            path=path,
            base_version=change.base_version,
            to=change.to and _spelling_of(change.to),
            delete=change.delete or None,
        ),
        text=_given(body=change.body, edits=change.edits),
    )
    return submit(draft, replaces=replaces)


def _spelling_of(path: str) -> str:
    """As the file or its folders were first spelled, which is how a yes would store it."""
    path = row_for(path).path
    folder = Folder.objects.filter(key__in=folders_above(path.lower())).order_by("-key").first()
    return folder.path + path[len(folder.key) :] if folder else path


def _given(**arguments: object) -> dict[str, object]:
    return {name: value for name, value in arguments.items() if value is not None}


def stale_ids(proposals: Sequence[Proposal]) -> set[int]:
    keys = {proposal.change.get(end, "").lower() for proposal in proposals for end in ("path", "to")}
    versions = dict(live_files().filter(key__in=keys).values_list("key", "version"))
    return {
        proposal.pk
        for proposal in proposals
        if versions.get(proposal.change["path"].lower(), 0) != proposal.change["base_version"]
        or proposal.change.get("to", "").lower() in versions
    }


def _title(proposal: Proposal, name: str) -> str:
    names = {**proposal.change, "path": name}
    if names.get("delete"):
        return _("Delete %(path)s") % names
    if names.get("to"):
        return _("Move %(path)s to %(to)s") % names
    return (_("Change %(path)s") if names["base_version"] else _("Create %(path)s")) % names


class FileReview:
    """What a yes would do to the file as it is now; for a proposal that has ended, what it asked."""

    template_name = "approvals/file_change.html"

    def __init__(self, proposal: Proposal) -> None:
        self.proposal = proposal
        self.change = Change(**proposal.change, **proposal.text)
        self.file = row_for(self.change.path)
        self.stale = proposal.is_pending and bool(stale_ids([proposal]))

    @cached_property
    def base(self) -> str:
        return self._text_at(self.change.base_version)

    @cached_property
    def proposed(self) -> str:
        if self.change.body is not None:
            return bodies.normalised(self.change.body)
        try:
            return "" if self.change.delete else bodies.edited(self.base, self.change.edits or [])
        except Refusal:
            # An erasure rewrote the edits, and they no longer fit.
            return self.base

    @property
    def before(self) -> str:
        return self.file.body if self.proposal.is_pending else self.base

    @cached_property
    def after(self) -> str:
        """Where there is a conflict, the proposed side of it."""
        if self.proposal.edited and self.proposal.applied_version:
            return self._text_at(self.proposal.applied_version)
        if self.change.removes_path:
            return "" if self.change.delete else self.before
        return "".join(part.proposed if isinstance(part, Conflict) else part for part in self._merged)

    @property
    def conflicts(self) -> list[Conflict]:
        return [part for part in self._merged if isinstance(part, Conflict)]

    @property
    def can_approve(self) -> bool:
        if self.change.removes_path:
            return not self.file.deleted and (self.change.to is None or row_for(self.change.to).deleted)
        return not self.conflicts

    @property
    def is_long(self) -> bool:
        return is_long(self.file.body, self.proposed)

    @property
    def shown(self) -> object:
        return [self.file.current_version, self.after]

    @cached_property
    def newly_allowed(self) -> list[str]:
        """The contacts that the guard would let into every file after this change of `company.json`."""
        if self.file.key != COMPANY_FILE or not self.proposal.is_pending:
            return []
        try:
            then, now = company_policy(company_from(parse_json(self.after))), company_policy()
        except (Refusal, ValueError):
            return []
        domains = [f"…@{domain}" for domain in then.domains - now.domains]
        return sorted([*domains, *(then.emails - now.emails), *(then.phones - now.phones)])

    def apply(self, owner: Actor) -> None:
        if not self.stale:
            self._apply(owner, self.change)
        elif self.change.removes_path:
            self._apply(owner, replace(self.change, base_version=self.file.version))
        else:
            self.apply_text(owner, self.after, self.file.current_version)

    def apply_text(self, owner: Actor, body: str, base_version: int) -> None:
        self._apply(owner, Change(path=self.change.path, body=body, base_version=base_version))
        self.proposal.edited = bodies.normalised(body) != bodies.normalised(self.proposed)

    def _apply(self, owner: Actor, change: Change) -> None:
        saved = apply_change(
            actor=owner, change=change, note=self.proposal.note, credit=self.proposal.proposed_by
        )
        self.proposal.applied_version = saved.file.version

    def _text_at(self, version: int) -> str:
        row = self.file.history.filter(version=version).first() if version else None
        return str(row.body) if row else ""

    @cached_property
    def _merged(self) -> list[str | Conflict]:
        if not self.stale or self.change.removes_path or self.file.body == self.proposed:
            return [self.proposed]
        if self.file.deleted:
            return [Conflict(self.file.body, self.proposed)]
        return merge(self.base, self.file.body, self.proposed)


KIND = Kind(
    name="file_change",
    arguments=FileArguments,
    usage=USAGE,
    propose=_propose,
    answer=FileAnswer,
    title=_title,
    notice=_("%(agent)s proposes a change to %(target)s"),
    stale_ids=stale_ids,
    review=FileReview,
)
