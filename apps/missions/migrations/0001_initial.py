import django.contrib.postgres.fields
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
        ("org", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Mission",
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
                            "budget_money",
                            apps.core.models.fields.Money(
                                decimal_places=4, max_digits=14, null=True, verbose_name="budget"
                            ),
                        ),
                        (
                            "budget_tokens",
                            models.PositiveBigIntegerField(
                                null=True, verbose_name="budget in tokens"
                            ),
                        ),
                        (
                            "owner",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "kickoff",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "retrospective",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="last reason given"
                            ),
                        ),
                        ("objective", models.TextField()),
                        ("scope", apps.core.models.fields.Markdown()),
                        ("rationale", apps.core.models.fields.Markdown()),
                        (
                            "priority",
                            models.TextField(
                                choices=[
                                    ("LOW", "Low"),
                                    ("NORMAL", "Normal"),
                                    ("HIGH", "High"),
                                    ("URGENT", "Urgent"),
                                ],
                                default="NORMAL",
                            ),
                        ),
                        ("constraints", apps.core.models.fields.Markdown(blank=True)),
                        ("deadline", models.DateTimeField(null=True)),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PROPOSED", "Proposed"),
                                    ("PLANNING", "Planning"),
                                    ("ACTIVE", "Active"),
                                    ("PAUSED", "Paused"),
                                    ("REVIEWING", "Reviewing"),
                                    ("CLOSED", "Closed"),
                                    ("CANCELLED", "Cancelled"),
                                    ("BUDGET_EXHAUSTED", "Budget exhausted"),
                                ],
                                default="PROPOSED",
                            ),
                        ),
                        (
                            "decision",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.decision",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("budget_money__gte", 0), ("budget_money__lt", 10000000000)
                                ),
                                name="missions_mission_budget_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The budget must be an amount, zero or more.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("objective", ""), _negated=True),
                                name="missions_mission_objective_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The objective cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("scope", ""), _negated=True),
                                name="missions_mission_scope_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The scope cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("rationale", ""), _negated=True),
                                name="missions_mission_rationale_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The rationale cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("priority__in", ["LOW", "NORMAL", "HIGH", "URGENT"])
                                ),
                                name="missions_mission_priority_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The priority must be one of LOW, NORMAL, HIGH, URGENT.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "PROPOSED",
                                            "PLANNING",
                                            "ACTIVE",
                                            "PAUSED",
                                            "REVIEWING",
                                            "CLOSED",
                                            "CANCELLED",
                                            "BUDGET_EXHAUSTED",
                                        ],
                                    )
                                ),
                                name="missions_mission_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PROPOSED, PLANNING, ACTIVE, PAUSED, REVIEWING, CLOSED, CANCELLED, BUDGET_EXHAUSTED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Project",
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
                            "budget_money",
                            apps.core.models.fields.Money(
                                decimal_places=4, max_digits=14, null=True, verbose_name="budget"
                            ),
                        ),
                        (
                            "budget_tokens",
                            models.PositiveBigIntegerField(
                                null=True, verbose_name="budget in tokens"
                            ),
                        ),
                        (
                            "owner",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "kickoff",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "retrospective",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="last reason given"
                            ),
                        ),
                        (
                            "mission",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="projects",
                                to="missions.mission",
                            ),
                        ),
                        ("name", models.TextField()),
                        ("deliverables", apps.core.models.fields.Markdown()),
                        (
                            "team",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="projects",
                                to="org.team",
                            ),
                        ),
                        (
                            "desk",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="projects",
                                to="org.desk",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PLANNING", "Planning"),
                                    ("ACTIVE", "Active"),
                                    ("PAUSED", "Paused"),
                                    ("REVIEWING", "Reviewing"),
                                    ("CLOSED", "Closed"),
                                    ("CANCELLED", "Cancelled"),
                                    ("BUDGET_EXHAUSTED", "Budget exhausted"),
                                ],
                                default="PLANNING",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("budget_money__gte", 0), ("budget_money__lt", 10000000000)
                                ),
                                name="missions_project_budget_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The budget must be an amount, zero or more.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="missions_project_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("deliverables", ""), _negated=True),
                                name="missions_project_deliverables_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The deliverables cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "PLANNING",
                                            "ACTIVE",
                                            "PAUSED",
                                            "REVIEWING",
                                            "CLOSED",
                                            "CANCELLED",
                                            "BUDGET_EXHAUSTED",
                                        ],
                                    )
                                ),
                                name="missions_project_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PLANNING, ACTIVE, PAUSED, REVIEWING, CLOSED, CANCELLED, BUDGET_EXHAUSTED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ExecutionPolicy",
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
                            "mission",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="execution_policies",
                                to="missions.mission",
                            ),
                        ),
                        ("title", models.TextField()),
                        (
                            "confidence",
                            models.TextField(
                                choices=[("LOW", "Low"), ("MEDIUM", "Medium"), ("HIGH", "High")],
                                verbose_name="confidence in the agents",
                            ),
                        ),
                        (
                            "permitted_actions",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.TextField(), size=None
                            ),
                        ),
                        (
                            "checkpoints",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.TextField(),
                                default=list,
                                size=None,
                                verbose_name="actions held for the board",
                            ),
                        ),
                        ("quality_criteria", models.JSONField(default=list)),
                        (
                            "fallback",
                            apps.core.models.fields.Markdown(blank=True, verbose_name="on failure"),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("ACTIVE", "Active"),
                                    ("PAUSED", "Paused"),
                                    ("RETIRED", "Retired"),
                                ],
                                default="ACTIVE",
                            ),
                        ),
                        (
                            "reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="last reason given"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "execution policy",
                        "verbose_name_plural": "execution policies",
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("status", "RETIRED"), _negated=True),
                                fields=("mission",),
                                name="one_policy_a_mission",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="This mission has its policy. A board member can retire it.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("title", ""), _negated=True),
                                name="missions_executionpolicy_title_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The title cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("confidence__in", ["LOW", "MEDIUM", "HIGH"])),
                                name="missions_executionpolicy_confidence_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The confidence in the agents must be one of LOW, MEDIUM, HIGH.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("status__in", ["ACTIVE", "PAUSED", "RETIRED"])),
                                name="missions_executionpolicy_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of ACTIVE, PAUSED, RETIRED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="PaymentProfile",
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
                        ("label", models.TextField()),
                        ("payee", models.TextField()),
                        ("iban_sealed", models.TextField()),
                        ("iban_masked", models.TextField(verbose_name="IBAN")),
                        ("amount", apps.core.models.fields.Cash(decimal_places=2, max_digits=20)),
                        ("currency", models.TextField()),
                        (
                            "schedule",
                            models.TextField(
                                choices=[
                                    ("WEEKLY", "Weekly"),
                                    ("MONTHLY", "Monthly"),
                                    ("QUARTERLY", "Quarterly"),
                                    ("YEARLY", "Yearly"),
                                ]
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("ACTIVE", "Active"),
                                    ("PAUSED", "Paused"),
                                    ("ENDED", "Ended"),
                                ],
                                default="ACTIVE",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "payment profile",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("iban_masked__regex", "^[A-Z]{2}•• •••• [A-Z0-9]{4}$"),
                                    ("iban_sealed__regex", "^gAAAAA[\\w=-]{90,}$"),
                                ),
                                name="iban_is_never_in_clear",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="An IBAN is stored encrypted, and shown as its country and last four characters.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("amount__gt", 0), ("currency__regex", "^[A-Z]{3}$")
                                ),
                                name="payment_is_an_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Give an amount and its currency.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("label", ""), _negated=True),
                                name="missions_paymentprofile_label_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The label cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("payee", ""), _negated=True),
                                name="missions_paymentprofile_payee_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The payee cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("iban_sealed", ""), _negated=True),
                                name="missions_paymentprofile_iban_sealed_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The iban sealed cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("iban_masked", ""), _negated=True),
                                name="missions_paymentprofile_iban_masked_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The IBAN cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("amount__lt", 999999999999999999)),
                                name="missions_paymentprofile_amount_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The amount must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("currency", ""), _negated=True),
                                name="missions_paymentprofile_currency_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The currency cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("schedule__in", ["WEEKLY", "MONTHLY", "QUARTERLY", "YEARLY"])
                                ),
                                name="missions_paymentprofile_schedule_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The schedule must be one of WEEKLY, MONTHLY, QUARTERLY, YEARLY.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("status__in", ["ACTIVE", "PAUSED", "ENDED"])),
                                name="missions_paymentprofile_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of ACTIVE, PAUSED, ENDED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Task",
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
                            "budget_money",
                            apps.core.models.fields.Money(
                                decimal_places=4, max_digits=14, null=True, verbose_name="budget"
                            ),
                        ),
                        (
                            "budget_tokens",
                            models.PositiveBigIntegerField(
                                null=True, verbose_name="budget in tokens"
                            ),
                        ),
                        (
                            "mission",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="tasks",
                                to="missions.mission",
                            ),
                        ),
                        (
                            "project",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="tasks",
                                to="missions.project",
                            ),
                        ),
                        (
                            "type",
                            models.TextField(
                                choices=[
                                    ("RESEARCH", "Research"),
                                    ("ANALYSIS", "Analysis"),
                                    ("EXPERIMENT", "Experiment"),
                                    ("REVIEW", "Review"),
                                    ("CRITIQUE", "Critique"),
                                    ("REPLICATION", "Replication"),
                                    ("BUILD", "Build"),
                                    ("MONITOR", "Monitor"),
                                    ("BRIEFING", "Briefing"),
                                    ("DECISION", "Decision"),
                                    ("MEETING_ACTION", "Meeting action"),
                                ]
                            ),
                        ),
                        ("subject", models.TextField()),
                        ("instructions", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "assignee",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="tasks",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "charter",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.role",
                            ),
                        ),
                        (
                            "expects",
                            models.TextField(blank=True, verbose_name="expected type of result"),
                        ),
                        (
                            "priority",
                            models.TextField(
                                choices=[
                                    ("LOW", "Low"),
                                    ("NORMAL", "Normal"),
                                    ("HIGH", "High"),
                                    ("URGENT", "Urgent"),
                                ],
                                default="NORMAL",
                            ),
                        ),
                        ("due_at", models.DateTimeField(null=True, verbose_name="due")),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("QUEUED", "Queued"),
                                    ("CLAIMED", "Claimed"),
                                    ("IN_PROGRESS", "In progress"),
                                    ("BLOCKED", "Blocked"),
                                    ("DONE", "Done"),
                                    ("FAILED", "Failed"),
                                    ("REFUSED_BUDGET", "Refused budget"),
                                    ("CANCELLED", "Cancelled"),
                                ],
                                default="QUEUED",
                            ),
                        ),
                        (
                            "reason",
                            apps.core.models.fields.Markdown(blank=True, verbose_name="note"),
                        ),
                        (
                            "result",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(models.F("status"), models.F("id"), name="tasks_by_status")
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("budget_money__gte", 0), ("budget_money__lt", 10000000000)
                                ),
                                name="missions_task_budget_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The budget must be an amount, zero or more.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "type__in",
                                        [
                                            "RESEARCH",
                                            "ANALYSIS",
                                            "EXPERIMENT",
                                            "REVIEW",
                                            "CRITIQUE",
                                            "REPLICATION",
                                            "BUILD",
                                            "MONITOR",
                                            "BRIEFING",
                                            "DECISION",
                                            "MEETING_ACTION",
                                        ],
                                    )
                                ),
                                name="missions_task_type_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The type must be one of RESEARCH, ANALYSIS, EXPERIMENT, REVIEW, CRITIQUE, REPLICATION, BUILD, MONITOR, BRIEFING, DECISION, MEETING_ACTION.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("subject", ""), _negated=True),
                                name="missions_task_subject_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The subject cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("priority__in", ["LOW", "NORMAL", "HIGH", "URGENT"])
                                ),
                                name="missions_task_priority_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The priority must be one of LOW, NORMAL, HIGH, URGENT.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "QUEUED",
                                            "CLAIMED",
                                            "IN_PROGRESS",
                                            "BLOCKED",
                                            "DONE",
                                            "FAILED",
                                            "REFUSED_BUDGET",
                                            "CANCELLED",
                                        ],
                                    )
                                ),
                                name="missions_task_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of QUEUED, CLAIMED, IN_PROGRESS, BLOCKED, DONE, FAILED, REFUSED_BUDGET, CANCELLED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Blocker",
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
                            "task",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="blockers",
                                to="missions.task",
                            ),
                        ),
                        (
                            "blocker",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="missions.task",
                                verbose_name="waits for",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("task", "blocker"),
                                name="blocked_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That blocker is named already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("blocker__lt", models.F("task"))),
                                name="blockers_come_first",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A task waits only for earlier ones, so there is never a circle.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Claim",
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
                            "task",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="claims",
                                to="missions.task",
                            ),
                        ),
                        (
                            "mission",
                            models.ForeignKey(
                                db_default=None,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="missions.mission",
                            ),
                        ),
                        (
                            "project",
                            models.ForeignKey(
                                db_default=None,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="missions.project",
                            ),
                        ),
                        ("expires_at", models.DateTimeField(verbose_name="expires")),
                        (
                            "reserved_money",
                            apps.core.models.fields.Money(
                                decimal_places=4, max_digits=14, null=True, verbose_name="reserved"
                            ),
                        ),
                        ("reserved_tokens", models.PositiveBigIntegerField(null=True)),
                        (
                            "outcome",
                            models.TextField(
                                blank=True,
                                choices=[
                                    ("DONE", "Done"),
                                    ("FAILED", "Failed"),
                                    ("BLOCKED", "Blocked"),
                                    ("EXPIRED", "Expired"),
                                    ("RELEASED", "Released"),
                                ],
                            ),
                        ),
                        (
                            "money",
                            apps.core.models.fields.Money(
                                decimal_places=4, max_digits=14, null=True, verbose_name="cost"
                            ),
                        ),
                        ("tokens", models.PositiveBigIntegerField(null=True)),
                        ("note", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "result",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                models.F("created_by"),
                                models.F("created_at"),
                                name="claims_by_claimant",
                            )
                        ],
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(
                                    ("outcome__in", ("EXPIRED", "RELEASED", "BLOCKED")),
                                    _negated=True,
                                ),
                                fields=("task",),
                                name="one_claimant_wins",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="Someone has claimed this task already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("outcome", "DONE"),
                                    models.Q(
                                        ("outcome__in", ("FAILED", "BLOCKED")),
                                        ("result", None),
                                        models.Q(("note", ""), _negated=True),
                                    ),
                                    models.Q(
                                        ("money", None),
                                        ("outcome__in", ("", "EXPIRED", "RELEASED")),
                                        ("result", None),
                                        ("tokens", None),
                                    ),
                                    _connector="OR",
                                ),
                                name="claim_ends_with_its_account",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Cost and result come when a claim ends, and one that fails or is blocked says why.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("reserved_money__gte", 0), ("reserved_money__lt", 10000000000)
                                ),
                                name="missions_claim_reserved_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reserved must be an amount, zero or more.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "outcome__in",
                                        ["DONE", "FAILED", "BLOCKED", "EXPIRED", "RELEASED", ""],
                                    )
                                ),
                                name="missions_claim_outcome_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The outcome must be one of DONE, FAILED, BLOCKED, EXPIRED, RELEASED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("money__gte", 0), ("money__lt", 10000000000)),
                                name="missions_claim_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The cost must be an amount, zero or more.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Workflow",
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
                        ("description", apps.core.models.fields.Markdown(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("name",),
                                name="workflow_is_named_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="A workflow has that name already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="missions_workflow_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Stage",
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
                            "workflow",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="stages",
                                to="missions.workflow",
                            ),
                        ),
                        ("phase", models.PositiveIntegerField()),
                        ("name", models.TextField()),
                        (
                            "owner",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("expects", models.TextField(verbose_name="expected type of artifact")),
                        ("required", models.BooleanField(default=True)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("workflow", "name"),
                                name="stage_is_named_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="Name each stage once.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="missions_stage_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("expects", ""), _negated=True),
                                name="missions_stage_expects_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The expected type of artifact cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Participation",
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
                            "work",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                                verbose_name="work item",
                            ),
                        ),
                        (
                            "stage",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="participations",
                                to="missions.stage",
                            ),
                        ),
                        (
                            "agent",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PENDING", "Pending"),
                                    ("DISPATCHED", "Dispatched"),
                                    ("SATISFIED", "Satisfied"),
                                    ("SKIPPED", "Skipped"),
                                ],
                                default="PENDING",
                            ),
                        ),
                        (
                            "definition",
                            models.JSONField(null=True, verbose_name="definition at dispatch"),
                        ),
                        (
                            "objective",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.objective",
                            ),
                        ),
                        ("objective_at_dispatch", models.JSONField(null=True)),
                        (
                            "dispatched_at",
                            models.DateTimeField(null=True, verbose_name="dispatched"),
                        ),
                        ("ended_at", models.DateTimeField(null=True, verbose_name="ended")),
                        (
                            "artifact",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "skip_reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="skipped because"
                            ),
                        ),
                        (
                            "credential",
                            models.TextField(blank=True, verbose_name="ended with the credential"),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                models.F("agent"),
                                models.F("id"),
                                condition=models.Q(("status", "DISPATCHED")),
                                name="dispatched_stages",
                            )
                        ],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("work", "stage"),
                                name="one_participation_each",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="This workflow has been started on that record.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("artifact__isnull", False),
                                        ("skip_reason", ""),
                                        ("status", "SATISFIED"),
                                    ),
                                    models.Q(
                                        ("artifact", None),
                                        ("skip_reason__gt", ""),
                                        ("status", "SKIPPED"),
                                    ),
                                    models.Q(
                                        ("artifact", None),
                                        ("skip_reason", ""),
                                        ("status__in", ("PENDING", "DISPATCHED")),
                                    ),
                                    _connector="OR",
                                ),
                                name="stage_ends_with_its_account",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A stage is satisfied with an artifact, or skipped with a reason.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        ["PENDING", "DISPATCHED", "SATISFIED", "SKIPPED"],
                                    )
                                ),
                                name="missions_participation_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PENDING, DISPATCHED, SATISFIED, SKIPPED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="HarnessEvent",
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
                                    ("STAGE_OPENED", "Stage opened"),
                                    ("ARTIFACT_EMITTED", "Artifact emitted"),
                                    ("STAGE_CLOSED", "Stage closed"),
                                    ("STARTED", "Started"),
                                    ("STOPPED", "Stopped"),
                                    ("OTHER", "Other"),
                                ]
                            ),
                        ),
                        (
                            "participation",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="events",
                                to="missions.participation",
                            ),
                        ),
                        ("detail", models.TextField(blank=True)),
                    ],
                    options={
                        "verbose_name": "harness event",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "kind__in",
                                        [
                                            "STAGE_OPENED",
                                            "ARTIFACT_EMITTED",
                                            "STAGE_CLOSED",
                                            "STARTED",
                                            "STOPPED",
                                            "OTHER",
                                        ],
                                    )
                                ),
                                name="missions_harnessevent_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of STAGE_OPENED, ARTIFACT_EMITTED, STAGE_CLOSED, STARTED, STOPPED, OTHER.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="WorkMeeting",
                    fields=[],
                    options={
                        "proxy": True,
                    },
                    bases=("org.meeting",),
                ),
                migrations.CreateModel(
                    name="BudgetedTurn",
                    fields=[],
                    options={
                        "proxy": True,
                    },
                    bases=("org.turn",),
                ),
            ],
        ),
    ]
