"""Reads everything again, for what came in before the guard knew it."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from django.utils.translation import gettext_lazy as _

from office.actors import require_owner
from office.jobs.models import Job
from office.jobs.running import JobKind, has_workers, register, start_job
from office.jobs.steps import counted
from office.models import Actor
from office.registry.subjects import Scanned, subjects
from office.screening import company_policy, describe, findings_in

# Of each kind of subject.
MOST_FLAGGED = 200
SECONDS_WITHOUT_A_JOB = 1


def scan_if_quick() -> dict[str, Any] | None:
    ends = time.monotonic() + SECONDS_WITHOUT_A_JOB

    def has_time(_text: object = None) -> bool:
        return time.monotonic() < ends or not has_workers.is_set()

    report = _report(takewhile(has_time, _texts()))
    return report if has_time() else None


def start_scan(*, actor: Actor) -> Job:
    """Unless one is under way."""
    require_owner(actor)
    under_way = Job.objects.filter(kind=SCAN.name, status=Job.Status.RUNNING).first()
    return under_way or start_job(actor=actor, kind=SCAN)


def _texts() -> Iterator[tuple[str, Scanned]]:
    return ((kind, text) for kind, subject in subjects().items() for text in subject.scanned())


def _report(texts: Iterable[tuple[str, Scanned]]) -> dict[str, Any]:
    """It holds no text that was scanned, and says of each finding only what and where it is."""
    policy, flagged, counts = company_policy(), [], Counter[str]()
    for kind, text in texts:
        if counts[kind] < MOST_FLAGGED and (findings := findings_in(text.parts, policy)[:10]):
            shown = {name: value for name, value in vars(text).items() if name != "parts"}
            flagged.append((shown, [describe(part, finding) for part, finding in findings]))
            counts[kind] += 1
    return {"flagged": flagged, "is_cut": MOST_FLAGGED in counts.values()}


def _work(job: Job) -> dict[str, Any]:
    return _report(counted(job, _texts()))


SCAN = register(JobKind("scan", _("Scan of the whole dossier"), _work, "admin:scan_report", only_reads=True))
