"""What every import has in common: its report."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

Progress = Callable[[Sequence[Any]], Iterable[Any]]


@dataclass(frozen=True)
class LeftOut:
    place: str
    reason: str
    # Where it is a row of a file.
    line: int = field(default=0, compare=False)


class Notice(LeftOut):
    """About the file as a whole: what was assumed in reading it, or passed over."""


@dataclass
class ImportReport:
    dry_run: bool
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    refused: list[LeftOut] = field(default_factory=list)
    # Clutter that nobody meant to import, which is named but is no failure.
    skipped: list[LeftOut] = field(default_factory=list)

    @property
    def left_out(self) -> list[LeftOut]:
        return [entry for entry in [*self.refused, *self.skipped] if not isinstance(entry, Notice)]

    @property
    def notices(self) -> list[str]:
        return [entry.reason for entry in self.skipped if isinstance(entry, Notice)]

    @property
    def summary(self) -> str:
        counts = {"added": self.added, "changed": self.changed, "unchanged": self.unchanged}
        return _("%(added)d added, %(changed)d changed, %(unchanged)d unchanged, %(refused)d refused") % {
            **counts,
            "refused": len(self.refused),
        }


def stored_report(report: ImportReport) -> dict[str, Any]:
    """As JSON, for the job of a table's import."""
    counts = {name: getattr(report, name) for name in ("added", "changed", "unchanged")}
    return counts | {"refused": list(map(vars, report.refused)), "notices": report.notices}


def read_report(stored: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of the report that was stored."""
    return {
        **{name: stored[name] for name in ("added", "changed", "unchanged")},
        "dry_run": False,
        "refused": [LeftOut(**entry) for entry in stored["refused"]],
        "skipped": [Notice(_("File"), notice) for notice in stored["notices"]],
    }
