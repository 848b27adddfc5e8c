"""Stores thousands of rows within one turn.

`bulk_create` compiles each value apart, and django-simple-history first makes a model for each row. Together
they take longer than the database does, while other writers wait.
"""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from office.models.versioned import Versioned

# By column, its value in each row, as the database takes it.
Columns = dict[str, list[Any]]


def insert(rows: Sequence[models.Model]) -> None:
    """Of one model. They are not told their automatic ids."""
    if rows:
        _insert(type(rows[0]), _columns_of(rows, with_id=False))


def save_versions(rows: Sequence[Versioned]) -> None:
    """Of one model, with their ids, after their `next_version`. Call it inside `writing()`.

    Copies of one row are its successive versions.
    """
    if not rows:
        return
    newest = {row.pk: row for row in rows}
    rows = [*(row for row in rows if row is not newest[row.pk]), *newest.values()]
    model, columns = type(rows[0]), _columns_of(rows, with_id=True)
    history = {
        "history_date": columns["updated_at"],
        "history_user_id": [row._history_user.pk for row in rows],
        "history_change_reason": [row._change_reason for row in rows],
        "history_type": ["+" if row.version == 1 else "~" for row in rows],
        "purged": [False] * len(rows),
    }
    _insert(model.history.model, columns | history)
    # From the history, so that the values are sent once. SQLite needs a WHERE before an ON CONFLICT.
    names = _listed(columns)
    latest = f"SELECT * FROM {model.history.model._meta.db_table} ORDER BY history_id DESC LIMIT %s"
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in columns if name != "id")
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({names}) SELECT {names} FROM ({latest}) latest "
            f"WHERE true ORDER BY history_id ON CONFLICT (id) DO UPDATE SET {updates}",
            [len(newest)],
        )
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def _columns_of(rows: Sequence[models.Model], *, with_id: bool) -> Columns:
    meta = rows[0]._meta
    fields = [field for field in meta.concrete_fields if with_id or field is not meta.auto_field]
    return {field.attname: _prepared(field, map(attrgetter(field.attname), rows)) for field in fields}


def _prepared(field: "models.Field[Any, Any]", values: Iterable[Any]) -> list[Any]:
    connection = connections[DEFAULT_DB_ALIAS]
    prepared: list[Any] = []
    last = object()
    for value in values:
        # Most columns repeat one value.
        prepared.append(prepared[-1] if value is last else field.get_db_prep_save(value, connection))
        last = value
    return prepared


def _insert(model: type[models.Model], columns: Columns) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    table = f"{model._meta.db_table} ({_listed(columns)})"
    rows = list(zip(*columns.values(), strict=True))
    statement = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        if len(rows) == 1:
            cursor.execute(statement, rows[0])
        elif connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(statement, rows)


def _listed(columns: Columns) -> str:
    return ", ".join(f'"{name}"' for name in columns)
