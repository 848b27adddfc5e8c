from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# The running release's, since it must find links as it would have stored them.
from dossier.links.meanings import links_of, names_of
from dossier.links.resolving import resolve


def forward_moved_files(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Replays the moves that the activity log holds."""
    files = {row.key: row for row in apps.get_model("dossier", "File").objects.defer("body")}
    moves = apps.get_model("office", "Event").objects.filter(kind="file", action="moved").order_by("id")
    went_to: dict[str, str] = {}
    came_from: dict[str, set[str]] = {}
    left_at: dict[str, int | None] = {}
    for key, version, details in moves.values_list("key", "version", "details").iterator():
        if key in files and (to := details.get("to", "").lower()) in files:
            led_here = {each for each in came_from.pop(key, ()) if went_to.get(each) == key}
            went_to.pop(to, None)
            for source in (led_here | {key}) - {to}:
                went_to[source] = to
                came_from.setdefault(to, set()).add(source)
            left_at[key] = version
    forward: Any = apps.get_model("dossier", "Forward")
    forward.objects.bulk_create(
        forward(source=files[key], target=files[to])
        for key, to in went_to.items()
        if files[key].deleted and files[key].version == left_at[key]
    )


def link_every_file(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    file, page_name, page_link = (
        apps.get_model("dossier", name) for name in ("File", "PageName", "PageLink")
    )
    files = file.objects.values_list("id", "path", "body")
    page_name.objects.bulk_create(
        (
            page_name(file_id=id, name=name, is_title=is_title)
            for id, path, body in files.iterator(100)
            for name, is_title in names_of(path, body)
        ),
        batch_size=1000,
    )
    for id, path, body in files.iterator(100):
        if links := links_of(path, body):
            targets = {link: found.id for link, found in resolve(links, file, page_name).items()}
            page_link.objects.bulk_create(
                page_link(source_id=id, target_id=targets.get(link), typed=typed, **link._asdict())
                for link, typed in links.items()
            )


class Migration(migrations.Migration):
    dependencies = [("dossier", "0007_links"), ("office", "0001_initial")]
    operations = [migrations.RunPython(forward_moved_files), migrations.RunPython(link_every_file)]
