"""The one way to destroy a file's text: for a secret or a contact that slipped through."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from approvals.models import Proposal
from approvals.proposing import close, get_proposal
from desk.leaks.rescan import proposed_text
from dossier.bodies import normalised
from dossier.checks import Change
from dossier.models import Deploy
from dossier.paths import department_of, is_site_path
from dossier.reading import get_row, get_version, live_files
from dossier.search.index import forget_deleted_terms
from dossier.services import apply_change
from office.activity import log_event
from office.actors import require_owner
from office.guard import Policy
from office.models import Actor, Event
from office.screening import company_policy, findings_in
from office.transactions import flush_deleted_text, writing


def purge_version(*, actor: Actor, path: str, version: int) -> None:
    """Also purges old versions with the very same text. A file that is at this version is deleted."""
    require_owner(actor)
    with writing():
        file, row = get_row(path), version_to_purge(path, version)
        if file.version == version and not file.deleted:
            apply_change(
                actor=actor, change=Change(path=path, base_version=version, delete=True), note=_("Purged")
            )
        copies = old_copies(row)
        for proposal in proposals_holding(row, copies):
            _empty_proposal(actor, proposal)
        for copy in copies:
            _empty_version(actor, copy)
        forget_deleted_terms()
    flush_deleted_text()


def purge_proposal(*, actor: Actor, id: int) -> None:
    require_owner(actor)
    with writing():
        _empty_proposal(actor, get_proposal(id))
    flush_deleted_text()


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


def proposals_holding(row: Any, copies: list[Any]) -> list[Proposal]:
    """Those that made one of these versions, started from one, or hold what the guard finds in them."""
    versions = {(copy.key, copy.version) for copy in copies}
    policy = company_policy()
    values = _values_in(f"{row.body}\n\n{row.history_change_reason or ''}", policy)

    def holds_it(proposal: Proposal) -> bool:
        key, text = proposal.target.lower(), proposed_text(proposal)
        is_related = {(key, proposal.applied_version), (key, proposal.change["base_version"])} & versions
        if is_related or (row.body and normalised(text) == row.body):
            return True
        text = f"{text}\n\n{proposal.note}\n\n{proposal.reply}"
        # A password may come without its label, and a phone number in another spelling.
        return any(value in text for value in values) or bool(values and values & _values_in(text, policy))

    proposals = Proposal.objects.filter(kind=Proposal.Kind.FILE_CHANGE, purged=False)
    return list(filter(holds_it, proposals.iterator(chunk_size=100)))


def _values_in(text: str, policy: Policy) -> set[str]:
    return {finding.value for _part, finding in findings_in({"body": text}, policy)}


def _empty_version(actor: Actor, row: Any) -> None:
    if is_site_path(row.key) and (note := row.history_change_reason):
        _empty_deploy_note(site=row.key.split("/")[1], note=note)
    emptied = {"body": "", "description": "", "length": 0, "history_change_reason": "", "purged": True}
    type(row).objects.filter(pk=row.pk).update(**emptied)
    about = {"kind": Event.Kind.FILE, "key": row.key, "version": row.version}
    Event.objects.filter(**about).update(note="")
    log_event(actor, Event.Action.PURGED, target=row.path, department=department_of(row.key), **about)


def _empty_deploy_note(*, site: str, note: str) -> None:
    """A site's file takes its note from the deploy, which keeps copies of its own."""
    Deploy.objects.filter(site__name=site, note=note).update(note="")
    Event.objects.filter(kind=Event.Kind.SITE, key=site, note=note).update(note="")


def _empty_proposal(actor: Actor, proposal: Proposal) -> None:
    if proposal.is_pending:
        close(proposal, actor, Proposal.Status.REJECTED)
    proposal.text, proposal.purged = {}, True
    proposal.note = proposal.reply = proposal.digest = ""
    proposal.save()
    about = {"kind": Event.Kind.PROPOSAL, "key": str(proposal.pk)}
    Event.objects.filter(**about).update(note="")
    log_event(actor, Event.Action.PURGED, **about)
