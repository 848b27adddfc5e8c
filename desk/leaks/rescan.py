"""Reads everything again, for what came in before the guard knew it."""

from collections.abc import Iterator
from dataclasses import dataclass

from approvals.models import Proposal
from dossier.models import File
from dossier.reading import live_files
from office.guard import Policy
from office.screening import company_policy, describe, findings_in


@dataclass(frozen=True)
class FlaggedVersion:
    path: str
    version: int
    is_current: bool
    findings: list[str]


def flagged_versions() -> Iterator[FlaggedVersion]:
    policy = company_policy()
    current = dict(live_files().values_list("id", "version"))
    versions = File.history.filter(purged=False).order_by("key", "-version")
    columns = ("id", "path", "version", "body", "history_change_reason")
    for id, path, version, body, note in versions.values_list(*columns).iterator(chunk_size=100):
        if findings := _described({"body": body, "path": path, "note": note or ""}, policy):
            yield FlaggedVersion(path, version, current.get(id) == version, findings)


def flagged_proposals() -> Iterator[tuple[Proposal, list[str]]]:
    policy = company_policy()
    for proposal in Proposal.objects.filter(purged=False).order_by("-id").iterator(chunk_size=100):
        parts = {"body": proposed_text(proposal), "note": proposal.note, "reply": proposal.reply}
        if findings := _described(parts, policy):
            yield proposal, findings


def proposed_text(proposal: Proposal) -> str:
    edits = (text for edit in proposal.text.get("edits", []) for text in (edit["old"], edit["new"]))
    return proposal.text.get("body") or "\n\n".join(edits)


def _described(parts: dict[str, str], policy: Policy) -> list[str]:
    return [describe(part, finding) for part, finding in findings_in(parts, policy)[:10]]
