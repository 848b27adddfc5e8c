"""Every way in which a file changes. Each checks first, then stores in one short transaction."""

from dataclasses import dataclass, field, replace

from dossier import bodies, storage
from dossier.checks import Change, Checked, check_base, check_content, check_essentials, check_place
from dossier.models import File
from dossier.reading import get_version
from dossier.storage import Authorship, Content
from office.activity import checked_note
from office.actors import require_owner
from office.guard import Policy
from office.models import Actor, Event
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
    check_base(storage.row_for(change.path), change)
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
            storage.remove(file, by)
            return Saved(file)
        if change.to is not None:
            return _move(file, storage.row_for(change.to), content, by)
        before, created = file.body, file.deleted
        if before != content.body:
            storage.store(file, content, by)
            if checked.company:
                checked.company.save()
    return Saved(file, created, before != file.body, bodies.warnings_for(file.path, before, file.body))


def _move(source: File, target: File, content: Content, by: Authorship) -> Saved:
    moved = replace(by, action=Event.Action.MOVED)
    storage.remove(source, replace(moved, details={**by.details, "to": target.path}))
    storage.store(target, content, replace(moved, details={**by.details, "from": source.path}))
    return Saved(target, warnings=bodies.warnings_for(target.path, "", target.body))
