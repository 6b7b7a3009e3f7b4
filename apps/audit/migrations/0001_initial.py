import datetime

import django.contrib.postgres.fields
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
        ("missions", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Alert",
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
                        ("message", models.TextField()),
                        (
                            "source",
                            models.TextField(
                                choices=[
                                    ("VERIFICATION", "Verification"),
                                    ("DRAWDOWN", "Drawdown"),
                                    ("BUDGET", "Budget"),
                                    ("STALE_DATA", "Stale data"),
                                    ("JOBS", "Jobs"),
                                    ("REFUSALS", "Refusals"),
                                    ("OVERDUE", "Overdue"),
                                ]
                            ),
                        ),
                        (
                            "severity",
                            models.TextField(
                                choices=[("WARNING", "Warning"), ("CRITICAL", "Critical")]
                            ),
                        ),
                        (
                            "subject",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        ("occasion", models.TextField()),
                        ("recommended_action", models.TextField()),
                        (
                            "status",
                            models.TextField(
                                choices=[("OPEN", "Open"), ("ACKNOWLEDGED", "Acknowledged")],
                                db_index=True,
                                default="OPEN",
                            ),
                        ),
                        ("note", apps.core.models.fields.Markdown(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("source", "occasion"),
                                name="alert_is_raised_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="It has been raised.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("message", ""), _negated=True),
                                name="audit_alert_message_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The message cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "source__in",
                                        [
                                            "VERIFICATION",
                                            "DRAWDOWN",
                                            "BUDGET",
                                            "STALE_DATA",
                                            "JOBS",
                                            "REFUSALS",
                                            "OVERDUE",
                                        ],
                                    )
                                ),
                                name="audit_alert_source_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The source must be one of VERIFICATION, DRAWDOWN, BUDGET, STALE_DATA, JOBS, REFUSALS, OVERDUE.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("severity__in", ["WARNING", "CRITICAL"])),
                                name="audit_alert_severity_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The severity must be one of WARNING, CRITICAL.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("occasion", ""), _negated=True),
                                name="audit_alert_occasion_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The occasion cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("recommended_action", ""), _negated=True),
                                name="audit_alert_recommended_action_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The recommended action cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("status__in", ["OPEN", "ACKNOWLEDGED"])),
                                name="audit_alert_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of OPEN, ACKNOWLEDGED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Told",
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
                            "person",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("step", models.TextField()),
                    ],
                ),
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
                        (
                            "due_at",
                            models.DateTimeField(
                                db_default=django.db.models.expressions.CombinedExpression(
                                    django.db.models.functions.datetime.Now(),
                                    "+",
                                    models.Value(datetime.timedelta(days=7)),
                                ),
                                verbose_name="answer due",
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
                ),
                migrations.CreateModel(
                    name="DaemonReport",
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
                        ("message", models.TextField()),
                        (
                            "severity",
                            models.TextField(
                                choices=[
                                    ("INFO", "Info"),
                                    ("WARNING", "Warning"),
                                    ("ERROR", "Error"),
                                    ("CRITICAL", "Critical"),
                                ]
                            ),
                        ),
                        ("detail", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "about",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("NOTED", "Noted"),
                                    ("OPEN", "Open"),
                                    ("ACKNOWLEDGED", "Acknowledged"),
                                    ("RESOLVED", "Resolved"),
                                ],
                                db_default="OPEN",
                                db_index=True,
                            ),
                        ),
                        ("resolution", apps.core.models.fields.Markdown(blank=True)),
                    ],
                    options={
                        "verbose_name": "daemon report",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("resolution", ""), ("status", "RESOLVED"), _negated=True
                                ),
                                name="report_is_resolved_in_words",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Say how it was resolved.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("message", ""), _negated=True),
                                name="audit_daemonreport_message_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The message cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("severity__in", ["INFO", "WARNING", "ERROR", "CRITICAL"])
                                ),
                                name="audit_daemonreport_severity_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The severity must be one of INFO, WARNING, ERROR, CRITICAL.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["NOTED", "OPEN", "ACKNOWLEDGED", "RESOLVED"])
                                ),
                                name="audit_daemonreport_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of NOTED, OPEN, ACKNOWLEDGED, RESOLVED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Escalation",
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
                        ("message", models.TextField()),
                        (
                            "severity",
                            models.TextField(
                                choices=[
                                    ("INFO", "Info"),
                                    ("WARNING", "Warning"),
                                    ("ERROR", "Error"),
                                    ("CRITICAL", "Critical"),
                                ]
                            ),
                        ),
                        ("detail", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "about",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("NOTED", "Noted"),
                                    ("OPEN", "Open"),
                                    ("ACKNOWLEDGED", "Acknowledged"),
                                    ("RESOLVED", "Resolved"),
                                ],
                                db_default="OPEN",
                                db_index=True,
                            ),
                        ),
                        ("resolution", apps.core.models.fields.Markdown(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("resolution", ""), ("status", "RESOLVED"), _negated=True
                                ),
                                name="escalation_is_resolved_in_words",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Say how it was resolved.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("message", ""), _negated=True),
                                name="audit_escalation_message_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The message cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("severity__in", ["INFO", "WARNING", "ERROR", "CRITICAL"])
                                ),
                                name="audit_escalation_severity_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The severity must be one of INFO, WARNING, ERROR, CRITICAL.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["NOTED", "OPEN", "ACKNOWLEDGED", "RESOLVED"])
                                ),
                                name="audit_escalation_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of NOTED, OPEN, ACKNOWLEDGED, RESOLVED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Trace",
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
                            "principal",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("at", models.DateTimeField()),
                        ("credential", models.TextField()),
                        ("tool", models.TextField()),
                        ("query", models.JSONField()),
                        ("status", models.PositiveSmallIntegerField()),
                        (
                            "results",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.TextField(), size=None
                            ),
                        ),
                        ("truncated", models.BooleanField()),
                        ("latency_ms", models.FloatField()),
                        (
                            "participation",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="missions.participation",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                models.F("principal"), models.F("at"), name="traces_by_principal"
                            ),
                            models.Index(
                                models.F("participation"),
                                condition=models.Q(("participation__isnull", False)),
                                name="traces_by_stage",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ToolCall",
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
                        ("tool", models.TextField()),
                        ("target", models.TextField(blank=True, verbose_name="acted on")),
                        ("identity", models.TextField(blank=True, verbose_name="as")),
                        ("started_at", models.DateTimeField(null=True, verbose_name="started")),
                        ("finished_at", models.DateTimeField(null=True, verbose_name="finished")),
                        ("success", models.BooleanField()),
                        ("summary", apps.core.models.fields.Markdown(blank=True)),
                        ("error", models.TextField(blank=True)),
                        (
                            "participation",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="missions.participation",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "tool call",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("started_at__lte", models.F("finished_at"))),
                                name="call_runs_forward",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="It ends after it begins.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("tool", ""), _negated=True),
                                name="audit_toolcall_tool_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The tool cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ConsultedInput",
                    fields=[],
                    options={
                        "proxy": True,
                    },
                    bases=("core.citation",),
                ),
            ],
        ),
    ]
