"""Brings plain files into the dossier, each as a write of its own."""

from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext as _

from dossier import bodies
from dossier.checks import check_body
from dossier.services import write_file
from dossier.transfer.manifest import digest
from dossier.transfer.planning import Plan, Step, left_out, plan_import
from office.actors import require_owner
from office.imports import ImportReport, Progress
from office.models import Actor, Company
from office.refusals import Refusal
from office.screening import GuardRefusal, company_policy, findings_in


@dataclass
class DossierReport(ImportReport):
    accepted: list[Step] = field(default_factory=list)
    stale: int = 0

    @property
    def fingerprint(self) -> str:
        """Changes with any of the writes that a preview shows."""
        lines = (f"{step.path} {step.base_version} {digest(step.body.encode())}" for step in self.accepted)
        return digest("\n".join(lines).encode())


def import_dossier(
    *,
    actor: Actor,
    source: Path,
    dry_run: bool = False,
    overwrite: bool = False,
    encoding: str = "",
    progress: Progress = iter,
) -> DossierReport:
    require_owner(actor)
    return _carry_out(actor, plan_import(source, overwrite=overwrite, encoding=encoding), dry_run, progress)


def confirm_import(
    *, actor: Actor, source: Path, overwrite: bool, fingerprint: str, encoding: str = ""
) -> DossierReport:
    """Makes the writes of the preview that had this fingerprint, and no others."""
    preview = import_dossier(actor=actor, source=source, dry_run=True, overwrite=overwrite, encoding=encoding)
    if preview.fingerprint != fingerprint:
        message = _("The dossier changed while you were looking, so nothing was imported. Check again.")
        raise Refusal("stale_version", message)
    plan = Plan(preview.accepted, preview.unchanged, preview.refused, preview.skipped, preview.stale)
    return _carry_out(actor, plan, dry_run=False)


def _carry_out(actor: Actor, plan: Plan, dry_run: bool, progress: Progress = iter) -> DossierReport:
    report = DossierReport(
        dry_run, unchanged=plan.unchanged, refused=[*plan.refused], skipped=plan.skipped, stale=plan.stale
    )
    note, company = _("Imported"), None
    for step in progress(plan.steps):
        try:
            if dry_run:
                company = _rehearse(step, company)
            else:
                write_file(
                    actor=actor, path=step.path, body=step.body, base_version=step.base_version, note=note
                )
        except Refusal as refusal:
            report.refused.append(left_out(step.path, refusal.message))
        else:
            report.accepted.append(step)
    report.changed = sum(step.base_version > 0 for step in report.accepted)
    report.added = len(report.accepted) - report.changed
    return report


def _rehearse(step: Step, company: Company | None) -> Company | None:
    """The checks of a write's text, under the imported company.json, which it returns once it has passed.

    Unlike `check_change`, leaves no line in the guard's log.
    """
    body = bodies.normalised(step.body)
    company = check_body(step.path, body) or company
    if found := findings_in({"body": body, "path": step.path}, company_policy(company)):
        raise GuardRefusal(found)
    return company
