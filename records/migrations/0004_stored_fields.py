import django.db.models.deletion
from django.db import migrations, models

import records.models


class Migration(migrations.Migration):
    dependencies = [("records", "0003_link_archives")]

    operations = [
        migrations.CreateModel(
            name="StoredFields",
            fields=[
                (
                    "module",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="records.module",
                    ),
                ),
                ("revision", models.CharField(max_length=16)),
                ("types", records.models.OrderedJSONField()),
            ],
        ),
    ]
