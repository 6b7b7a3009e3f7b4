import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import apps.core.database.operations
import apps.core.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="AuditRecord",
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
                            "target",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="audit_records",
                                to="core.record",
                            ),
                        ),
                        (
                            "severity",
                            models.TextField(
                                choices=[
                                    ("MINOR", "Minor"),
                                    ("MAJOR", "Major"),
                                    ("CRITICAL", "Critical"),
                                ]
                            ),
                        ),
                        ("finding", apps.core.models.fields.Markdown()),
                        (
                            "respondent",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("response", apps.core.models.fields.Markdown(blank=True)),
                        ("resolution", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("OPEN", "Open"),
                                    ("ANSWERED", "Answered"),
                                    ("RESOLVED", "Resolved"),
                                ],
                                default="OPEN",
                            ),
                        ),
                        ("answered_at", models.DateTimeField(null=True, verbose_name="answered")),
                        ("resolved_at", models.DateTimeField(null=True, verbose_name="resolved")),
                    ],
                    options={
                        "verbose_name": "audit record",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("severity__in", ["MINOR", "MAJOR", "CRITICAL"])
                                ),
                                name="audit_auditrecord_severity_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The severity must be one of MINOR, MAJOR, CRITICAL.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("finding", ""), _negated=True),
                                name="audit_auditrecord_finding_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The finding cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["OPEN", "ANSWERED", "RESOLVED"])
                                ),
                                name="audit_auditrecord_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of OPEN, ANSWERED, RESOLVED.",
                            ),
                        ],
                    },
                )
            ],
        ),
    ]
