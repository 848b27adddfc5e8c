"""The files that a new company starts with, and the help pages that follow each upgrade."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext as _

from dossier.models import File
from dossier.paths import HELP_FOLDER, is_help
from dossier.reading import find_file
from dossier.services import write_file
from office.activity import grouped_events
from office.actors import require_owner, system_actor
from office.company import current_company
from office.models import Actor
from office.refusals import Refusal
from office.transactions import writing

STARTER_FILES = Path(__file__).with_name("starter_files")
# What a starter file says where it waits for the owner's answer.
PROMPTS = ("[To fill in", "[À compléter")


def install_starter_files(*, operations_table: str) -> None:
    actor = system_actor()
    for path, body in _starter_files(operations_table):
        write_file(actor=actor, path=path, body=body, base_version=0, note=_("Starter file"))


def refresh_help_pages(*, operations_table: str) -> None:
    """Adds new pages and updates those that nobody changed or deleted."""
    actor = system_actor()
    pages = File.objects.filter(key__startswith=f"{HELP_FOLDER}/").select_related("updated_by")
    known = {file.key: file for file in pages}
    for path, body in _starter_files(operations_table):
        file = known.get(path.lower())
        if is_help(path) and (file is None or (file.is_untouched_starter and file.body != body)):
            # Someone may write the page at this very moment, and their text then stands.
            with suppress(Refusal):
                version = file.version if file else 0
                write_file(
                    actor=actor, path=path, body=body, base_version=version, note=_("Help page updated")
                )


def missing_starter_templates() -> dict[str, str]:
    """Their bodies, by path."""
    starters = _starter_files(folder="templates")
    return {path: body for path, body in starters if not find_file(path)}


def add_starter_templates(*, actor: Actor) -> None:
    """Templates are essential files, so an upgrade adds none: the owner asks for them."""
    require_owner(actor)
    with grouped_events(), writing():
        for path, body in missing_starter_templates().items():
            write_file(actor=actor, path=path, body=body, base_version=0, note=_("Starter file"))


def _starter_files(operations_table: str = "", folder: str = "") -> Iterator[tuple[str, str]]:
    company = current_company()
    root = STARTER_FILES / company.language
    for file in sorted(file for end in ("md", "json", "html") for file in (root / folder).rglob(f"*.{end}")):
        body = file.read_text(encoding="utf-8").replace("{{ operations }}", operations_table)
        yield file.relative_to(root).as_posix(), body.replace("{{ company }}", company.name)
