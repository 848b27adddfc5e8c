"""The two operations that do in one call what would take hundreds."""

from collections import defaultdict
from typing import Any

from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from office.catalogue.answers import AnswerSerializer, ErrorSerializer, WarningSerializer
from office.catalogue.arguments import Arguments, JsonObject, Text, Version
from office.catalogue.operation import Answer, Operation
from office.jsontext import parse_json
from office.models import Actor
from office.models.actors import Scope
from office.refusals import invalid_argument
from records import batches
from records.models import Record
from records.sql.queries import run_query
from records.warnings import warnings_for


@extend_schema_field({"type": ["string", "object"]})
class LinkedPerson(Text):
    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, str) and data.startswith("{"):
            try:
                return parse_json(data)
            except ValueError:
                self.fail("invalid")
        return data if isinstance(data, dict) else super().to_internal_value(data)


class RowArguments(Arguments):
    data = JsonObject()  # type: ignore[assignment]
    key = Text(required=False)
    id = Text(required=False)
    base_version = Version(required=False)
    person = LinkedPerson(required=False)


@extend_schema_field(RowArguments)
class UnreadRow(serializers.Field[Any, Any, Any, Any]):
    """Read later, so that a malformed row is refused alone."""

    def run_validation(self, data: Any = None) -> Any:
        return data


class SaveRecordsArguments(Arguments):
    module = Text()
    rows = serializers.ListField(child=UnreadRow(), min_length=1, max_length=batches.MOST_ROWS)
    department = Text(required=False)
    note = Text(required=False)


class QueryArguments(Arguments):
    sql = Text()


class RefusedRowSerializer(AnswerSerializer):
    row = serializers.IntegerField()
    error = ErrorSerializer()


class RowsWarningSerializer(WarningSerializer):
    rows = serializers.ListField(child=serializers.IntegerField(), required=False)


class SavedRecordsSerializer(AnswerSerializer):
    created = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    ids = serializers.ListField(child=serializers.CharField(allow_null=True))
    refused = RefusedRowSerializer(many=True)
    warnings = RowsWarningSerializer(many=True)


class QueryResultSerializer(AnswerSerializer):
    columns = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField())
    truncated = serializers.BooleanField()
    warnings = WarningSerializer(many=True, required=False)


def save_records(actor: Actor, rows: list[Any], note: str = "", **arguments: Any) -> Answer:
    reader = RowArguments()

    def read_row(row: Any) -> batches.Row:
        if not isinstance(row, dict):
            raise invalid_argument("rows", _("Each row is an object, with the record’s fields in data."))
        return batches.Row(**reader.read(row))

    saved = batches.save_records(actor=actor, rows=rows, note=note, read_row=read_row, **arguments)
    records = saved.created | saved.updated | saved.unchanged
    return {
        "created": len(saved.created),
        "updated": len(saved.updated),
        "unchanged": len(saved.unchanged),
        "ids": [str(records[row].id) if row in records else None for row in range(len(rows))],
        "refused": [{"row": row, **saved.refused[row].as_json()} for row in sorted(saved.refused)],
        "warnings": _warnings(saved.created | saved.updated, note),
    }


def query(actor: Actor, sql: str) -> Answer:
    return run_query(actor=actor, sql=sql)


def _warnings(written: dict[int, Record], note: str) -> list[Answer]:
    """Each once. It lists its `rows`, unless it is about all that were written."""
    latest, rows = {}, defaultdict(list)
    for row, record in sorted(written.items()):
        for warning in warnings_for(record, note):
            latest[warning["code"]] = warning
            rows[warning["code"]].append(row)
    return [
        {**warning, "rows": rows[code]} if len(rows[code]) < len(written) else {**warning}
        for code, warning in latest.items()
    ]


QUERY = Operation(
    name="query",
    method="GET",
    route="/query",
    description=_(
        "One SQLite SELECT, for joins and exact totals. Each module is a table, archives included: its "
        "fields, _id, _version, _key, _person, _created_at, _archived and, read by its shape, _date, _amount "
        "(signed), _currency, _status, _counts (1 if in totals). _people has id, name, organisation, tags, "
        "emails, phones. Cut at 1,000 rows."
    ),
    arguments=QueryArguments,
    answer=QueryResultSerializer,
    handler=query,
)
SAVE_RECORDS = Operation(
    name="save_records",
    method="POST",
    route="/records/batch",
    description=_(
        "Creates or changes many records of a module, by the rules of create_record and update_record. A row "
        "with an id or a known key is merged in, and needs base_version (query gives _version). Good rows "
        "are saved: check refused."
    ),
    arguments=SaveRecordsArguments,
    answer=SavedRecordsSerializer,
    handler=save_records,
    scopes=(Scope.RECORDS,),
    destructive=True,
)
