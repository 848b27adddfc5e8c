"""Brings plain files into the dossier, each as a write of its own, and all as one act to undo."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from dossier.models.imports import Imported
from dossier.paths import COMPANY_FILE
from dossier.services import write_file
from dossier.transfer.flagged import Decision, carry_out
from dossier.transfer.naming import without_ids
from dossier.transfer.planning import Options, Plan, Step, left_out, plan_import
from office.activity import grouped_events
from office.actors import require_owner
from office.imports import ImportReport, LeftOut, Progress
from office.jobs.models import Job
from office.jobs.running import JobKind, register, start_job
from office.jobs.steps import write_in_turns
from office.models import Actor
from office.refusals import Refusal
from office.transactions import in_turns

# Up to here, an import ends within a few seconds.
MOST_WRITES_AT_ONCE = 100
MOST_CHARACTERS_AT_ONCE = 1_000_000
_CHARACTERS_A_PART = 2_000_000

# The reasons for which writes were refused, by their place among `_writes_of`. The keys suit JSON.
Failures = dict[str, str]


@dataclass
class DossierReport(ImportReport):
    accepted: list[Step] = field(default_factory=list)
    # How many files “overwrite” would let in.
    stale: int = 0
    # How many flagged values keep their files out.
    undecided: int = 0
    fingerprint: str = ""

    @property
    def renamed(self) -> list[Step]:
        return [step for step in self.accepted if step.renamed_from]

    @property
    def cleaned(self) -> list[Step]:
        return [step for step in self.accepted if step.removed]


def import_dossier(
    *,
    actor: Actor,
    source: Path,
    dry_run: bool = False,
    overwrite: bool | Collection[str] = False,
    encoding: str = "",
    remove_flagged: bool = False,
    progress: Progress = iter,
) -> DossierReport:
    require_owner(actor)
    plan = plan_import(source, Options(overwrite, encoding, remove_flagged=remove_flagged))
    return report_of(plan, dry_run=True) if dry_run else import_now(actor=actor, plan=plan, progress=progress)


def confirm_import(
    *, actor: Actor, source: Path, overwrite: bool, fingerprint: str, encoding: str = ""
) -> DossierReport:
    """Makes the writes of the preview that had this fingerprint, and no others."""
    require_owner(actor)
    return import_now(actor=actor, plan=confirmed_plan(source, Options(overwrite, encoding), fingerprint))


def confirmed_plan(source: Path, options: Options, fingerprint: str) -> Plan:
    plan = plan_import(source, options)
    if plan.fingerprint != fingerprint:
        message = _("The dossier changed while you were looking, so nothing was imported. Check again.")
        raise Refusal("stale_version", message)
    return plan


def import_now(*, actor: Actor, plan: Plan, progress: Progress = iter) -> DossierReport:
    require_owner(actor)
    failures: Failures = {}
    writes = progress(list(enumerate(_writes_of(plan))))
    with grouped_events():
        in_turns(_write(actor, number, write, failures) for number, write in writes)
    return report_of(plan, failures)


def is_long(plan: Plan) -> bool:
    characters = sum(len(step.body) for step in plan.steps)
    return len(_writes_of(plan)) > MOST_WRITES_AT_ONCE or characters > MOST_CHARACTERS_AT_ONCE


def import_in_the_background(*, actor: Actor, plan: Plan) -> Job:
    require_owner(actor)
    lists = {name: list(map(asdict, getattr(plan, name))) for name in _STORED_LISTS}
    for step in lists["steps"]:
        step["body"] = ""
    arguments = {**lists, "unchanged": plan.unchanged}
    return start_job(
        actor=actor, kind=IMPORT, arguments=arguments, parts=_bodies_of(plan), total=len(_writes_of(plan))
    )


def _bodies_of(plan: Plan) -> Iterator[list[str]]:
    """In parts, since no request is answered while one is turned into JSON, or back."""
    part: list[str] = []
    characters = 0
    for step in plan.steps:
        part.append(step.body)
        if (characters := characters + len(step.body)) > _CHARACTERS_A_PART:
            yield part
            part, characters = [], 0
    yield part


def report_of_job(job: Job) -> DossierReport:
    return report_of(_plan_of(job), job.state)


def report_of(
    plan: Plan, failures: Mapping[str, str] | None = None, *, dry_run: bool = False
) -> DossierReport:
    report = DossierReport(dry_run, unchanged=plan.unchanged, skipped=plan.skipped)
    for number, write in enumerate(_writes_of(plan)):
        if reason := (failures or {}).get(str(number)):
            report.refused.append(left_out(write.path if isinstance(write, Step) else write.file, reason))
        elif isinstance(write, Step):
            report.accepted.append(write)
    report.refused += plan.refused
    report.changed = sum(step.base_version > 0 for step in report.accepted)
    report.added = len(report.accepted) - report.changed
    report.stale = sum(not conflict.is_overwritten for conflict in plan.conflicts)
    report.undecided = sum(not value.choice for value in plan.flagged)
    report.fingerprint = plan.fingerprint
    return report


def _writes_of(plan: Plan) -> list[Step | Decision]:
    """Public contacts are added to the imported company.json, and before the files that hold them."""
    first = sum(step.path.lower() == COMPANY_FILE for step in plan.steps[:1])
    return [*plan.steps[:first], *plan.decisions, *plan.steps[first:]]


def _write(actor: Actor, number: int, write: Step | Decision, failures: Failures) -> Failures:
    try:
        if isinstance(write, Decision):
            carry_out(actor, write)
        else:
            _store(actor, write)
    except Refusal as refusal:
        failures[str(number)] = refusal.message
    return failures


def _store(actor: Actor, step: Step) -> None:
    note = (
        _("Imported from “%(name)s”") % {"name": without_ids(step.renamed_from)}
        if step.renamed_from
        else _("Imported")
    )
    saved = write_file(actor=actor, path=step.path, body=step.body, base_version=step.base_version, note=note)
    trace = {"seal": step.seal, "version": saved.file.version, "downloaded_version": step.downloaded_version}
    # An edited download of the file leaves it matched with the note that it first came from.
    source = {"source": step.source} if step.source or saved.created else {}
    Imported.objects.update_or_create(file=saved.file, defaults={**trace, **source})


_STORED_LISTS: dict[str, Any] = {"steps": Step, "decisions": Decision, "refused": LeftOut, "skipped": LeftOut}


def _plan_of(job: Job) -> Plan:
    """Without its bodies."""
    stored = job.read_arguments()
    lists: dict[str, Any] = {
        name: [kind(**row) for row in stored[name]] for name, kind in _STORED_LISTS.items()
    }
    return Plan(**lists, unchanged=stored["unchanged"])


def _work(job: Job) -> None:
    bodies = chain.from_iterable(map(job.read_part, count()))
    writes = enumerate(
        replace(write, body=next(bodies)) if isinstance(write, Step) else write
        for write in _writes_of(_plan_of(job))
    )
    # Before the first turn, which would otherwise read all the parts that are done.
    for _done in range(job.done):
        next(writes)
    write_in_turns(job, (_write(job.actor, number, write, job.state) for number, write in writes))


IMPORT = register(
    JobKind("dossier_import", gettext_lazy("Import files"), _work, "admin:dossier_import_report")
)
