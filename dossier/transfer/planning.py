"""Decides what an import would do with each file. Nothing here writes."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path

from django.utils.translation import gettext as _

from dossier import bodies, paths
from dossier.checks import check_body
from dossier.models import File
from dossier.models.imports import Imported
from dossier.storage import row_for
from dossier.transfer.flagged import Choice, Decision, Flagged, Screening, seal
from dossier.transfer.manifest import MANIFEST, MANIFEST_LIMIT, Exported, digest, own_origin, parse_manifest
from dossier.transfer.naming import Arrival, place, with_title, without_ids
from dossier.transfer.relinking import Relinker
from dossier.transfer.sources import Entry, check_total_size, entries_of, hidden_part, unwrapped
from dossier.transfer.staleness import Provenance, is_imported_already, is_unedited_download, why_stale
from office.encodings import Decoded, assumed_encoding_notice, check_encoding, decode
from office.imports import LeftOut, Notice
from office.refusals import Refusal
from office.screening import GuardRefusal, company_policy, describe, findings_in

# The longest body at four bytes a character, with room for a BOM.
BYTES_LIMIT = 4 * bodies.BODY_LIMIT + 4
LONGEST_NAME_SHOWN = 300
_FILES_NAMED = 10
_BACKUPS_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Options:
    # All the files that could undo newer work, or those at these paths.
    overwrite: bool | Collection[str] = False
    encoding: str = ""
    # By the key of a flagged value.
    choices: Mapping[str, str] = field(default_factory=dict)
    remove_flagged: bool = False

    def overwrites(self, path: str) -> bool:
        return self.overwrite if isinstance(self.overwrite, bool) else path in self.overwrite


@dataclass(frozen=True)
class Step:
    path: str
    body: str
    base_version: int
    # The name that it came with, where that is another.
    renamed_from: str = ""
    # The kinds of the values that were taken out of it.
    removed: list[str] = field(default_factory=list)
    # For its `Imported` row.
    source: str = ""
    seal: str = ""
    downloaded_version: int = 0


@dataclass(frozen=True)
class Conflict:
    step: Step
    reason: str
    is_overwritten: bool


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    unchanged: int = 0
    refused: list[LeftOut] = field(default_factory=list)
    skipped: list[LeftOut] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    flagged: list[Flagged] = field(default_factory=list)
    # Changes with the files and with what they would replace, and not with the owner's choices.
    fingerprint: str = ""


def plan_import(source: Path, options: Options) -> Plan:
    check_encoding(options.encoding)
    entries = unwrapped(entries_of(source, options.encoding))
    _check_not_a_backup(entries)
    return _Planner(entries, options).plan


def left_out(path: str, reason: str) -> LeftOut:
    return LeftOut(_shown(without_ids(path)), reason)


def _encoding_notice(encoding: str, names: list[str]) -> Notice:
    shown = ", ".join(_shown(without_ids(name)) for name in names[:_FILES_NAMED])
    more = "…" * (len(names) > _FILES_NAMED)
    return Notice(_("File"), f"{assumed_encoding_notice(encoding)} ({shown}{more})")


def _shown(path: str) -> str:
    """Names the file, unless the guard objects to that very name."""
    name = path.encode(errors="replace").decode()
    policy = company_policy()
    if findings_in({"path": without_ids(name)}, policy):
        folder = name[: name.rfind("/") + 1]
        name = ("" if findings_in({"path": folder}, policy) else folder) + _("(name withheld)")
    return name[:LONGEST_NAME_SHOWN]


class _Planner:
    def __init__(self, entries: list[Entry], options: Options) -> None:
        self.options, self.plan = options, Plan()
        self.screening = Screening(company_policy(), options.choices, options.remove_flagged)
        self.provenance = _read_manifest(entries, self.plan)
        self.in_names: dict[str, list[Flagged]] = {}
        self.decided: set[str] = set()
        # By encoding, the files that were read in it for want of a choice.
        self.assumed: dict[str, list[str]] = {}
        self.seen = [str(options.overwrite is True), options.encoding]
        if not (wanted := _without_clutter(entries, self.plan)):
            raise Refusal("invalid_body", _("There is no file to import here."))
        check_total_size([entry for entry in wanted if _is_text(entry.path)])
        # company.json goes first, since it tells the guard which contact details are the company's own.
        wanted.sort(key=lambda entry: (entry.path.lower() != paths.COMPANY_FILE, entry.path))
        arrivals = [arrival for entry in wanted if (arrival := self._named(entry))]
        place(arrivals)
        self.relinker = Relinker(arrivals)
        misnamed, self.plan.refused = self.plan.refused, []
        for arrival in arrivals:
            try:
                self._plan(arrival)
            except Refusal as refusal:
                self.plan.refused.append(left_out(arrival.name, _reason(refusal)))
        # Pages first: a few hundred images would hide them.
        self.plan.refused += misnamed
        self.plan.skipped += starmap(_encoding_notice, self.assumed.items())
        self.plan.flagged = list(self.screening.flagged.values())
        self.plan.fingerprint = digest("\n".join(self.seen).encode())

    def _named(self, entry: Entry) -> Arrival | None:
        try:
            _check_entry(entry)
            stem, ending = without_ids(entry.path).rsplit(".", 1)
            # Respelled, an address would no longer look like one to the guard.
            stem, self.in_names[entry.path] = self.screening.cleaned(stem, file="", part="path")
        except Refusal as refusal:
            self.plan.refused.append(left_out(entry.path, _reason(refusal)))
            return None
        return Arrival(entry, f"{stem}.{ending}")

    def _plan(self, arrival: Arrival) -> None:
        file = row_for(arrival.path)
        exported = self.provenance.files.get(file.key)
        text, assumed = _text_of(arrival.entry, exported, self.options.encoding)
        if assumed:
            self.assumed.setdefault(assumed, []).append(arrival.name)
        sealed = seal(bodies.normalised(text))
        # Where a flagged name goes depends on the choices.
        replaced = "" if self.in_names[arrival.entry.path] else file.current_version
        self.seen.append(f"{arrival.source} {replaced} {sealed}")
        if not exported and file.key.endswith(".md"):
            text = with_title(arrival, self.relinker.relinked(arrival, text.replace("\r\n", "\n")))
        body = bodies.normalised(text)
        last = Imported.objects.filter(file=file).first() if file.version else None
        was_imported = is_imported_already(file, sealed)
        if not file.deleted and file.body in (text, body):
            self.plan.unchanged += 1
        elif was_imported and last and last.version == file.version:
            # It differs only by what that import removed or relinked.
            self.plan.unchanged += 1
        elif was_imported or is_unedited_download(file, body, self.provenance):
            reason = _(
                "Stale: the dossier has a newer text, and you did not edit this copy, so nothing is lost."
            )
            if file.deleted:
                reason = _("Stale: this file has since been deleted from the dossier.")
            # Whoever has settled what to overwrite has nothing left to mend.
            is_failure = self.options.overwrite is False and not was_imported
            (self.plan.refused if is_failure else self.plan.skipped).append(left_out(arrival.path, reason))
        else:
            self._plan_write(arrival, file, text, sealed, last)

    def _plan_write(
        self, arrival: Arrival, file: File, text: str, sealed: str, last: Imported | None
    ) -> None:
        body = bodies.normalised(text)
        company = check_body(arrival.path, body)
        original = arrival.name if self.in_names[arrival.entry.path] else arrival.entry.path
        step = Step(
            arrival.path,
            text,
            file.current_version,
            renamed_from=_shown(original) if arrival.is_renamed else "",
            source=arrival.source if arrival.is_renamed else "",
            seal=sealed,
            downloaded_version=self.provenance.downloaded_version(file),
        )
        if reason := why_stale(file, body, self.provenance, last):
            self.plan.conflicts.append(Conflict(step, reason, self.options.overwrites(step.path)))
            if not self.options.overwrites(step.path):
                advice = _("To put this text in all the same, import again with “overwrite”.")
                raise Refusal("stale_version", f"{reason} {advice}")
        screening = replace(self.screening, policy=company_policy(company)) if company else self.screening
        text, values = screening.cleaned(text, file=step.path)
        if values:
            check_body(step.path, text)
        self.screening = screening
        if not file.deleted and file.body == bodies.normalised(text):
            self.plan.unchanged += 1
            return
        values += self.in_names[arrival.entry.path]
        removed = [value.finding.kind for value in values if value.choice != Choice.ACCEPT]
        self.plan.steps.append(replace(step, body=text, removed=removed))
        for value in values:
            if value.choice != Choice.REMOVE and value.key not in self.decided:
                self.decided.add(value.key)
                kind, typed = value.finding.kind, value.finding.value
                self.plan.decisions.append(
                    Decision(str(value.choice), kind, typed, step.path, value.sentence)
                )


def _reason(refusal: Refusal) -> str:
    if not isinstance(refusal, GuardRefusal):
        return refusal.message
    where = "; ".join(list(dict.fromkeys(describe(*pair) for pair in refusal.found))[:5])
    return _("Flagged by the guard, and nothing was chosen for it: %(where)s.") % {"where": where}


def _check_not_a_backup(entries: list[Entry]) -> None:
    for entry in entries:
        if entry.path.count("/") <= 1 and entry.path.rpartition("/")[2] == _BACKUPS_MANIFEST:
            with suppress(Refusal, ValueError, TypeError, RecursionError):
                if {"format", "migrations", "tables"} <= set(json.loads(entry.read(BYTES_LIMIT))):
                    break
    else:
        return
    message = _(
        "This is a backup of a whole Classeur, not a zip of notes, so nothing was imported. "
        "A backup is put back with the command “classeur restore”."
    )
    raise Refusal("invalid_body", message)


def _read_manifest(entries: list[Entry], plan: Plan) -> Provenance:
    entry = next((entry for entry in entries if entry.path == MANIFEST and not entry.problem), None)
    if entry is None:
        return Provenance()
    manifest = parse_manifest(entry.read(MANIFEST_LIMIT))
    if manifest is None:
        plan.skipped.append(LeftOut(MANIFEST, _("This list of versions is damaged, so it is not used.")))
        return Provenance()
    files = {path.lower(): exported for path, exported in manifest.files.items()}
    return Provenance(files, is_own=manifest.origin == own_origin())


def _without_clutter(entries: list[Entry], plan: Plan) -> list[Entry]:
    """A hidden folder or a site is named once, however many files it holds."""
    wanted, reasons = [], {}
    for entry in entries:
        if hidden := hidden_part(entry.path):
            reasons[hidden] = _("Hidden, so not imported.")
        elif paths.is_site_path(entry.path) and ".." not in entry.path.split("/"):
            site = "/".join(entry.path.split("/")[:2])
            reasons[site] = _("A site changes only when it is deployed, so its files are not imported.")
        else:
            wanted.append(entry)
    reasons.pop(MANIFEST, None)
    plan.skipped += [left_out(place, reasons[place]) for place in sorted(reasons)]
    return wanted


def _is_text(path: str) -> bool:
    return paths.has_allowed_ending(path) or path.lower().endswith((".txt", ".markdown"))


def _check_entry(entry: Entry) -> None:
    if entry.problem:
        raise Refusal("invalid_body", entry.problem)
    if entry.path.startswith("/") or ".." in entry.path.split("/"):
        raise Refusal("invalid_path", _("This name points outside the zip."))
    if re.search(r"\.(csv|tsv|xlsx?|ods)$", entry.path, re.IGNORECASE):
        raise Refusal("invalid_path", _("This is a table. Import it into the records, or the people list."))
    if not _is_text(entry.path):
        raise Refusal("invalid_path", _("The dossier holds only text: .md, .txt and .json files."))


def _text_of(entry: Entry, exported: Exported | None, encoding: str) -> Decoded:
    data = entry.read(BYTES_LIMIT)
    if not data:
        raise Refusal("invalid_body", _("This file is empty."))
    if len(data) > BYTES_LIMIT:
        message = _("This file has over %(limit)d characters. Split it in several.")
        raise Refusal("invalid_body", message % {"limit": bodies.BODY_LIMIT})
    if exported and exported.sha256 == digest(data):
        # An export wrote this as UTF-8, and a leading BOM is then part of the text.
        with suppress(UnicodeDecodeError):
            return Decoded(data.decode())
    return decode(data, encoding)
