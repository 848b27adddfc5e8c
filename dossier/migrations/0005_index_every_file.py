from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# The running release's, since only its own terms are of use to it.
from dossier.search.entries import entry_for

COLUMNS = ("title", "valid_until", "digest", "terms", "words")


def index_every_file(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    files = apps.get_model("dossier", "File").objects.filter(deleted=False)
    entries = apps.get_model("dossier", "SearchEntry").objects
    for id, path, body in files.values_list("id", "path", "body").iterator(100):
        entry = entry_for(path, body)
        entries.create(file_id=id, **{name: getattr(entry, name) for name in COLUMNS})


class Migration(migrations.Migration):
    dependencies = [("dossier", "0004_ranked_search")]
    operations = [migrations.RunPython(index_every_file)]
