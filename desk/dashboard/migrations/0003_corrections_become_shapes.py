"""Copies the owner's corrections of each card into its module's shape.

A card knew a status only by a digest of its stems, so its text is looked for in the module's records.
"""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q

from office.text import fold

LONGEST_STATUS = 200


def digest_of(status: str) -> str:
    words = re.findall(r"[^\W_]+", fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", status)))
    stems = [re.sub(r"(?<=e)e?s?\b", "", word).replace("cancell", "cancel") for word in words]
    return hashlib.sha256((" ".join(stems) or status).encode()).hexdigest()[:12]


def possible_statuses(apps: Apps, module_id: int) -> Iterator[str]:
    """Past versions too, as a correction outlasted the records that had its status."""
    for model in ("Record", "HistoricalRecord"):
        rows = apps.get_model("records", model).objects.filter(
            Q(module=module_id) | Q(module__archive_of=module_id)
        )
        for data in rows.values_list("data", flat=True).iterator():
            for name, value in data.items():
                # A flag such as `"refunded": true` went by its name.
                yield from [name, "True"] if value is True else [str(value).strip()[:LONGEST_STATUS]]


def copy_corrections(apps: Apps, schema_editor: object) -> None:
    modules = apps.get_model("records", "Module")._default_manager
    for card in apps.get_model("dashboard", "CardSettings").objects.all():
        shape: dict[str, Any] = dict(card.fields)
        owner_keys = list(shape)
        if card.statuses:
            texts = set(possible_statuses(apps, card.module_id))
            counts = {fold(text): card.statuses.get(digest_of(text)) for text in sorted(texts)}
            shape["not_counted"] = [status for status in counts if counts[status] is False]
            shape["counted"] = [status for status in counts if counts[status]]
            owner_keys.append("not_counted")
        modules.filter(id=card.module_id, archived=False).update(shape=shape, owner_keys=sorted(owner_keys))


class Migration(migrations.Migration):
    dependencies = [("dashboard", "0002_target"), ("records", "0003_link_archives")]

    operations = [migrations.RunPython(copy_corrections, migrations.RunPython.noop)]
