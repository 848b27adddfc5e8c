"""What every search asks of the database: FTS5 on SQLite, a GIN index on PostgreSQL."""

import json
from collections.abc import Iterator
from datetime import date

from django.db import connection

from dossier.models import Embedding
from dossier.paths import HELP_FOLDER

_PAGES_A_MERGE = 200
_FILE_COUNT = "SELECT files_below FROM dossier_folder WHERE key = ''"
_VOCABULARY = "CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab(main, dossier_search, row)"
# A shorter stem begins too many others for a scan to pay.
_SHORTEST_SCANNED = 4
# Looking a term up costs a seek in each segment of the index, and most of a stem's terms are in no file. One
# scan of the vocabulary says which are. Terms are lower-case letters and digits, so none is an operator.
_ON_SQLITE = f"""
    SELECT (
        SELECT json_group_array(dossier_search.rowid) FROM (
            SELECT group_concat(value, ' OR ') AS terms FROM json_each(asked.value)
            WHERE length(value) <= {_SHORTEST_SCANNED} OR value IN (
                SELECT term FROM json_each(%s) stem CROSS JOIN vocabulary
                WHERE term BETWEEN stem.value || 'a' AND stem.value || 'z'
            )
        ) known CROSS JOIN dossier_search WHERE known.terms NOT NULL AND dossier_search MATCH known.terms
    ), ({_FILE_COUNT})
    FROM json_each(%s) asked ORDER BY asked.key
"""
# The planner takes the table for a small one, not seeing the long texts that it stores apart. Statements sent
# together are one transaction, and one round trip.
_ON_POSTGRESQL = f"""
    SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true);
    SELECT (
        SELECT coalesce(json_agg(file_id)::text, '[]') FROM dossier_searchentry
        WHERE string_to_array(terms, ' ') && string_to_array(asked.value, ' ')
    ), ({_FILE_COUNT})
    FROM unnest(%s::text[]) WITH ORDINALITY asked(value, position) ORDER BY asked.position
"""
_HELP_AND_EXPIRED = """
    SELECT id FROM dossier_file WHERE key > %s AND key < %s
    UNION ALL SELECT file_id FROM dossier_searchentry WHERE valid_until < %s
"""


def files_holding(choices: list[list[str]]) -> tuple[list[list[int]], int]:
    """For each list of terms, the files that have any of them. Then how many files there are in all."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            stems = {term[:-1] for terms in choices for term in terms if len(term) > _SHORTEST_SCANNED}
            cursor.execute(_VOCABULARY)
            cursor.execute(_ON_SQLITE, [json.dumps(list(stems)), json.dumps(choices)])
        else:
            cursor.execute(_ON_POSTGRESQL, [[" ".join(terms) for terms in choices]])
            cursor.nextset()
        rows = cursor.fetchall()
    return json.loads(f"[{','.join(ids for ids, _count in rows)}]"), rows[0][1] or 0


def help_and_expired_files(today: date) -> set[int]:
    with connection.cursor() as cursor:
        # "0" is the character after "/".
        cursor.execute(_HELP_AND_EXPIRED, [f"{HELP_FOLDER}/", f"{HELP_FOLDER}0", today.isoformat()])
        return {id for (id,) in cursor.fetchall()}


def forget_deleted_terms() -> Iterator[None]:
    """Work for `in_turns`: drops vectors that wait to be replaced, and terms that FTS5 only marked."""
    for entry in list(Embedding.objects.outdated().values_list("pk", flat=True)):
        Embedding.objects.outdated().filter(pk=entry).delete()
        yield
    # FTS5's 'optimize', a little at a time: a negative number starts it, and positive ones go on.
    pages = -_PAGES_A_MERGE
    while connection.vendor == "sqlite" and _merge(pages):
        pages = _PAGES_A_MERGE
        yield


def _merge(pages: int) -> bool:
    """Whether there was anything to merge."""
    before = connection.connection.total_changes
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO dossier_search(dossier_search, rank) VALUES ('merge', %s)", [pages])
    return bool(connection.connection.total_changes - before > 1)
