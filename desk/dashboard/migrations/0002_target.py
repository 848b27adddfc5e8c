from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("dashboard", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="cardsettings",
            name="target",
            field=models.DecimalField(decimal_places=2, max_digits=14, null=True),
        ),
    ]
