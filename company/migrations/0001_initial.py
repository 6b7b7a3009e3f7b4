import django.db.models.functions.datetime
from django.db import migrations, models

import apps.core.database.operations


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Nonce",
                    fields=[
                        (
                            "digest",
                            models.TextField(db_collation="C", primary_key=True, serialize=False),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now()
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Shared",
                    fields=[
                        ("name", models.TextField(primary_key=True, serialize=False)),
                        ("digest", models.TextField()),
                    ],
                ),
                migrations.CreateModel(
                    name="Reply",
                    fields=[
                        (
                            "digest",
                            models.TextField(db_collation="C", primary_key=True, serialize=False),
                        ),
                        ("request_digest", models.TextField()),
                        ("sealed", models.BinaryField(null=True)),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now()
                            ),
                        ),
                    ],
                ),
            ],
        ),
    ]
