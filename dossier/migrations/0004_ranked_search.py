"""Search entries with titles, expiry and terms that carry their density. The next migration fills them.

On SQLite, a migration that rebuilds dossier_searchentry drops these triggers, and must make them again.
"""

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ADD = "INSERT INTO dossier_search(rowid, terms) VALUES (new.file_id, new.terms);"
DROP = "INSERT INTO dossier_search(dossier_search, rowid, terms) VALUES ('delete', old.file_id, old.terms);"

STATEMENTS = {
    "sqlite": [
        "DROP TABLE dossier_search",
        "CREATE VIRTUAL TABLE dossier_search USING fts5(terms, content='dossier_searchentry', "
        "content_rowid='file_id', tokenize='ascii', detail=none, columnsize=0)",
        f"CREATE TRIGGER dossier_search_insert AFTER INSERT ON dossier_searchentry BEGIN {ADD} END",
        f"CREATE TRIGGER dossier_search_update AFTER UPDATE ON dossier_searchentry BEGIN {DROP} {ADD} END",
        f"CREATE TRIGGER dossier_search_delete AFTER DELETE ON dossier_searchentry BEGIN {DROP} END",
    ],
    # Not a tsvector, which a long Chinese file would overflow. Each lookup would read a list of pending updates.
    "postgresql": [
        "CREATE INDEX dossier_search ON dossier_searchentry USING gin (string_to_array(terms, ' ')) "
        "WITH (fastupdate = off)",
    ],
}


def create_index(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("dossier", "0003_sites")]

    operations = [
        migrations.DeleteModel(name="SearchEntry"),
        migrations.CreateModel(
            name="SearchEntry",
            fields=[
                (
                    "file",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="entry",
                        serialize=False,
                        to="dossier.file",
                    ),
                ),
                ("title", models.CharField(max_length=200)),
                ("valid_until", models.DateField(db_index=True, null=True)),
                ("digest", models.CharField(max_length=32)),
                ("terms", models.TextField()),
                ("words", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="dossier.searchentry",
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("model", models.TextField()),
                ("dimensions", models.PositiveIntegerField()),
                ("signs", models.BinaryField()),
                ("starts", models.BinaryField()),
                ("passage_digests", models.BinaryField()),
                ("vectors", models.BinaryField()),
            ],
        ),
        migrations.RunPython(create_index),
    ]
