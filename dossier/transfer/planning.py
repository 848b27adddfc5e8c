"""Decides what an import would do with each file. Nothing here writes."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.translation import gettext as _

from dossier import bodies, paths
from dossier.models import File
from dossier.storage import row_for
from dossier.transfer.manifest import MANIFEST, MANIFEST_LIMIT, Exported, digest, own_origin, parse_manifest
from dossier.transfer.sources import Entry, check_total_size, entries_of, hidden_part, unwrapped
from office.encodings import check_encoding, decode_text
from office.imports import LeftOut
from office.refusals import Refusal
from office.screening import company_policy, findings_in

# The longest body at four bytes a character, with room for a BOM.
BYTES_LIMIT = 4 * bodies.BODY_LIMIT + 4
LONGEST_NAME_SHOWN = 300


@dataclass(frozen=True)
class Step:
    path: str
    body: str
    base_version: int


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    unchanged: int = 0
    refused: list[LeftOut] = field(default_factory=list)
    skipped: list[LeftOut] = field(default_factory=list)
    # How many files are refused only because the dossier has moved on.
    stale: int = 0


@dataclass(frozen=True)
class Provenance:
    """What the manifest says, by path in lower case."""

    files: dict[str, Exported] = field(default_factory=dict)
    is_own: bool = False


def plan_import(source: Path, *, overwrite: bool, encoding: str = "") -> Plan:
    check_encoding(encoding)
    plan = Plan()
    entries = unwrapped(entries_of(source))
    provenance = _read_manifest(entries, plan)
    wanted = _without_clutter(entries, plan)
    check_total_size([entry for entry in wanted if paths.has_allowed_ending(entry.path)])
    seen: set[str] = set()
    # company.json goes first, since it tells the guard which contact details are the company's own.
    for entry in sorted(wanted, key=lambda entry: (entry.path.lower() != paths.COMPANY_FILE, entry.path)):
        try:
            _check_name(entry, seen)
            if step := _step_for(entry, provenance, overwrite, encoding):
                plan.steps.append(step)
            else:
                plan.unchanged += 1
        except Refusal as refusal:
            plan.refused.append(left_out(entry.path, refusal.message))
            plan.stale += refusal.code == "stale_version"
    if not (wanted or plan.refused):
        raise Refusal("invalid_body", _("There is no file to import here."))
    return plan


def left_out(path: str, reason: str) -> LeftOut:
    """Names the file, unless the guard objects to that very name."""
    name = path.encode(errors="replace").decode()
    policy = company_policy()
    if findings_in({"path": name}, policy):
        folder = name[: name.rfind("/") + 1]
        name = ("" if findings_in({"path": folder}, policy) else folder) + _("(name withheld)")
    return LeftOut(name[:LONGEST_NAME_SHOWN], reason)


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


def _check_name(entry: Entry, seen: set[str]) -> None:
    if entry.problem:
        raise Refusal("invalid_body", entry.problem)
    paths.check_writable(entry.path)
    if entry.path.lower() in seen:
        message = _("Another file here has the same name, capitals aside. Rename one of them.")
        raise Refusal("path_conflict", message)
    seen.add(entry.path.lower())


def _step_for(entry: Entry, provenance: Provenance, overwrite: bool, encoding: str) -> Step | None:
    """None where the dossier already has this text."""
    file = row_for(entry.path)
    exported = provenance.files.get(file.key)
    body = _text_of(entry, exported, encoding)
    if not file.deleted and file.body in (body, bodies.normalised(body)):
        return None
    if not overwrite and (reason := _why_stale(file, bodies.normalised(body), provenance)):
        advice = _("To put this text in all the same, import again with “overwrite”.")
        raise Refusal("stale_version", f"{reason} {advice}")
    return Step(entry.path, body, file.current_version)


def _text_of(entry: Entry, exported: Exported | None, encoding: str) -> str:
    data = entry.read(BYTES_LIMIT)
    if not data:
        raise Refusal("invalid_body", _("This file is empty."))
    if len(data) > BYTES_LIMIT:
        message = _("This file has over %(limit)d characters. Split it in several.")
        raise Refusal("invalid_body", message % {"limit": bodies.BODY_LIMIT})
    if exported and exported.sha256 == digest(data):
        # An export wrote this as UTF-8, and a leading BOM is then part of the text.
        with suppress(UnicodeDecodeError):
            return data.decode()
    return decode_text(data, encoding)


def _why_stale(file: File, body: str, provenance: Provenance) -> str:
    if not file.version:
        return ""
    exported = provenance.files.get(file.key)
    if file.deleted:
        # With no manifest, only its text tells an old copy from a new file of the same name.
        is_old_copy = exported if provenance.files else file.history.filter(body=body).exists()
        return _("Stale: this file has since been deleted from the dossier.") if is_old_copy else ""
    if exported is None or not provenance.is_own:
        if file.is_untouched_starter:
            return ""
        return _("Stale: the dossier has another text here, and nothing shows that yours is newer.")
    if (exported.version, exported.sha256) == (file.version, digest(file.body.encode())):
        return ""
    if exported.sha256 == digest(body.encode()):
        return _("Stale: the dossier has a newer text, and you did not edit this copy, so nothing is lost.")
    if file.is_untouched_starter:
        return ""
    return _("Stale: you edited this copy, but the dossier’s text has also changed since the export.")
