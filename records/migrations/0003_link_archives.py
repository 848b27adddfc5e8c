from django.apps.registry import Apps
from django.db import migrations


def link_archives(apps: Apps, schema_editor: object) -> None:
    """Until now, only the activity log knew where an archive came from."""
    modules = apps.get_model("records", "Module")._default_manager
    ids = dict(modules.values_list("name", "id"))
    for event in apps.get_model("office", "Event").objects.filter(kind="module", action="archived"):
        modules.filter(name=event.details["archive"], archived=True).update(archive_of=ids.get(event.key))


class Migration(migrations.Migration):
    dependencies = [("office", "0001_initial"), ("records", "0002_shapes")]

    operations = [migrations.RunPython(link_archives, migrations.RunPython.noop)]
