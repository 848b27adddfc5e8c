"""Fetches records: one by its id, or a whole module as a stream."""

import json
import uuid
from collections.abc import Iterator

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from office.chunks import in_chunks
from office.paging import parse_uuid
from office.refusals import Refusal
from records.models import Data, Record

ROWS_AT_A_TIME = 250


def no_such_record() -> Refusal:
    return Refusal("not_found", _("There is no such record. It may have been deleted."))


def get_record(id: str | uuid.UUID, *, deleted_too: bool = False) -> Record:
    record = Record.objects.select_related("module").filter(id__in=[parse_uuid(id)]).first()
    if record is None or (record.deleted and not deleted_too):
        raise no_such_record()
    return record


def record_at(record: Record, version: int) -> Record:
    """The record as it was, in the module where it is now. Not to be saved."""
    row = record.history.filter(version=version, deleted=False, purged=False).first()
    if row is None:
        message = _("This record has no such version to read. Its latest is %(version)d.")
        raise Refusal("not_found", message % {"version": record.version}, current_version=record.version)
    past: Record = row.instance
    past.module = record.module
    return past


def stream(records: QuerySet[Record]) -> Iterator[tuple[int, Data]]:
    """Each record's serial and data, in the queryset's order, with only a few rows in memory at a time.

    Several times faster than model instances: a chunk of rows is parsed as one JSON list.
    """
    rows = records.values_list("serial", Cast("data", TextField())).iterator(ROWS_AT_A_TIME)
    for chunk in in_chunks(rows, ROWS_AT_A_TIME):
        serials, texts = zip(*chunk, strict=True)
        yield from zip(serials, json.loads(f"[{','.join(texts)}]"), strict=True)


def stream_module(module_id: int) -> Iterator[tuple[int, Data]]:
    """Its live records, oldest first."""
    return stream(Record.objects.filter(module_id=module_id, deleted=False).order_by("serial"))
