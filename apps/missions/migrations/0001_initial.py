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
                                    ("outcome__in", ("EXPIRED", "RELEASED")), _negated=True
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
                                        ("outcome", "FAILED"),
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
                                violation_error_message="Cost and result come when a claim ends, and a failure says why.",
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
                                    ("outcome__in", ["DONE", "FAILED", "EXPIRED", "RELEASED", ""])
                                ),
                                name="missions_claim_outcome_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The outcome must be one of DONE, FAILED, EXPIRED, RELEASED.",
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
