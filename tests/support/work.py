"""How much a database had to do, which unlike a time is the same on every run."""

from django.db import connection

_ROWS_READ = """
    SELECT sum(pg_stat_get_xact_tuples_returned(oid) + pg_stat_get_xact_tuples_fetched(oid))
    FROM pg_class WHERE relnamespace = current_schema()::regnamespace
"""


def database_work(act):
    """Tens of SQLite's instructions, or the rows that PostgreSQL read. In a test's own transaction."""
    act()
    if connection.vendor == "sqlite":
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        try:
            act()
        finally:
            connection.connection.set_progress_handler(None, 0)
        return len(steps)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
        [before] = cursor.execute(_ROWS_READ).fetchone()
        act()
        return int(cursor.execute(_ROWS_READ).fetchone()[0] - before)
