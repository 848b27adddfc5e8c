"""Each database's own full-text index of SearchEntry.terms, which it keeps up to date by itself.

On SQLite, a migration that rebuilds dossier_searchentry drops these triggers, and must make them again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ADD = "INSERT INTO dossier_search(rowid, terms) VALUES (new.file_id, new.terms);"
DROP = "INSERT INTO dossier_search(dossier_search, rowid, terms) VALUES ('delete', old.file_id, old.terms);"

STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE dossier_search USING fts5("
        "terms, content='dossier_searchentry', content_rowid='file_id', tokenize='ascii')",
        f"CREATE TRIGGER dossier_search_insert AFTER INSERT ON dossier_searchentry BEGIN {ADD} END",
        f"CREATE TRIGGER dossier_search_update AFTER UPDATE ON dossier_searchentry BEGIN {DROP} {ADD} END",
        f"CREATE TRIGGER dossier_search_delete AFTER DELETE ON dossier_searchentry BEGIN {DROP} END",
    ],
    "postgresql": [
        "ALTER TABLE dossier_searchentry ADD vector tsvector "
        "GENERATED ALWAYS AS (to_tsvector('simple', terms)) STORED",
        "CREATE INDEX dossier_search ON dossier_searchentry USING gin (vector)",
    ],
}


def create_index(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("dossier", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
