"""A module as a file, with ids and versions, so that it can be edited and imported back."""

import json
from contextlib import ExitStack
from itertools import islice
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.utils.translation import gettext as _

from office import tables
from office.company import current_company
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from records.models import compact_json
from records.modules import get_module, visible_modules
from records.transfer.cell_types import TYPES_HEADER, TypesToState, as_cell
from records.transfer.jsonlines import as_line
from records.transfer.mapping import OWN_COLUMNS, header_for

CONTENT_TYPES = {**tables.CONTENT_TYPES, "jsonl": "application/jsonl; charset=utf-8"}
MOST_COLUMNS = 1000
_RECORDS_AT_A_TIME = 100


def format_of(file_name: str) -> str:
    file_format = PurePath(file_name).suffix.lower().removeprefix(".").replace("ndjson", "jsonl")
    if file_format not in CONTENT_TYPES:
        raise invalid_argument("file", _("The file’s name must end in .csv, .xlsx or .jsonl."))
    return file_format


def export_records(*, actor: Actor, module: str, file_format: str) -> bytes:
    with exported(actor=actor, module=module, file_format=file_format) as file:
        return file.read()


def exported(*, actor: Actor, module: str, file_format: str) -> IO[bytes]:
    """A file with no name, gone once it is closed: a full module can weigh hundreds of megabytes."""
    source = get_module(module)
    if not visible_modules(actor).contains(source):
        raise Refusal("forbidden", _("This module belongs to another department."))
    with ExitStack() as stack:
        lines = stack.enter_context(_scratch_file())
        lines.writelines(map(as_line, source.live_records().order_by("serial").iterator(_RECORDS_AT_A_TIME)))
        lines.seek(0)
        if file_format == "jsonl":
            stack.pop_all()
            return lines
        return _as_table(lines, file_format)


def _scratch_file() -> IO[bytes]:
    # Not in the system's temporary folder, which may be in memory.
    return TemporaryFile(dir=settings.CLASSEUR_HOME)


def _as_table(lines: IO[bytes], file_format: str) -> IO[bytes]:
    """Reads the lines twice, since the columns must be known before the first row."""
    region = current_company().region
    types = TypesToState(region=region)
    while chunk := [json.loads(line)["data"] for line in islice(lines, _RECORDS_AT_A_TIME)]:
        types.survey(chunk, header_for)
        if len(types.headers) > MOST_COLUMNS:
            message = _("This module has too many different fields for a table. Export it as JSON Lines.")
            raise Refusal("too_large", message, limit=MOST_COLUMNS)
    lines.seek(0)
    has_types = types.are_any
    rows = (
        [
            *(record[name] for name in OWN_COLUMNS),
            *(as_cell(record["data"].get(name)) for name in types.headers),
            *([compact_json(stated) if (stated := types.of(record["data"])) else None] if has_types else []),
        ]
        for record in map(json.loads, lines)
    )
    columns = [*OWN_COLUMNS, *types.headers.values(), *([TYPES_HEADER] if has_types else [])]
    with ExitStack() as stack:
        table = stack.enter_context(_scratch_file())
        tables.stream_table(columns, rows, table, file_format=file_format, region=region)
        table.seek(0)
        stack.pop_all()
    return table
