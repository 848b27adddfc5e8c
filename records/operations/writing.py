"""Creating, changing and deleting records, one or hundreds at a time."""

from collections import defaultdict
from typing import Any

from django.utils.translation import gettext_lazy as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from office.catalogue.answers import AnswerSerializer, ErrorSerializer, WarningSerializer
from office.catalogue.arguments import Arguments, JsonObject, Text, Version
from office.catalogue.operation import Answer, Created, Operation, register
from office.jsontext import parse_json
from office.models import Actor
from office.models.actors import Scope
from office.refusals import invalid_argument
from office.screening import contact_warnings
from records import batches, services
from records.models import Record
from records.operations.reading import RecordSerializer, record_as_json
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


class CreateRecordArguments(Arguments):
    module = Text(help_text=_("A name from list_modules, or a new one."))
    data = JsonObject()  # type: ignore[assignment]
    department = Text(required=False, help_text=_("Needed for a module’s first record."))
    key = Text(required=False, help_text=_("An outside identifier, so that a retry makes no twin."))
    person = LinkedPerson(
        required=False, help_text=_("An id, an e-mail, or {name, email, phone} to find or add.")
    )
    note = Text(required=False)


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


class UpdateRecordArguments(Arguments):
    id = Text()
    base_version = Version()
    data = JsonObject(  # type: ignore[assignment]
        required=False, help_text=_("Merged into the record; null removes a field.")
    )
    replace = serializers.BooleanField(required=False, help_text=_("data replaces everything."))
    person = Text(required=False, help_text=_('An id from find_people; "" unlinks.'))
    note = Text(required=False)


class DeleteRecordArguments(Arguments):
    id = Text()
    base_version = Version()
    note = Text(required=False)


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


class DeletedRecordSerializer(AnswerSerializer):
    id = serializers.CharField()
    version = serializers.IntegerField()
    warnings = WarningSerializer(many=True)


def create_record(actor: Actor, **arguments: Any) -> Answer:
    record = services.create_record(actor=actor, **arguments)
    return Created(record_as_json(record), warnings=warnings_for(record, arguments.get("note", "")))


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


def update_record(actor: Actor, **arguments: Any) -> Answer:
    record = services.update_record(actor=actor, **arguments)
    return {**record_as_json(record), "warnings": warnings_for(record, arguments.get("note", ""))}


def delete_record(actor: Actor, **arguments: Any) -> Answer:
    record = services.delete_record(actor=actor, **arguments)
    warnings = contact_warnings(arguments.get("note", ""))
    return {"id": str(record.id), "version": record.version, "warnings": warnings}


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


register(
    Operation(
        name="create_record",
        method="POST",
        route="/records",
        description=_(
            "Stores business data in a module, new or not. The dashboard reads amount (major units), "
            "currency, date (ISO) and status. Contact details go in the people list. On "
            "department_required, send one of the departments that it lists. On duplicate_key, the record "
            "exists: read the id that it gives."
        ),
        arguments=CreateRecordArguments,
        answer=RecordSerializer,
        handler=create_record,
        scopes=(Scope.RECORDS,),
        creates=True,
    ),
    Operation(
        name="save_records",
        method="POST",
        route="/records/batch",
        description=_(
            "Creates or changes many records of a module, by the rules of create_record and update_record. A"
            " row with an id or a known key is merged in, and needs base_version (query gives _version). "
            "Good rows are saved: check refused."
        ),
        arguments=SaveRecordsArguments,
        answer=SavedRecordsSerializer,
        handler=save_records,
        scopes=(Scope.RECORDS,),
        destructive=True,
    ),
    Operation(
        name="update_record",
        method="PATCH",
        route="/records/{id}",
        description=_("Changes a record from the version that you read. On stale_version, read it again."),
        arguments=UpdateRecordArguments,
        answer=RecordSerializer,
        handler=update_record,
        scopes=(Scope.RECORDS,),
        destructive=True,
    ),
    Operation(
        name="delete_record",
        method="DELETE",
        route="/records/{id}",
        description=_(
            "Deletes a record that only agents wrote, in an unprotected module. On task_required, "
            "claim_task in that department (create_task if it has none) and call again. On "
            "approval_required, propose a record_delete. To cancel something, change its status instead."
        ),
        arguments=DeleteRecordArguments,
        answer=DeletedRecordSerializer,
        handler=delete_record,
        scopes=(Scope.RECORDS,),
        destructive=True,
    ),
    order=52,
)
