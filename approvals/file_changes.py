"""The `file_change` proposal."""

from collections.abc import Sequence

from approvals.models import Proposal
from approvals.proposing import submit
from dossier.bodies import check_storable
from dossier.checks import Change
from dossier.paths import department_of
from dossier.reading import live_files
from dossier.services import apply_change, check_change
from dossier.storage import row_for
from office.models import Actor
from office.screening import screen


def propose_file_change(
    *, actor: Actor, change: Change, note: str, replaces: str = ""
) -> tuple[Proposal, bool]:
    checked = check_change(actor=actor, change=change, note=note)
    if change.edits:
        # The proposal stores the edits themselves, and they may hold text that the result does not.
        quoted = "\n\n".join(text for edit in change.edits for text in (edit["old"], edit["new"]))
        check_storable(quoted)
        screen(actor=actor, place=change.path, parts={"edits": quoted}, policy=checked.policy)
    path = row_for(change.path).path
    draft = Proposal(
        kind=Proposal.Kind.FILE_CHANGE,
        proposed_by=actor,
        note=note,
        target=path,
        department=department_of(path),
        change=_given(
            path=path, base_version=change.base_version, to=change.to, delete=change.delete or None
        ),
        text=_given(body=change.body, edits=change.edits),
    )
    return submit(draft, replaces=replaces)


def _given(**arguments: object) -> dict[str, object]:
    return {name: value for name, value in arguments.items() if value is not None}


def change_of(proposal: Proposal) -> Change:
    return Change(**proposal.change, **proposal.text)


def stale_ids(proposals: Sequence[Proposal]) -> set[int]:
    keys = {proposal.change.get(end, "").lower() for proposal in proposals for end in ("path", "to")}
    versions = dict(live_files().filter(key__in=keys).values_list("key", "version"))
    return {
        proposal.pk
        for proposal in proposals
        if versions.get(proposal.change["path"].lower(), 0) != proposal.change["base_version"]
        or proposal.change.get("to", "").lower() in versions
    }


def apply(owner: Actor, proposal: Proposal, change: Change) -> None:
    """Applies the change as proposed, or as the owner amended it."""
    saved = apply_change(actor=owner, change=change, note=proposal.note, credit=proposal.proposed_by)
    proposal.applied_version = saved.file.version
