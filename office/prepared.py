"""For the few queries that nearly every call makes.

Turning a queryset into SQL takes the ORM ten times as long as the database takes to find a row by its key.
A prepared query keeps its SQL, and never its rows: each call asks the database.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, QuerySet
from django.db.models.query import ModelIterable

Row = TypeVar("Row")


class Prepared(Generic[Row]):
    """Decorates a function that makes a queryset: of one model's instances, or a `values_list` of tuples.

    The function runs once, on placeholders, so it may only hand its arguments to lookups. They then reach
    the database as they are, which suits text and integers.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self.build = build
        # By number of arguments, which varies for a function of `*ids`.
        self.statements: dict[int, _Statement] = {}

    def all(self, *arguments: str | int) -> list[Row]:
        count = len(arguments)
        if count not in self.statements:
            self.statements[count] = _Statement(self.build(*map(_Placeholder, range(count))))
        return self.statements[count].run(arguments)

    def first(self, *arguments: str | int) -> Row | None:
        return next(iter(self.all(*arguments)), None)


class _Placeholder(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(output_field=Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = compiler.as_sql()
        columns = [column for column, _sql, _alias in compiler.select]
        self.converters = compiler.get_converters(columns)
        self.model = queryset.model if queryset._iterable_class is ModelIterable else None
        self.names = [column.target.attname for column in columns] if self.model else []

    def run(self, arguments: tuple[str | int, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        values = [arguments[p.position] if isinstance(p, _Placeholder) else p for p in self.parameters]
        with connection.cursor() as cursor:
            cursor.execute(self.sql, values)
            rows = [list(row) for row in cursor.fetchall()]
        for position, (converters, column) in self.converters.items():
            for convert in converters:
                for row in rows:
                    row[position] = convert(row[position], column, connection)
        if self.model:
            return [self.model.from_db(DEFAULT_DB_ALIAS, self.names, row) for row in rows]
        return list(map(tuple, rows))
