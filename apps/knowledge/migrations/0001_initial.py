import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import apps.core.database.operations
import apps.core.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("org", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="ArchiveImport",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        ("name", models.TextField()),
                        (
                            "file",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("RUNNING", "Running"),
                                    ("DONE", "Done"),
                                    ("FAILED", "Failed"),
                                ],
                                default="RUNNING",
                            ),
                        ),
                        ("added", models.PositiveBigIntegerField(default=0)),
                        ("unchanged", models.PositiveBigIntegerField(default=0)),
                        ("warnings", models.JSONField(default=list)),
                        ("problem", models.TextField(blank=True)),
                    ],
                    options={
                        "verbose_name": "archive import",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="knowledge_archiveimport_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("status__in", ["RUNNING", "DONE", "FAILED"])),
                                name="knowledge_archiveimport_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of RUNNING, DONE, FAILED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Scan",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        ("name", models.TextField()),
                        ("hash", apps.core.models.fields.Digest(verbose_name="SHA-256")),
                        ("size", models.PositiveBigIntegerField(verbose_name="size in bytes")),
                        ("lines_done", models.PositiveBigIntegerField(default=0)),
                        ("items", models.PositiveBigIntegerField(default=0)),
                        ("complete", models.BooleanField(default=False)),
                    ],
                    options={
                        "verbose_name": "scan manifest",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("hash", "name"),
                                name="scanned_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That file has its manifest.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="knowledge_scan_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("hash__regex", "^[0-9a-f]{64}$")),
                                name="knowledge_scan_hash_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The SHA-256 must be a SHA-256 in hexadecimal.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ScanWarning",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "scan",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="warnings",
                                to="knowledge.scan",
                            ),
                        ),
                        ("line", models.PositiveBigIntegerField()),
                        ("problem", models.TextField()),
                    ],
                    options={
                        "verbose_name": "warning",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("problem", ""), _negated=True),
                                name="knowledge_scanwarning_problem_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The problem cannot be empty.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Source",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        ("kind", models.TextField(unique=True)),
                        ("name", models.TextField(blank=True)),
                        ("version", models.TextField(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("kind", ""), _negated=True),
                                name="knowledge_source_kind_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind cannot be empty.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Collection",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="collections",
                                to="knowledge.source",
                            ),
                        ),
                        ("external_id", models.TextField(verbose_name="id at its source")),
                        ("kind", models.TextField()),
                        ("name", models.TextField()),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("source", "external_id"),
                                name="collected_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That collection exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("external_id", ""), _negated=True),
                                name="knowledge_collection_external_id_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The id at its source cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("kind", ""), _negated=True),
                                name="knowledge_collection_kind_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="knowledge_collection_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Actor",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="knowledge.source",
                            ),
                        ),
                        ("external_id", models.TextField(verbose_name="id at its source")),
                        ("type", models.TextField(blank=True)),
                        ("name", models.TextField()),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("source", "external_id"),
                                name="acts_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That actor exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("external_id", ""), _negated=True),
                                name="knowledge_actor_external_id_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The id at its source cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="knowledge_actor_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Item",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="items",
                                to="knowledge.source",
                            ),
                        ),
                        (
                            "collection",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="items",
                                to="knowledge.collection",
                            ),
                        ),
                        ("external_id", models.TextField(verbose_name="id at its source")),
                        ("kind", models.TextField()),
                        (
                            "actor",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="items",
                                to="knowledge.actor",
                            ),
                        ),
                        (
                            "label",
                            models.TextField(
                                choices=[
                                    ("unknown", "Unknown"),
                                    ("untrusted", "Untrusted"),
                                    ("reviewed", "Reviewed"),
                                    ("verified", "Verified"),
                                    ("quarantined", "Quarantined"),
                                ],
                                verbose_name="trust",
                            ),
                        ),
                        ("superseded", models.BooleanField(default=False)),
                        (
                            "tags",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.TextField(), default=list, size=None
                            ),
                        ),
                        ("metadata", models.JSONField(default=dict)),
                        ("provenance", models.JSONField()),
                        (
                            "identity",
                            apps.core.models.fields.Digest(verbose_name="digest of its words"),
                        ),
                        (
                            "imported_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="items",
                                to="knowledge.archiveimport",
                            ),
                        ),
                        ("raw_path", models.TextField(blank=True, verbose_name="file")),
                        ("raw_ordinal", models.PositiveBigIntegerField(verbose_name="line")),
                        ("text", models.TextField(blank=True)),
                        ("summary", models.TextField(blank=True)),
                        ("attached_text", models.TextField(blank=True)),
                        ("raw", models.BinaryField()),
                    ],
                    options={
                        "verbose_name": "archive item",
                        "indexes": [
                            django.contrib.postgres.indexes.GinIndex(
                                fields=["tags"], name="items_by_tag"
                            ),
                            django.contrib.postgres.indexes.GinIndex(
                                fields=["metadata"],
                                name="items_by_metadata",
                                opclasses=["jsonb_path_ops"],
                            ),
                            models.Index(
                                models.F("label"),
                                models.F("id"),
                                condition=models.Q(("label", "untrusted"), _negated=True),
                                name="items_by_label",
                            ),
                            models.Index(models.F("external_id"), name="items_by_external_id"),
                        ],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("collection", "external_id", "identity"),
                                name="archived_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That item exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("external_id", ""), _negated=True),
                                name="knowledge_item_external_id_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The id at its source cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("kind", ""), _negated=True),
                                name="knowledge_item_kind_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "label__in",
                                        [
                                            "unknown",
                                            "untrusted",
                                            "reviewed",
                                            "verified",
                                            "quarantined",
                                        ],
                                    )
                                ),
                                name="knowledge_item_label_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The trust must be one of unknown, untrusted, reviewed, verified, quarantined.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("identity__regex", "^[0-9a-f]{64}$")),
                                name="knowledge_item_identity_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The digest of its words must be a SHA-256 in hexadecimal.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Occurrence",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "item",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="occurrences",
                                to="knowledge.item",
                            ),
                        ),
                        ("occurred_at", models.DateTimeField(verbose_name="happened")),
                    ],
                ),
                migrations.CreateModel(
                    name="Attachment",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "item",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="attachments",
                                to="knowledge.item",
                            ),
                        ),
                        ("kind", models.TextField()),
                        (
                            "external_id",
                            models.TextField(blank=True, verbose_name="id at its source"),
                        ),
                        ("path", models.TextField(blank=True)),
                        ("url", models.TextField(blank=True, verbose_name="URL")),
                        ("mime_type", models.TextField(blank=True, verbose_name="media type")),
                        ("hash", models.TextField(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("kind", ""), _negated=True),
                                name="knowledge_attachment_kind_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind cannot be empty.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Relation",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "item",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="relations",
                                to="knowledge.item",
                            ),
                        ),
                        ("type", models.TextField()),
                        (
                            "target",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="related_from",
                                to="knowledge.item",
                            ),
                        ),
                        ("target_source", models.TextField()),
                        ("target_collection", models.TextField(blank=True)),
                        ("target_external_id", models.TextField(verbose_name="target's id")),
                        ("confidence", models.FloatField(null=True)),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                models.F("target_external_id"),
                                condition=models.Q(("target", None)),
                                name="unresolved_relations",
                            )
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("type", ""), _negated=True),
                                name="knowledge_relation_type_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The type cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("target_source", ""), _negated=True),
                                name="knowledge_relation_target_source_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The target source cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("target_external_id", ""), _negated=True),
                                name="knowledge_relation_target_external_id_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The target's id cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("confidence__gt", float("-inf")),
                                    ("confidence__lt", float("inf")),
                                ),
                                name="knowledge_relation_confidence_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The confidence must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Review",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "item",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="reviews",
                                to="knowledge.item",
                            ),
                        ),
                        (
                            "label",
                            models.TextField(
                                choices=[
                                    ("untrusted", "Untrusted"),
                                    ("reviewed", "Reviewed"),
                                    ("verified", "Verified"),
                                    ("quarantined", "Quarantined"),
                                ]
                            ),
                        ),
                        ("reason", apps.core.models.fields.Markdown()),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "label__in",
                                        ["untrusted", "reviewed", "verified", "quarantined"],
                                    )
                                ),
                                name="knowledge_review_label_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The label must be one of untrusted, reviewed, verified, quarantined.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="knowledge_review_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Corpus",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        ("name", models.TextField(unique=True)),
                        ("period", models.TextField(blank=True)),
                        ("digest", apps.core.models.fields.Digest()),
                        (
                            "file",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                            ),
                        ),
                        ("entries", models.PositiveIntegerField()),
                        ("documents", models.PositiveIntegerField(verbose_name="source documents")),
                        (
                            "claimed_total",
                            models.PositiveBigIntegerField(
                                null=True, verbose_name="trials claimed"
                            ),
                        ),
                        (
                            "claimed_run",
                            models.PositiveBigIntegerField(
                                null=True, verbose_name="claimed as run"
                            ),
                        ),
                        (
                            "claimed_data_blocked",
                            models.PositiveBigIntegerField(
                                null=True, verbose_name="claimed as blocked by data"
                            ),
                        ),
                        (
                            "documented_total",
                            models.PositiveBigIntegerField(verbose_name="trials documented"),
                        ),
                        (
                            "unallocated",
                            models.GeneratedField(
                                db_persist=True,
                                expression=django.db.models.expressions.CombinedExpression(
                                    models.F("claimed_total"), "-", models.F("documented_total")
                                ),
                                output_field=models.BigIntegerField(),
                            ),
                        ),
                        (
                            "unallocated_reason",
                            models.TextField(blank=True, verbose_name="the source's reason"),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "corpora",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="knowledge_corpus_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("digest__regex", "^[0-9a-f]{64}$")),
                                name="knowledge_corpus_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The digest must be a SHA-256 in hexadecimal.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="CorpusTrial",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "corpus",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="trials",
                                to="knowledge.corpus",
                            ),
                        ),
                        ("position", models.PositiveIntegerField(verbose_name="entry number")),
                        ("hypothesis", models.TextField()),
                        ("title", models.TextField(blank=True)),
                        ("family", models.TextField(blank=True)),
                        ("trial_count", models.PositiveBigIntegerField(verbose_name="trials")),
                        ("ambiguous_allocation", models.BooleanField(default=False)),
                        ("grade", models.TextField(blank=True)),
                        ("protocol", models.TextField(blank=True)),
                        (
                            "verdict",
                            models.TextField(blank=True, verbose_name="verdict, in their words"),
                        ),
                        ("maturity", models.TextField(blank=True)),
                        (
                            "dsr",
                            models.FloatField(
                                null=True, verbose_name="deflated Sharpe as a number"
                            ),
                        ),
                        (
                            "dsr_published",
                            models.TextField(blank=True, verbose_name="deflated Sharpe"),
                        ),
                        (
                            "dsr_n_trials",
                            models.PositiveBigIntegerField(
                                null=True, verbose_name="deflated against trials"
                            ),
                        ),
                        ("source", models.TextField(blank=True)),
                        ("evidence", models.TextField(blank=True)),
                        ("notes", models.TextField(blank=True)),
                        ("other", models.JSONField(default=dict, verbose_name="other keys")),
                    ],
                    options={
                        "verbose_name": "inherited trial",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("corpus", "position"),
                                name="entered_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That entry is stored already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(("dsr", None), ("dsr_published", "")),
                                    models.Q(
                                        ("dsr__isnull", False),
                                        ("dsr_n_trials__isnull", False),
                                        ("dsr_published__gt", ""),
                                    ),
                                    _connector="OR",
                                ),
                                name="dsr_travels_with_its_trials",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A deflated Sharpe means nothing without the number of trials behind it.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("hypothesis", ""), _negated=True),
                                name="knowledge_corpustrial_hypothesis_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The hypothesis cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("dsr__gt", float("-inf")), ("dsr__lt", float("inf"))
                                ),
                                name="knowledge_corpustrial_dsr_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The deflated Sharpe as a number must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Lead",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("LEAD", "Lead"),
                                    ("OBSERVATION", "Observation"),
                                    ("META_FINDING", "Meta finding"),
                                ]
                            ),
                        ),
                        ("statement", models.TextField()),
                        ("detail", apps.core.models.fields.Markdown(blank=True)),
                        ("family", models.TextField(blank=True)),
                        (
                            "desk",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.desk",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("kind__in", ["LEAD", "OBSERVATION", "META_FINDING"])
                                ),
                                name="knowledge_lead_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of LEAD, OBSERVATION, META_FINDING.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("statement", ""), _negated=True),
                                name="knowledge_lead_statement_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The statement cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Edge",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="edges_out",
                                to="core.record",
                            ),
                        ),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("SUPPORTS", "Supports"),
                                    ("CONTRADICTS", "Contradicts"),
                                    ("DEPENDS_ON", "Depends on"),
                                    ("SUPERSEDES", "Supersedes"),
                                    ("CORRELATED_WITH", "Correlated with"),
                                    ("INSPIRED_BY", "Inspired by"),
                                    ("REPLICATES", "Replicates"),
                                    ("INVALIDATES", "Invalidates"),
                                ]
                            ),
                        ),
                        (
                            "target",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="edges_in",
                                to="core.record",
                            ),
                        ),
                        ("weight", models.FloatField(null=True, verbose_name="correlation")),
                        (
                            "evidence",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        ("note", apps.core.models.fields.Markdown(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("source", models.F("target")), _negated=True),
                                name="edge_joins_two_nodes",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A record cannot be linked to itself.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("kind", "CORRELATED_WITH"),
                                        ("weight__isnull", False),
                                        ("weight__range", (-1, 1)),
                                    ),
                                    models.Q(
                                        models.Q(("kind", "CORRELATED_WITH"), _negated=True),
                                        ("weight", None),
                                    ),
                                    _connector="OR",
                                ),
                                name="correlation_states_its_weight",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A correlation states its weight, from -1 to 1. No other edge has one.",
                            ),
                            models.UniqueConstraint(
                                fields=("source", "target", "kind", "created_by"),
                                name="asserted_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="You have asserted that already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "kind__in",
                                        [
                                            "SUPPORTS",
                                            "CONTRADICTS",
                                            "DEPENDS_ON",
                                            "SUPERSEDES",
                                            "CORRELATED_WITH",
                                            "INSPIRED_BY",
                                            "REPLICATES",
                                            "INVALIDATES",
                                        ],
                                    )
                                ),
                                name="knowledge_edge_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of SUPPORTS, CONTRADICTS, DEPENDS_ON, SUPERSEDES, CORRELATED_WITH, INSPIRED_BY, REPLICATES, INVALIDATES.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("weight__gt", float("-inf")), ("weight__lt", float("inf"))
                                ),
                                name="knowledge_edge_weight_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The correlation must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Lesson",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        ("statement", models.TextField()),
                        ("detail", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "source",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        ("standing_rule", models.BooleanField(default=False)),
                        (
                            "retired_reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="retired because"
                            ),
                        ),
                        ("retired_at", models.DateTimeField(null=True, verbose_name="retired")),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("statement", ""), _negated=True),
                                name="knowledge_lesson_statement_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The statement cannot be empty.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="MemoryEntry",
                    fields=[
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                                verbose_name="written by",
                            ),
                        ),
                        (
                            "created_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                editable=False,
                                verbose_name="written",
                            ),
                        ),
                        (
                            "updated_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_default=0,
                                db_index=False,
                                editable=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "updated_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(), editable=False
                            ),
                        ),
                        (
                            "id",
                            models.BigIntegerField(
                                db_default=0, editable=False, primary_key=True, serialize=False
                            ),
                        ),
                        (
                            "ref",
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        ("text", apps.core.models.fields.Markdown()),
                        (
                            "scope",
                            models.TextField(
                                choices=[
                                    ("OWN", "Own"),
                                    ("DEPARTMENT", "Department"),
                                    ("COMPANY", "Company"),
                                ]
                            ),
                        ),
                        (
                            "department",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.department",
                            ),
                        ),
                        ("forgotten_at", models.DateTimeField(null=True, verbose_name="forgotten")),
                    ],
                    options={
                        "verbose_name": "memory entry",
                        "verbose_name_plural": "memory entries",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("text", ""), _negated=True),
                                name="knowledge_memoryentry_text_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The text cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("scope__in", ["OWN", "DEPARTMENT", "COMPANY"])),
                                name="knowledge_memoryentry_scope_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The scope must be one of OWN, DEPARTMENT, COMPANY.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="CitationOfItem",
                    fields=[],
                    options={
                        "proxy": True,
                    },
                    bases=("core.citation",),
                ),
            ],
        ),
    ]
