import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0001_initial"),
        ("knowledge", "0001_initial"),
    ]

    operations = [
        migrations.RunSQL("DROP INDEX IF EXISTS mc_own_words"),
        migrations.CreateModel(
            name="Gist",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="core.record",
                    ),
                ),
                ("title", models.TextField()),
                ("body", models.TextField()),
                ("words", django.contrib.postgres.search.SearchVectorField()),
                ("vector", models.BinaryField(null=True)),
                ("embedded_at", models.DateTimeField(db_index=True, null=True)),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fastupdate=False, fields=["words"], name="gists_by_word"
                    ),
                    models.Index(
                        models.F("record"),
                        condition=models.Q(("vector", None)),
                        name="gists_without_a_vector",
                    ),
                ],
            },
        ),
    ]
