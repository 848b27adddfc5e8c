"""What a job must remember of each turn, where that holds someone's text and so can't be in its state."""

import json
import os
from typing import Any

from office.jobs.models import Job


def store_notes(job: Job, notes: Any) -> None:
    """Call it inside `saving(job)`, once `job.done` counts the turn."""
    # A purge that stopped the job has deleted its files.
    if job.while_running().exists():
        with (job.folder / f"notes-{job.done:09}.json").open("w") as file:
            file.write(json.dumps(notes))
            file.flush()
            os.fsync(file.fileno())


def read_notes(job: Job) -> list[Any]:
    """Of the turns that were committed, in their order."""
    files = sorted(job.folder.glob("notes-*.json"))
    return [json.loads(file.read_bytes()) for file in files if file.name <= f"notes-{job.done:09}.json"]
