"""Brings plain files into the dossier, each as a write of its own."""

from dataclasses import dataclass, field
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from dossier.checks import Change
from dossier.services import check_change, write_file
from dossier.transfer.manifest import digest
from dossier.transfer.planning import Plan, Step, left_out, plan_import
from office.actors import require_owner
from office.imports import ImportReport, Progress
from office.models import Actor, Company
from office.refusals import Refusal
from office.transactions import writing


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
    *, actor: Actor, source: Path, dry_run: bool = False, overwrite: bool = False, progress: Progress = iter
) -> DossierReport:
    require_owner(actor)
    return _carry_out(actor, plan_import(source, overwrite=overwrite), dry_run, progress)


def confirm_import(*, actor: Actor, source: Path, overwrite: bool, fingerprint: str) -> DossierReport:
    """Makes the writes of the preview that had this fingerprint, and no others."""
    preview = import_dossier(actor=actor, source=source, dry_run=True, overwrite=overwrite)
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
                company = _rehearse(actor, step, note, company) or company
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


def _rehearse(actor: Actor, step: Step, note: str, company: Company | None) -> Company | None:
    """Checks a write as if the imported company.json were in force, and leaves no trace."""
    with writing():
        if company:
            company.save()
        change = Change(path=step.path, body=step.body, base_version=step.base_version)
        checked = check_change(actor=actor, change=change, note=note)
        transaction.set_rollback(True)
    return checked.company
