"""A module as a file, with ids and versions, so that it can be edited and imported back."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePath

from django.utils.translation import gettext as _

from office import tables
from office.company import current_company
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from records.models import Record, compact_json
from records.modules import get_module, visible_modules
from records.transfer.cell_types import TYPES_HEADER, as_cell, types_of
from records.transfer.jsonlines import own_values, write_lines
from records.transfer.mapping import OWN_COLUMNS, header_for

CONTENT_TYPES = {**tables.CONTENT_TYPES, "jsonl": "application/jsonl; charset=utf-8"}
MOST_COLUMNS = 1000


def format_of(file_name: str) -> str:
    file_format = PurePath(file_name).suffix.lower().removeprefix(".").replace("ndjson", "jsonl")
    if file_format not in CONTENT_TYPES:
        raise invalid_argument("file", _("The file’s name must end in .csv, .xlsx or .jsonl."))
    return file_format


def export_records(*, actor: Actor, module: str, file_format: str) -> bytes:
    source = get_module(module)
    if not visible_modules(actor).contains(source):
        raise Refusal("forbidden", _("This module belongs to another department."))
    records = source.live_records().order_by("serial")
    if file_format == "jsonl":
        return write_lines(records.iterator())
    return _as_table(list(records), file_format)


def _as_table(records: Sequence[Record], file_format: str) -> bytes:
    region = current_company().region
    contents = [record.data for record in records]
    headers = {name: header_for(name) for name in dict.fromkeys(name for data in contents for name in data)}
    if len(headers) > MOST_COLUMNS:
        message = _("This module has too many different fields for a table. Export it as JSON Lines.")
        raise Refusal("too_large", message, limit=MOST_COLUMNS)
    types: dict[int, dict[str, str]] = defaultdict(dict)
    for name, header in headers.items():
        for position, kind in types_of(name, header, contents, region=region).items():
            types[position][header] = kind
    rows = (
        [
            *own_values(record).values(),
            *(as_cell(record.data.get(name)) for name in headers),
            *([compact_json(types[position]) if position in types else None] if types else []),
        ]
        for position, record in enumerate(records)
    )
    columns = [*OWN_COLUMNS, *headers.values(), *([TYPES_HEADER] if types else [])]
    return tables.write_table(columns, rows, file_format=file_format, region=region)
