"""Every way in which a file changes. Each checks first, then stores in one short transaction."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from dossier import bodies, storage
from dossier.checks import Change, Checked, check_base, check_content, check_essentials, check_place
from dossier.links.queries import link_warnings
from dossier.models import File
from dossier.reading import get_version
from dossier.storage import Authorship, Content
from office.activity import checked_note
from office.actors import require_owner
from office.guard import Policy
from office.models import Actor, Event
from office.refusals import Refusal
from office.transactions import writing


@dataclass(frozen=True)
class Saved:
    file: File
    created: bool = False
    changed: bool = True
    warnings: list[dict[str, str]] = field(default_factory=list)


def write_file(*, actor: Actor, path: str, body: str, base_version: int, note: str) -> Saved:
    return apply_change(
        actor=actor, change=Change(path=path, body=body, base_version=base_version), note=note
    )


def restore_file(*, actor: Actor, path: str, version: int, base_version: int, note: str) -> Saved:
    """Makes an old version's text the newest version."""
    require_owner(actor)
    change = Change(path=path, body=get_version(path, version).body, base_version=base_version)
    return _apply(actor, change, Authorship(actor, note, Event.Action.RESTORED))


def apply_change(*, actor: Actor, change: Change, note: str, credit: Actor | None = None) -> Saved:
    """`credit` is the agent that history names, when the owner applies what it proposed."""
    if credit is None:
        return _apply(actor, change, Authorship(actor, note))
    require_owner(actor)
    return _apply(actor, change, Authorship(credit, note, details={"approved_by": actor.name}))


def check_change(*, actor: Actor, change: Change, note: str, policy: Policy | None = None) -> Checked:
    """Checks a change as if the owner had said yes, under the policy that will then hold. Changes nothing."""
    checked_note(note)
    check_place(actor, change)
    checked = check_content(actor, change, note, policy)
    check_base(file := storage.row_for(change.path), change)
    if change.to is not None:
        _check_it_moves(file, change.to)
    return checked


def _apply(actor: Actor, change: Change, by: Authorship) -> Saved:
    checked_note(by.note)
    check_place(actor, change)
    check_essentials(actor, change)
    checked = check_content(actor, change, by.note)
    content = Content.of(change.paths[-1], checked.body)
    with writing():
        file = storage.row_for(change.path)
        check_base(file, change)
        if change.delete:
            warnings = link_warnings(file, is_moved=False)
            storage.remove(file, by)
            return Saved(file, warnings=warnings)
        if change.to is not None:
            return _move(file, change.to, content, by)
        before, created = file.body, file.deleted
        if before != content.body:
            storage.store(file, content, by)
            if checked.company:
                checked.company.save()
    return Saved(file, created, before != file.body, bodies.warnings_for(file.path, before, file.body))


def _check_it_moves(file: File, to: str) -> None:
    if storage.spelled_as_its_folders(to) == file.path:
        message = _("The file is already there. A folder keeps its spelling unless the owner renames it.")
        raise Refusal("path_conflict", message, path=to)


def _move(file: File, to: str, content: Content, by: Authorship) -> Saved:
    _check_it_moves(file, to)
    warnings = [] if to.lower() == file.key else link_warnings(file, is_moved=True)
    moved = storage.move(file, to, content, by)
    return Saved(moved, warnings=bodies.warnings_for(moved.path, "", moved.body) + warnings)
