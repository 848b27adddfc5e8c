"""New files, people and records as their services would leave them, in plain SQL, which is far quicker."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db import connections
from django.db.models import Max, Model
from django.utils import timezone

from dossier.models import File, PageLink, PageName, SearchEntry
from dossier.paths import folders_above
from dossier.storage import Content
from office.models import Actor, Event
from people.lookup import add_lookups
from people.models import Person
from records.models import Module, Record
from records.modules import mark_changed

Row = dict[str, Any]


def add_file(actor: Actor, path: str, body: str, note: str, *, linked: str) -> None:
    """Into a folder that exists, at a path in lower case. `linked` is the file that its link leads to."""
    content = Content.of(path, body)
    row = {"key": path, "path": path, "body": body, "length": len(body), "updated_by_id": actor.id}
    row |= {"version": 1, "updated_at": timezone.now()}
    _insert(File, [row])
    with connections["default"].cursor() as cursor:
        cursor.execute("SELECT key, id FROM dossier_file WHERE key IN (%s, %s)", [path, linked])
        ids = dict(cursor.fetchall())
        counted = "UPDATE dossier_folder SET files_below = files_below + 1 WHERE key = %s"
        cursor.executemany(counted, [[key] for key in folders_above(path)])
    id = ids[path]
    _log_versions(File, Event.Kind.FILE, actor, [row | {"id": id}], key=path, target=path, note=note)
    _insert(SearchEntry, [vars(content.entry) | {"file_id": id}])
    _insert(PageName, [{"file_id": id, "name": name, "is_title": title} for name, title in content.names])
    ends = {"source_id": id, "target_id": ids[linked]}
    _insert(PageLink, [link._asdict() | ends | {"typed": typed} for link, typed in content.links.items()])


def add_people(actor: Actor, people: Sequence[Row], group: UUID | None = None) -> None:
    rows = [person | {"version": 1, "updated_at": timezone.now()} for person in people]
    _insert(Person, rows)
    _log_versions(Person, Event.Kind.PERSON, actor, rows, group=group)
    add_lookups([Person(**row) for row in rows])


def add_records(
    actor: Actor, module: Module, records: Sequence[tuple[Row, Row | None]], group: UUID | None = None
) -> None:
    """Each comes with the data that it is then changed to, if any."""
    last = Record.objects.aggregate(last=Max("serial"))["last"] or 0
    versions, newest = [], []
    for serial, (record, later) in enumerate(records, start=last + 1):
        now = timezone.now()
        born = {"serial": serial, "module_id": module.id, "version": 1, "created_at": now, "updated_at": now}
        versions.append(record | born)
        if later:
            versions.append(versions[-1] | {"data": later, "version": 2, "updated_at": timezone.now()})
        newest.append(versions[-1])
    _insert(Record, newest)
    about = {"group": group, "department": module.department_id, "details": {"module": module.name}}
    _log_versions(Record, Event.Kind.RECORD, actor, versions, **about)
    mark_changed(module)


def _log_versions(model: type[Model], kind: str, actor: Actor, versions: Sequence[Row], **about: Any) -> None:
    history, events, note = [], [], about.get("note", "")
    for row in versions:
        is_new, at, id = row["version"] == 1, row["updated_at"], str(row["id"])
        written = {"history_date": at, "history_user_id": actor.id, "history_change_reason": note}
        history.append(row | written | {"history_type": "+" if is_new else "~"})
        done = {"at": at, "actor_id": actor.id, "action": "created" if is_new else "changed"}
        events.append(done | {"kind": str(kind), "key": id, "target": id, "version": row["version"]} | about)
    _insert(apps.get_model(model._meta.app_label, f"Historical{model.__name__}"), history)
    _insert(Event, events)


def _insert(model: type[Model], rows: Sequence[Row]) -> None:
    """The rows name the same fields. The others take their defaults."""
    if not rows:
        return
    connection = connections["default"]
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    given = [field for field in fields if field.attname in rows[0]]
    others = [field for field in fields if field.attname not in rows[0]]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]

    def stored(field: Any, value: Any) -> Any:
        return (
            value if value is None or type(value) in (str, int) else field.get_db_prep_save(value, connection)
        )

    columns = ", ".join(connection.ops.quote_name(field.column) for field in given + others)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})",
            [[stored(field, row[field.attname]) for field in given] + defaults for row in rows],
        )
