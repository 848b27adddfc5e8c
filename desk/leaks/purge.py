"""Destroys the whole text of a file's version, or of a proposal."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from approvals.proposing import get_proposal
from approvals.subjects import ProposalSubject
from dossier.bodies import normalised
from dossier.checks import Change
from dossier.reading import get_row, get_version, live_files
from dossier.services import apply_change
from dossier.subjects import FileSubject
from office.actors import require_owner
from office.guard import Policy
from office.jobs.running import stop_jobs_that_hold
from office.models import Actor
from office.registry.redacting import texts_in
from office.registry.subjects import Parts, Subject, subjects
from office.screening import company_policy, findings_in
from office.transactions import in_turns, writing
from office.wiping import try_to_finish_wiping, wiping


def purge_version(*, actor: Actor, path: str, version: int) -> bool:
    """Also purges old versions with the very same text. A file that is at this version is deleted.

    False while the database's files may keep a copy, as for `purge_proposal`.
    """
    require_owner(actor)
    with writing():
        file, row = get_row(path), version_to_purge(path, version)
        if file.version == version and not file.deleted:
            apply_change(
                actor=actor, change=Change(path=path, base_version=version, delete=True), note=_("Purged")
            )
    # The version itself goes last, so that a purge cut short can be done again.
    copies = sorted(old_copies(row), key=lambda copy: copy.pk == row.pk)
    in_turns(_purge(actor, quoting(row, copies), copies), turn=wiping)
    return _finish(row.body, row.history_change_reason)


def _purge(actor: Actor, quotes: list[Subject], copies: list[Any]) -> Iterator[None]:
    for subject in quotes:
        subject.purge(actor)
        yield
    for copy in copies:
        FileSubject.purge_version(actor, copy)
        yield


def purge_proposal(*, actor: Actor, id: int) -> bool:
    require_owner(actor)
    with wiping():
        ProposalSubject(get_proposal(id)).purge(actor)
    return _finish()


def _finish(body: str = "", note: str | None = None) -> bool:
    holds = _holding(body, note)

    def is_quoted(kept: Any) -> bool:
        texts = list(texts_in(kept))
        return bool(body and body in map(normalised, texts)) or holds({"body": "\n\n".join(texts)})

    stop_jobs_that_hold(is_quoted)
    return try_to_finish_wiping()


def version_to_purge(path: str, version: int) -> Any:
    """A deletion has no text, but it has a note."""
    deletion = get_row(path).history.filter(version=version, deleted=True, purged=False).first()
    return deletion or get_version(path, version)


def current_copies(row: Any) -> QuerySet[Any]:
    """Files that have this text now, which a purge leaves."""
    return live_files().filter(length=row.length, body=row.body).exclude(id=row.id, version=row.version)


def old_copies(row: Any) -> list[Any]:
    """A move or a restore repeats a text."""
    if row.deleted:
        return [row]
    kept = set(current_copies(row).values_list("id", "version"))
    same = type(row).objects.filter(length=row.length, body=row.body, deleted=False).defer("body")
    return [copy for copy in same if (copy.id, copy.version) not in kept]


def quoting(row: Any, copies: list[Any]) -> list[Subject]:
    """What else goes with these versions, for having their text or what the guard finds in it."""
    versions = {(copy.key, copy.version) for copy in copies}
    holds = _holding(row.body, row.history_change_reason)
    return [subject for kind in subjects().values() for subject in kind.quoting(versions, holds)]


def _holding(body: str, note: str | None) -> Callable[[Parts], bool]:
    policy = company_policy()
    values = _values_in(f"{body}\n\n{note or ''}", policy)

    def holds(parts: Parts) -> bool:
        if body and normalised(parts["body"]) == body:
            return True
        text = "\n\n".join(parts.values())
        # A password may come without its label, and a phone number in another spelling.
        return any(value in text for value in values) or bool(values and values & _values_in(text, policy))

    return holds


def _values_in(text: str, policy: Policy) -> set[str]:
    return {finding.value for _part, finding in findings_in({"body": text}, policy)}
