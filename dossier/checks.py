"""A change to a file, and the checks that come before it is applied or proposed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from dossier import bodies, paths
from dossier.bodies import Edit
from dossier.company_file import company_from
from dossier.links.carrying import with_links_carried
from dossier.models import File
from dossier.reading import no_such_file
from dossier.storage import row_for
from office.actors import require_department, require_scope
from office.diffs import short_unified_diff
from office.guard import Policy
from office.models import Actor, Company
from office.models.actors import Scope
from office.refusals import Refusal
from office.screening import company_policy, screen

SHORT_DIFF = 4000


@dataclass(frozen=True, kw_only=True)
class Change:
    """Has exactly one of `body`, `edits`, `to` and `delete`."""

    path: str
    base_version: int
    body: str | None = None
    edits: Sequence[Edit] | None = None
    to: str | None = None
    delete: bool = False

    @property
    def paths(self) -> list[str]:
        return [self.path] if self.to is None else [self.path, self.to]

    @property
    def removes_path(self) -> bool:
        return self.delete or self.to is not None


@dataclass(frozen=True)
class Checked:
    # The text that the change leads to; empty for a deletion.
    body: str
    # The guard's policy for that text, and the company's settings where the file is `company.json`.
    policy: Policy
    company: Company | None


def check_place(actor: Actor, change: Change) -> None:
    require_scope(actor, Scope.FILES)
    for path in change.paths:
        paths.check_writable(path)
    for department in filter(None, map(paths.department_of, change.paths)):
        require_department(actor, department)


def check_essentials(actor: Actor, change: Change) -> None:
    if actor.is_agent and any(map(paths.is_essential, change.paths)):
        message = _(
            "This file shapes the whole company, so it changes only with the owner’s yes. "
            "Send the same change to “propose”, with kind “file_change”."
        )
        raise Refusal("approval_required", message, proposal_kind="file_change")


def check_content(
    actor: Actor,
    change: Change,
    note: str,
    policy: Policy | None = None,
    moves: Mapping[str, str] | None = None,
) -> Checked:
    """`moves` gives the new path of each key, where several files move together."""
    if change.removes_path and change.path.lower() == paths.COMPANY_FILE:
        raise Refusal("forbidden", _("company.json can be changed, but not moved or deleted."))
    # A name that slipped through must not keep its file from being renamed or deleted.
    parts = {"path": "" if change.removes_path else change.path, "to": change.to or "", "note": note}
    if change.delete:
        screen(actor=actor, place=change.path, parts=parts, policy=(policy := policy or company_policy()))
        return Checked("", policy, None)

    body = bodies.normalised(change.body) if change.body is not None else _from_base(actor, change, parts)
    if change.to is not None:
        body = with_links_carried(change.path, body, moves or {change.path.lower(): change.to})
    company = check_body(change.paths[-1], body)
    # The new company.json judges itself, which is how a new public contact gets in.
    policy = company_policy(company) if company or not policy else policy
    screen(actor=actor, place=change.path, parts={"body": body, **parts}, policy=policy)
    return Checked(body, policy, company)


def check_body(path: str, body: str) -> Company | None:
    """All but the guard. For `company.json`, gives the company as this text would make it."""
    bodies.check_text(body)
    document = bodies.checked_json(body) if path.lower().endswith(".json") else None
    return company_from(document) if path.lower() == paths.COMPANY_FILE else None


def _from_base(actor: Actor, change: Change, parts: dict[str, str]) -> str:
    """The text after an edit or a move. Only the base gives it, so its version is checked early."""
    file = row_for(change.path)
    if file.deleted or file.version != change.base_version or is_blocked(change):
        new_text = "\n".join(edit["new"] for edit in change.edits or [])
        if file.key != paths.COMPANY_FILE:
            screen(actor=actor, place=change.path, parts={"edits": new_text, **parts})
        check_base(file, change)
    return bodies.edited(file.body, change.edits or [])


def check_base(file: File, change: Change) -> None:
    if file.deleted and change.body is None and (not file.version or not change.base_version):
        raise no_such_file()
    if change.base_version != file.current_version:
        raise _stale(file, change.base_version)
    if is_blocked(change):
        raise Refusal(
            "path_conflict", _("There is already a file at that path. Choose another."), path=change.to
        )


def is_blocked(change: Change) -> bool:
    """Whether another file is where this one would move. A change of case alone meets none."""
    to = change.to
    return (
        to is not None
        and (to == change.path or to.lower() != change.path.lower())
        and not row_for(to).deleted
    )


def _stale(file: File, base_version: int) -> Refusal:
    if file.deleted:
        return Refusal(
            "stale_version", _("There is no such file now. To make it, use version 0."), current_version=0
        )
    message = _("The file is now at version %(version)d. Read it again, and redo your change on that text.")
    base = file.history.filter(version=base_version, deleted=False, purged=False).first()
    diff = base and short_unified_diff(base.body, file.body, limit=SHORT_DIFF)
    return Refusal(
        "stale_version",
        message % {"version": file.version},
        current_version=file.version,
        **({"diff": diff} if diff else {}),
    )
