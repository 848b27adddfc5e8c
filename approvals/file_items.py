"""A proposed change to a file, against the file as it is now."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from approvals.file_changes import FileArguments, change_from, checked_arguments
from approvals.items import Item, texts_of
from dossier import bodies
from dossier.checks import Change, is_blocked
from dossier.company_file import company_from
from dossier.links.carrying import with_links_carried
from dossier.models import File
from dossier.names import FIELD_LABELS, plain_name
from dossier.paths import COMPANY_FILE
from dossier.reading import live_files
from dossier.services import apply_change
from dossier.storage import row_for
from office.diffs import is_long
from office.guard import Policy
from office.jsontext import parse_json
from office.merging import Choices, Conflict, Merged, merge, merge_json
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.rehearsal import rehearsed
from office.screening import company_policy

# Past this many conflicts in a file, one answer settles them all.
MOST_QUESTIONS = 15


@dataclass(frozen=True)
class Question:
    """A conflict as the page asks it."""

    name: str
    label: str
    conflict: Conflict

    @property
    def sides(self) -> list[tuple[str, str, str | None]]:
        """Each answer, its label and its text."""
        return [
            ("current", _("Keep mine"), self.conflict.current),
            ("proposed", _("Take the proposal’s"), self.conflict.proposed),
            *([("both", _("Keep both"), None)] if self.conflict.can_keep_both else []),
        ]

    def answer_in(self, choices: Mapping[str, str], otherwise: str = "") -> str:
        if choices.get(self.name) in [side for side, _label, _text in self.sides]:
            return choices[self.name]
        if not otherwise:
            raise invalid_argument("choices", _("Choose what to keep wherever the two changes clash."))
        return otherwise


def _as_one(conflicts: list[Conflict]) -> Conflict:
    def listed(side: str) -> str:
        return "".join(
            f"{each.field}: {getattr(each, side)}\n" if each.field else getattr(each, side)
            for each in conflicts
        )

    return Conflict(listed("current"), listed("proposed"), all(each.can_keep_both for each in conflicts))


class FileItem(Item):
    """For a proposal that has ended, shows what it asked, or what was applied in its place."""

    key = "path"
    arguments = FileArguments
    template_name = "approvals/file_change.html"

    @classmethod
    def check(cls, actor: Actor, given: dict[str, Any], note: str, policy: Policy) -> dict[str, Any]:
        return checked_arguments(actor, change_from(given), note, policy)

    @classmethod
    def stale_among(cls, items: Sequence["FileItem"]) -> list[Item]:
        keys = {path.lower() for item in items for path in item.places}
        versions = dict(live_files().filter(key__in=keys).values_list("key", "version"))
        return [
            item
            for item in items
            if versions.get(item.path.lower(), 0) != item.given["base_version"]
            or any(path.lower() in versions for path in item.places if path.lower() != item.path.lower())
        ]

    @property
    def path(self) -> str:
        return str(self.given["path"])

    @property
    def places(self) -> list[str]:
        return Change(**self.given).paths

    @property
    def name(self) -> str:
        return plain_name(self.path)

    def title(self, *, exact: bool = False) -> str:
        names = {"path": self.path if exact else self.name}
        if self.given.get("delete"):
            return _("Delete %(path)s") % names
        if not (to := self.given.get("to")):
            return (_("Change %(path)s") if self.given["base_version"] else _("Create %(path)s")) % names
        if exact:
            return _("Move %(path)s to %(to)s") % {**names, "to": to}
        if plain_name(to) == self.name:
            return _("Move %(path)s") % names
        return _("Turn %(path)s into %(to)s") % {**names, "to": plain_name(to)}

    @cached_property
    def file(self) -> File:
        return row_for(self.path)

    @property
    def rewording(self) -> dict[str, Any] | None:
        """The owner's own `body`, and its `base_version`."""
        return dict(self.proposal.rewordings.get(str(self.index), {})) or None

    @cached_property
    def change(self) -> Change:
        if self.rewording:
            return Change(path=self.path, **self.rewording)
        texts = texts_of(self.proposal)
        return Change(**(texts[self.index] if texts else {}) | self.given)

    @cached_property
    def stale(self) -> bool:
        has_moved_on = self.file.current_version != self.change.base_version
        return self.proposal.is_pending and (has_moved_on or is_blocked(self.change))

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
    def applied_version(self) -> int | None:
        return self.proposal.applied_versions.get(str(self.index)) or self.proposal.applied_version

    @property
    def versions(self) -> set[int | None]:
        """Those of the file that it started from, or made."""
        return {self.given["base_version"], self.change.base_version, self.applied_version}

    @cached_property
    def before(self) -> str:
        return self.file.body if self.proposal.is_pending else self.base

    @cached_property
    def after(self) -> str:
        """Where there is a conflict, the file's own side of it."""
        if self.change.to is not None:
            # Its links follow the files that the same yes moves before it.
            so_far = [*self.proposal.change.get("changes", [])[: self.index], self.given]
            moves = {given["path"].lower(): given["to"] for given in so_far if "to" in given}
            return with_links_carried(self.path, self.before, moves)
        if self.change.delete:
            return ""
        if self.proposal.edited and self.applied_version is not None:
            return self._text_at(self.applied_version)
        return self._unsettled.text

    @cached_property
    def questions(self) -> list[Question]:
        labels = FIELD_LABELS.get(self.file.key, {})
        # With the version in its name, an answer never carries over to another conflict.
        prefix = f"choice-{self.index}-{self.file.version}"
        conflicts = self._unsettled.conflicts
        if len(conflicts) > MOST_QUESTIONS:
            conflicts = [_as_one(conflicts)]
        return [
            Question(f"{prefix}-{number}", str(labels.get(conflict.field, conflict.field)), conflict)
            for number, conflict in enumerate(conflicts)
        ]

    @property
    def can_approve(self) -> bool:
        return not (self.change.removes_path and (self.file.deleted or is_blocked(self.change)))

    @property
    def can_reword(self) -> bool:
        return self.proposal.is_pending and not self.change.removes_path

    @property
    def needs_own_page(self) -> bool:
        return is_long(self.file.body, self.proposed) or bool(self.questions)

    @property
    def turn(self) -> int:
        """The guard reads the others by the new `company.json`; a move's links need the files as shown."""
        if self.file.key == COMPANY_FILE:
            return -1
        return 0 if self.change.to else 1

    @property
    def shown(self) -> object:
        return [self.file.current_version, self.after, self.proposed]

    @property
    def texts(self) -> dict[str, str]:
        return {} if self.change.delete else {self.change.paths[-1]: self.after}

    @cached_property
    def newly_allowed(self) -> list[str]:
        """The contacts that the guard would let into every file after this change of `company.json`."""
        if self.file.key != COMPANY_FILE or not self.proposal.is_pending:
            return []
        try:
            company = company_from(parse_json(self.text_with({}, otherwise="proposed")))
        except (Refusal, ValueError):
            return []
        then, now = company_policy(company), company_policy()
        domains = [f"…@{domain}" for domain in then.domains - now.domains]
        return sorted([*domains, *(then.emails - now.emails), *(then.phones - now.phones)])

    def text_with(self, choices: Mapping[str, str], *, otherwise: str = "") -> str:
        """The merged text, each conflict settled as the owner chose."""
        settled = dict(enumerate(question.answer_in(choices, otherwise) for question in self.questions))
        if len(settled) == 1:
            settled = dict.fromkeys(range(len(self._unsettled.conflicts)), settled[0])
        return self._merge(settled).text if settled else self._unsettled.text

    def apply(self, owner: Actor, choices: Mapping[str, str]) -> None:
        change = self.change
        if self.stale and change.removes_path:
            change = replace(change, base_version=self.file.version)
        elif self.stale:
            change = Change(
                path=self.path, body=self.text_with(choices), base_version=self.file.current_version
            )
            self.proposal.edited |= change.body != self.proposed
        self.proposal.edited |= bool(self.rewording)
        if self.file.deleted and change.body == "" and self.stale:
            # The owner chose to leave it deleted.
            self.proposal.applied_versions[str(self.index)] = self.file.version
            return
        credit = None if self.rewording else self.proposal.proposed_by
        saved = apply_change(actor=owner, change=change, note=self.proposal.note, credit=credit)
        if "changes" in self.proposal.change:
            self.proposal.applied_versions[str(self.index)] = saved.file.version
        else:
            self.proposal.applied_version = saved.file.version

    def _text_at(self, version: int) -> str:
        row = self.file.history.filter(version=version).first() if version and self.file.pk else None
        return str(row.body) if row else ""

    @cached_property
    def _unsettled(self) -> Merged:
        return self._merge({})

    def _merge(self, choices: Choices) -> Merged:
        if not self.stale or self.change.removes_path:
            return Merged(self.proposed)
        if self.file.deleted:
            text = self.proposed if choices.get(0) == "proposed" else ""
            return Merged(text, [Conflict("", self.proposed, can_keep_both=False)])
        by_format = merge_json if self.file.key.endswith(".json") else merge
        texts = self.base, self.file.body, self.proposed
        return by_format(*texts, choices) if choices else rehearsed(by_format, *texts)
