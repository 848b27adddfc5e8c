from itertools import takewhile
from uuid import uuid4

from django.apps.registry import Apps
from django.db import migrations

RELINKING_NOTES = ("Two people were merged", "Deux contacts ont été fusionnés")


def group_merges(apps: Apps, schema_editor: object) -> None:
    """A merge logged the person who left, the one who stayed, then each record that it relinked."""
    events = apps.get_model("office", "Event").objects.order_by("id")
    merges = events.filter(kind="person", action="merged", group=None)
    for left in list(merges.filter(details__has_key="into")):
        if stayed := merges.filter(id__gt=left.id, key=left.details["into"]).first():
            later = events.filter(id__gt=stayed.id).values_list("id", "note").iterator(100)
            relinked = [id for id, _note in takewhile(lambda row: row[1] in RELINKING_NOTES, later)]
            events.filter(id__range=(left.id, max([stayed.id, *relinked]))).update(group=uuid4())


class Migration(migrations.Migration):
    dependencies = [("office", "0003_removals")]

    operations = [migrations.RunPython(group_merges, migrations.RunPython.noop)]
