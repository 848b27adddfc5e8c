import django.db.models.deletion
from django.db import migrations, models

import records.models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="module",
            name="archive_of",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="archives",
                to="records.module",
            ),
        ),
        migrations.AddField(
            model_name="module",
            name="owner_keys",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="module",
            name="shape",
            field=records.models.OrderedJSONField(default=dict),
        ),
        migrations.AddField(
            model_name="module",
            name="version",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
