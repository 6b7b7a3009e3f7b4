import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import apps.core.database.operations
import apps.core.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("core", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Department",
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
                        ("purpose", models.TextField()),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="org_department_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("purpose", ""), _negated=True),
                                name="org_department_purpose_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The purpose cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Role",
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
                        (
                            "department",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="roles",
                                to="org.department",
                            ),
                        ),
                        ("remit", models.TextField()),
                        (
                            "heads_department",
                            models.BooleanField(verbose_name="heads its department"),
                        ),
                        ("by_software", models.BooleanField(verbose_name="held by software")),
                        (
                            "group",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="role",
                                to="auth.group",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "charter",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="org_role_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("remit", ""), _negated=True),
                                name="org_role_remit_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The remit cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Playbook",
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
                            "role",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="playbooks",
                                to="org.role",
                                verbose_name="charter",
                            ),
                        ),
                        ("version", models.PositiveIntegerField(db_default=0)),
                        ("text", apps.core.models.fields.Markdown()),
                        (
                            "change",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.orgchange",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("role", "version"),
                                name="playbook_versioned_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That version exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("text", ""), _negated=True),
                                name="org_playbook_text_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The text cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Team",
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
                            "department",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="teams",
                                to="org.department",
                            ),
                        ),
                        (
                            "desk",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="teams",
                                to="org.desk",
                            ),
                        ),
                        (
                            "lead",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("charter", apps.core.models.fields.Markdown()),
                        (
                            "status",
                            models.TextField(
                                choices=[("ACTIVE", "Active"), ("DISSOLVED", "Dissolved")],
                                default="ACTIVE",
                            ),
                        ),
                        (
                            "formed_by",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.orgchange",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="org_team_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("charter", ""), _negated=True),
                                name="org_team_charter_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The charter cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("status__in", ["ACTIVE", "DISSOLVED"])),
                                name="org_team_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of ACTIVE, DISSOLVED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="TeamMember",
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
                            "team",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="members",
                                to="org.team",
                            ),
                        ),
                        (
                            "member",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="team_places",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("left_at", models.DateTimeField(null=True, verbose_name="left")),
                    ],
                    options={
                        "verbose_name": "member",
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("left_at", None)),
                                fields=("team", "member"),
                                name="in_team_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="They are in this team already.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Agent",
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
                        ("name", models.TextField(unique=True)),
                        (
                            "principal",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="agent",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "department",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="agents",
                                to="org.department",
                            ),
                        ),
                        (
                            "lifecycle",
                            models.TextField(
                                choices=[
                                    ("HIRED", "Hired"),
                                    ("ONBOARDING", "Onboarding"),
                                    ("ACTIVE", "Active"),
                                    ("SENIOR", "Senior"),
                                    ("LEAD", "Lead"),
                                    ("DIRECTOR", "Director"),
                                    ("RETRAINING", "Retraining"),
                                    ("SUSPENDED", "Suspended"),
                                    ("RETIRED", "Retired"),
                                ],
                                default="HIRED",
                                verbose_name="career",
                            ),
                        ),
                        (
                            "seniority",
                            models.TextField(
                                choices=[
                                    ("ACTIVE", "Active"),
                                    ("SENIOR", "Senior"),
                                    ("LEAD", "Lead"),
                                    ("DIRECTOR", "Director"),
                                ],
                                default="ACTIVE",
                            ),
                        ),
                        ("standing_reason", models.TextField(blank=True, verbose_name="reason")),
                        ("instructions", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "definition_version",
                            models.PositiveIntegerField(
                                db_default=1, verbose_name="version of its definition"
                            ),
                        ),
                        ("model_policy", models.TextField(blank=True)),
                        (
                            "memory_scope",
                            models.TextField(
                                choices=[
                                    ("OWN", "Own"),
                                    ("DEPARTMENT", "Department"),
                                    ("COMPANY", "Company"),
                                ],
                                default="DEPARTMENT",
                            ),
                        ),
                        (
                            "hired_by",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="hired",
                                to="org.orgchange",
                            ),
                        ),
                        ("onboarded_at", models.DateTimeField(null=True, verbose_name="onboarded")),
                        (
                            "promoted_at",
                            models.DateTimeField(null=True, verbose_name="last promoted"),
                        ),
                        (
                            "suspended_at",
                            models.DateTimeField(null=True, verbose_name="last suspended"),
                        ),
                        ("retired_at", models.DateTimeField(null=True, verbose_name="retired")),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("budget_money__gte", 0), ("budget_money__lt", 10000000000)
                                ),
                                name="org_agent_budget_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The budget must be an amount, zero or more.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="org_agent_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "lifecycle__in",
                                        [
                                            "HIRED",
                                            "ONBOARDING",
                                            "ACTIVE",
                                            "SENIOR",
                                            "LEAD",
                                            "DIRECTOR",
                                            "RETRAINING",
                                            "SUSPENDED",
                                            "RETIRED",
                                        ],
                                    )
                                ),
                                name="org_agent_lifecycle_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The career must be one of HIRED, ONBOARDING, ACTIVE, SENIOR, LEAD, DIRECTOR, RETRAINING, SUSPENDED, RETIRED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("seniority__in", ["ACTIVE", "SENIOR", "LEAD", "DIRECTOR"])
                                ),
                                name="org_agent_seniority_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The seniority must be one of ACTIVE, SENIOR, LEAD, DIRECTOR.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("memory_scope__in", ["OWN", "DEPARTMENT", "COMPANY"])
                                ),
                                name="org_agent_memory_scope_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The memory scope must be one of OWN, DEPARTMENT, COMPANY.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Competence",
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
                            "agent",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="competences",
                                to="org.agent",
                            ),
                        ),
                        ("name", models.TextField()),
                        (
                            "change",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.orgchange",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("agent", "name"),
                                name="competent_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="It has that competence already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="org_competence_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Meeting",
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
                            "type",
                            models.TextField(
                                choices=[
                                    ("KICKOFF", "Kickoff"),
                                    ("STANDUP", "Standup"),
                                    ("BRAINSTORM", "Brainstorm"),
                                    ("RESEARCH_REVIEW", "Research review"),
                                    ("DEBATE", "Debate"),
                                    ("STRATEGY_COMMITTEE", "Strategy committee"),
                                    ("RISK_COMMITTEE", "Risk committee"),
                                    ("INCIDENT_REVIEW", "Incident review"),
                                    ("RETROSPECTIVE", "Retrospective"),
                                    ("BOARD", "Board"),
                                    ("ALL_HANDS", "All hands"),
                                ]
                            ),
                        ),
                        ("subject", models.TextField()),
                        ("trigger", models.TextField(blank=True, verbose_name="prompted by")),
                        (
                            "about",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="meetings",
                                to="core.record",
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
                        (
                            "desk",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.desk",
                            ),
                        ),
                        (
                            "chair",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("agenda", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "question",
                            models.TextField(blank=True, verbose_name="question to forecast"),
                        ),
                        (
                            "question_due",
                            models.DateTimeField(null=True, verbose_name="answer known by"),
                        ),
                        ("came_true", models.BooleanField(null=True)),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("SCHEDULED", "Scheduled"),
                                    ("IN_SESSION", "In session"),
                                    ("SYNTHESISING", "Synthesising"),
                                    ("CLOSED", "Closed"),
                                    ("ABANDONED", "Abandoned"),
                                ],
                                default="SCHEDULED",
                            ),
                        ),
                        (
                            "phase",
                            models.TextField(
                                choices=[
                                    ("CONVENE", "Convene"),
                                    ("BRIEF", "Brief"),
                                    ("FORECAST", "Forecast"),
                                    ("OPENING", "Opening"),
                                    ("EXCHANGE", "Exchange"),
                                    ("CHALLENGE", "Challenge"),
                                    ("SYNTHESIS", "Synthesis"),
                                    ("DECIDE", "Decide"),
                                ],
                                default="CONVENE",
                            ),
                        ),
                        ("round", models.PositiveIntegerField(default=1)),
                        (
                            "rounds",
                            models.PositiveIntegerField(
                                default=1, verbose_name="rounds of exchange"
                            ),
                        ),
                        (
                            "phase_minutes",
                            models.PositiveIntegerField(
                                default=60, verbose_name="minutes for each phase"
                            ),
                        ),
                        (
                            "phase_ends_at",
                            models.DateTimeField(null=True, verbose_name="phase ends"),
                        ),
                        ("started_at", models.DateTimeField(null=True, verbose_name="started")),
                        ("ended_at", models.DateTimeField(null=True, verbose_name="ended")),
                    ],
                    options={
                        "indexes": [models.Index(models.F("status"), name="meetings_by_status")],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("round__lte", models.F("rounds"))),
                                name="rounds_are_capped",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The exchange has had its rounds.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("about__isnull", False), ("chair", None), ("type", "BOARD")
                                    ),
                                    models.Q(
                                        models.Q(("type", "BOARD"), _negated=True),
                                        models.Q(("chair", None), _negated=True),
                                    ),
                                    _connector="OR",
                                ),
                                name="board_has_a_proposal_and_others_a_chair",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A board meeting is about a proposal. Any other has a chair.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("budget_money__gte", 0), ("budget_money__lt", 10000000000)
                                ),
                                name="org_meeting_budget_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The budget must be an amount, zero or more.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "type__in",
                                        [
                                            "KICKOFF",
                                            "STANDUP",
                                            "BRAINSTORM",
                                            "RESEARCH_REVIEW",
                                            "DEBATE",
                                            "STRATEGY_COMMITTEE",
                                            "RISK_COMMITTEE",
                                            "INCIDENT_REVIEW",
                                            "RETROSPECTIVE",
                                            "BOARD",
                                            "ALL_HANDS",
                                        ],
                                    )
                                ),
                                name="org_meeting_type_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The type must be one of KICKOFF, STANDUP, BRAINSTORM, RESEARCH_REVIEW, DEBATE, STRATEGY_COMMITTEE, RISK_COMMITTEE, INCIDENT_REVIEW, RETROSPECTIVE, BOARD, ALL_HANDS.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("subject", ""), _negated=True),
                                name="org_meeting_subject_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The subject cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "SCHEDULED",
                                            "IN_SESSION",
                                            "SYNTHESISING",
                                            "CLOSED",
                                            "ABANDONED",
                                        ],
                                    )
                                ),
                                name="org_meeting_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of SCHEDULED, IN_SESSION, SYNTHESISING, CLOSED, ABANDONED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "phase__in",
                                        [
                                            "CONVENE",
                                            "BRIEF",
                                            "FORECAST",
                                            "OPENING",
                                            "EXCHANGE",
                                            "CHALLENGE",
                                            "SYNTHESIS",
                                            "DECIDE",
                                        ],
                                    )
                                ),
                                name="org_meeting_phase_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The phase must be one of CONVENE, BRIEF, FORECAST, OPENING, EXCHANGE, CHALLENGE, SYNTHESIS, DECIDE.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Participant",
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
                            "meeting",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="participants",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "member",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="seats",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("role", models.TextField(db_default="", verbose_name="role at the time")),
                        ("observer", models.BooleanField(default=False)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("meeting", "member"),
                                name="seated_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="They have a seat already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("role", ""), _negated=True),
                                name="org_participant_role_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The role at the time cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Absence",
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
                            "meeting",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="absences",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "member",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "phase",
                            models.TextField(
                                choices=[
                                    ("CONVENE", "Convene"),
                                    ("BRIEF", "Brief"),
                                    ("FORECAST", "Forecast"),
                                    ("OPENING", "Opening"),
                                    ("EXCHANGE", "Exchange"),
                                    ("CHALLENGE", "Challenge"),
                                    ("SYNTHESIS", "Synthesis"),
                                    ("DECIDE", "Decide"),
                                ]
                            ),
                        ),
                        ("round", models.PositiveIntegerField()),
                        ("cut_short", models.BooleanField(verbose_name="the chair moved on early")),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "phase__in",
                                        [
                                            "CONVENE",
                                            "BRIEF",
                                            "FORECAST",
                                            "OPENING",
                                            "EXCHANGE",
                                            "CHALLENGE",
                                            "SYNTHESIS",
                                            "DECIDE",
                                        ],
                                    )
                                ),
                                name="org_absence_phase_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The phase must be one of CONVENE, BRIEF, FORECAST, OPENING, EXCHANGE, CHALLENGE, SYNTHESIS, DECIDE.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Turn",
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
                            "meeting",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="turns",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "phase",
                            models.TextField(
                                choices=[
                                    ("CONVENE", "Convene"),
                                    ("BRIEF", "Brief"),
                                    ("FORECAST", "Forecast"),
                                    ("OPENING", "Opening"),
                                    ("EXCHANGE", "Exchange"),
                                    ("CHALLENGE", "Challenge"),
                                    ("SYNTHESIS", "Synthesis"),
                                    ("DECIDE", "Decide"),
                                ],
                                db_default="CONVENE",
                            ),
                        ),
                        ("round", models.PositiveIntegerField(db_default=0)),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("POSITION", "Position"),
                                    ("ARGUMENT", "Argument"),
                                    ("QUESTION", "Question"),
                                    ("ANSWER", "Answer"),
                                    ("EVIDENCE", "Evidence"),
                                    ("OBJECTION", "Objection"),
                                    ("CONCESSION", "Concession"),
                                    ("PROPOSAL", "Proposal"),
                                    ("SYNTHESIS", "Synthesis"),
                                ]
                            ),
                        ),
                        ("body", apps.core.models.fields.Markdown()),
                        ("claims", models.JSONField(default=list)),
                        (
                            "unsourced",
                            models.JSONField(default=list, verbose_name="unsourced numbers"),
                        ),
                        (
                            "stance",
                            models.TextField(
                                blank=True,
                                choices=[
                                    ("SUPPORTS", "Supports"),
                                    ("OPPOSES", "Opposes"),
                                    ("ABSTAINS", "Abstains"),
                                    ("UNCERTAIN", "Uncertain"),
                                ],
                            ),
                        ),
                        (
                            "changed_mind_from",
                            models.TextField(
                                blank=True,
                                choices=[
                                    ("SUPPORTS", "Supports"),
                                    ("OPPOSES", "Opposes"),
                                    ("ABSTAINS", "Abstains"),
                                    ("UNCERTAIN", "Uncertain"),
                                ],
                                db_default="",
                            ),
                        ),
                        (
                            "money",
                            apps.core.models.fields.Money(
                                decimal_places=4, max_digits=14, null=True, verbose_name="cost"
                            ),
                        ),
                        ("tokens", models.PositiveBigIntegerField(null=True)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("meeting", "created_by", "phase", "round"),
                                name="one_turn_a_round",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="You have had your turn. Wait for the next phase or round.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "phase__in",
                                        [
                                            "CONVENE",
                                            "BRIEF",
                                            "FORECAST",
                                            "OPENING",
                                            "EXCHANGE",
                                            "CHALLENGE",
                                            "SYNTHESIS",
                                            "DECIDE",
                                        ],
                                    )
                                ),
                                name="org_turn_phase_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The phase must be one of CONVENE, BRIEF, FORECAST, OPENING, EXCHANGE, CHALLENGE, SYNTHESIS, DECIDE.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "kind__in",
                                        [
                                            "POSITION",
                                            "ARGUMENT",
                                            "QUESTION",
                                            "ANSWER",
                                            "EVIDENCE",
                                            "OBJECTION",
                                            "CONCESSION",
                                            "PROPOSAL",
                                            "SYNTHESIS",
                                        ],
                                    )
                                ),
                                name="org_turn_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of POSITION, ARGUMENT, QUESTION, ANSWER, EVIDENCE, OBJECTION, CONCESSION, PROPOSAL, SYNTHESIS.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("body", ""), _negated=True),
                                name="org_turn_body_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The body cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "stance__in",
                                        ["SUPPORTS", "OPPOSES", "ABSTAINS", "UNCERTAIN", ""],
                                    )
                                ),
                                name="org_turn_stance_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The stance must be one of SUPPORTS, OPPOSES, ABSTAINS, UNCERTAIN.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "changed_mind_from__in",
                                        ["SUPPORTS", "OPPOSES", "ABSTAINS", "UNCERTAIN", ""],
                                    )
                                ),
                                name="org_turn_changed_mind_from_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The changed mind from must be one of SUPPORTS, OPPOSES, ABSTAINS, UNCERTAIN.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("money__gte", 0), ("money__lt", 10000000000)),
                                name="org_turn_money_amount",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The cost must be an amount, zero or more.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="MeetingForecast",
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
                            "meeting",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="forecasts",
                                to="org.meeting",
                            ),
                        ),
                        ("probability", models.FloatField()),
                        ("revealed", models.BooleanField(default=False)),
                        ("brier", models.FloatField(null=True, verbose_name="Brier score")),
                    ],
                    options={
                        "verbose_name": "meeting forecast",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("probability__range", (0, 1))),
                                name="meeting_forecast_is_a_probability",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A probability lies between 0 and 1.",
                            ),
                            models.UniqueConstraint(
                                fields=("meeting", "created_by"),
                                name="one_forecast_a_meeting",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="You have forecast this already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("probability__gt", float("-inf")),
                                    ("probability__lt", float("inf")),
                                ),
                                name="org_meetingforecast_probability_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The probability must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("brier__gt", float("-inf")), ("brier__lt", float("inf"))
                                ),
                                name="org_meetingforecast_brier_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The Brier score must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Vote",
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
                            "meeting",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="votes",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "choice",
                            models.TextField(
                                choices=[
                                    ("FOR", "Approve"),
                                    ("AGAINST", "Reject"),
                                    ("SEND_BACK", "Send back"),
                                ],
                                verbose_name="vote",
                            ),
                        ),
                        ("reason", apps.core.models.fields.Markdown()),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("meeting", "created_by"),
                                name="one_vote_each",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="You have voted already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("choice__in", ["FOR", "AGAINST", "SEND_BACK"])),
                                name="org_vote_choice_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The vote must be one of FOR, AGAINST, SEND_BACK.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="org_vote_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Decision",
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
                            "meeting",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="decisions",
                                to="org.meeting",
                            ),
                        ),
                        ("subject", models.TextField()),
                        (
                            "outcome",
                            models.TextField(
                                choices=[
                                    ("APPROVED", "Approved"),
                                    ("REJECTED", "Rejected"),
                                    ("SENT_BACK", "Sent back"),
                                ]
                            ),
                        ),
                        ("rationale", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "eligible",
                            models.PositiveIntegerField(null=True, verbose_name="members eligible"),
                        ),
                        ("votes_for", models.PositiveIntegerField(null=True)),
                        ("votes_against", models.PositiveIntegerField(null=True)),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("eligible__isnull", False),
                                    models.Q(
                                        ("votes_against", None),
                                        ("votes_for", None),
                                        models.Q(("rationale", ""), _negated=True),
                                        models.Q(("outcome", "SENT_BACK"), _negated=True),
                                    ),
                                    _connector="OR",
                                ),
                                name="decision_is_counted_or_reasoned",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A decision gives its rationale. Only the board counts votes, or sends back.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("subject", ""), _negated=True),
                                name="org_decision_subject_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The subject cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("outcome__in", ["APPROVED", "REJECTED", "SENT_BACK"])
                                ),
                                name="org_decision_outcome_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The outcome must be one of APPROVED, REJECTED, SENT_BACK.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Dissent",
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
                            "decision",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="dissents",
                                to="org.decision",
                            ),
                        ),
                        (
                            "member",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("reason", apps.core.models.fields.Markdown()),
                        (
                            "turn",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.turn",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "dissent",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("decision", "member"),
                                name="one_dissent_each",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That is stored already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="org_dissent_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ActionItem",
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
                            "decision",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="action_items",
                                to="org.decision",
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
                        ("text", models.TextField()),
                    ],
                    options={
                        "verbose_name": "action item",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("text", ""), _negated=True),
                                name="org_actionitem_text_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The text cannot be empty.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="OrgChange",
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
                                    ("HIRE", "Hire"),
                                    ("FISSION", "Fission"),
                                    ("FUSION", "Fusion"),
                                    ("PROMOTE", "Promote"),
                                    ("SUSPEND", "Suspend"),
                                    ("RETIRE", "Retire"),
                                    ("OPEN_DESK", "Open desk"),
                                    ("CLOSE_DESK", "Close desk"),
                                    ("FORM_TEAM", "Form team"),
                                    ("CHANGE_TEAM", "Change team"),
                                    ("DISSOLVE_TEAM", "Dissolve team"),
                                    ("GRANT_COMPETENCE", "Grant competence"),
                                    ("REVISE_PLAYBOOK", "Revise playbook"),
                                ]
                            ),
                        ),
                        ("title", models.TextField()),
                        ("trigger", models.TextField(blank=True, verbose_name="prompted by")),
                        ("justification", apps.core.models.fields.Markdown()),
                        (
                            "revises",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.orgchange",
                            ),
                        ),
                        (
                            "agent",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="changes",
                                to="org.agent",
                            ),
                        ),
                        (
                            "successor",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.agent",
                            ),
                        ),
                        (
                            "desk",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="changes",
                                to="org.desk",
                            ),
                        ),
                        (
                            "team",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.team",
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
                        (
                            "role",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.role",
                                verbose_name="charter",
                            ),
                        ),
                        ("name", models.TextField(blank=True)),
                        ("text", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "settings",
                            models.JSONField(null=True, verbose_name="new agent's settings"),
                        ),
                        ("predicted_effect", apps.core.models.fields.Markdown()),
                        ("metric", models.TextField()),
                        ("direction", models.TextField(choices=[("UP", "Up"), ("DOWN", "Down")])),
                        ("least_change", models.FloatField(default=0)),
                        ("window_days", models.FloatField(verbose_name="days in each window")),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PROPOSED", "Proposed"),
                                    ("APPROVED", "Approved"),
                                    ("REJECTED", "Rejected"),
                                    ("SENT_BACK", "Sent back"),
                                    ("APPLIED", "Applied"),
                                    ("FAILED", "Failed"),
                                    ("MEASURED", "Measured"),
                                ],
                                default="PROPOSED",
                            ),
                        ),
                        (
                            "meeting",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="change",
                                to="org.meeting",
                            ),
                        ),
                        (
                            "decision",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="change",
                                to="org.decision",
                            ),
                        ),
                        (
                            "failure",
                            models.TextField(blank=True, verbose_name="could not be applied"),
                        ),
                        ("applied_at", models.DateTimeField(null=True, verbose_name="applied")),
                        ("measure_after", models.DateTimeField(null=True)),
                        ("before", models.FloatField(null=True)),
                        ("after", models.FloatField(null=True)),
                        (
                            "verdict",
                            models.TextField(
                                blank=True,
                                choices=[
                                    ("IMPROVED", "Improved"),
                                    ("NO_IMPROVEMENT", "No improvement"),
                                    ("WORSE", "Worse"),
                                    ("NO_DATA", "No data"),
                                ],
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "org change",
                        "indexes": [models.Index(models.F("status"), name="changes_by_status")],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        models.Q(("name", ""), _negated=True),
                                        models.Q(("department", None), _negated=True),
                                        ("kind", "HIRE"),
                                    ),
                                    models.Q(
                                        models.Q(("agent", None), _negated=True),
                                        models.Q(("name", ""), _negated=True),
                                        ("kind", "FISSION"),
                                    ),
                                    models.Q(
                                        models.Q(("agent", None), _negated=True),
                                        models.Q(("successor", None), _negated=True),
                                        ("kind", "FUSION"),
                                    ),
                                    models.Q(
                                        models.Q(("agent", None), _negated=True),
                                        ("kind", "PROMOTE"),
                                    ),
                                    models.Q(
                                        models.Q(("agent", None), _negated=True),
                                        ("kind", "SUSPEND"),
                                    ),
                                    models.Q(
                                        models.Q(("agent", None), _negated=True), ("kind", "RETIRE")
                                    ),
                                    models.Q(
                                        models.Q(("desk", None), _negated=True),
                                        ("kind", "OPEN_DESK"),
                                    ),
                                    models.Q(
                                        models.Q(("desk", None), _negated=True),
                                        ("kind", "CLOSE_DESK"),
                                    ),
                                    models.Q(
                                        models.Q(("name", ""), _negated=True),
                                        models.Q(("department", None), _negated=True),
                                        models.Q(("text", ""), _negated=True),
                                        ("kind", "FORM_TEAM"),
                                    ),
                                    models.Q(
                                        models.Q(("team", None), _negated=True),
                                        ("kind", "CHANGE_TEAM"),
                                    ),
                                    models.Q(
                                        models.Q(("team", None), _negated=True),
                                        ("kind", "DISSOLVE_TEAM"),
                                    ),
                                    models.Q(
                                        models.Q(("agent", None), _negated=True),
                                        models.Q(("name", ""), _negated=True),
                                        ("kind", "GRANT_COMPETENCE"),
                                    ),
                                    models.Q(
                                        models.Q(("role", None), _negated=True),
                                        models.Q(("text", ""), _negated=True),
                                        ("kind", "REVISE_PLAYBOOK"),
                                    ),
                                    _connector="OR",
                                ),
                                name="change_names_its_subject",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="This kind of change must name what it changes.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("least_change__gte", 0),
                                    ("window_days__gt", 0),
                                    ("window_days__lte", 3650),
                                ),
                                name="prediction_can_be_measured",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A window is above zero and at most ten years.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status", "MEASURED"),
                                    models.Q(("after", None), ("before", None)),
                                    _connector="OR",
                                ),
                                name="figures_come_with_the_measurement",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Before and after are written when the change is measured.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "kind__in",
                                        [
                                            "HIRE",
                                            "FISSION",
                                            "FUSION",
                                            "PROMOTE",
                                            "SUSPEND",
                                            "RETIRE",
                                            "OPEN_DESK",
                                            "CLOSE_DESK",
                                            "FORM_TEAM",
                                            "CHANGE_TEAM",
                                            "DISSOLVE_TEAM",
                                            "GRANT_COMPETENCE",
                                            "REVISE_PLAYBOOK",
                                        ],
                                    )
                                ),
                                name="org_orgchange_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of HIRE, FISSION, FUSION, PROMOTE, SUSPEND, RETIRE, OPEN_DESK, CLOSE_DESK, FORM_TEAM, CHANGE_TEAM, DISSOLVE_TEAM, GRANT_COMPETENCE, REVISE_PLAYBOOK.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("title", ""), _negated=True),
                                name="org_orgchange_title_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The title cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("justification", ""), _negated=True),
                                name="org_orgchange_justification_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The justification cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("predicted_effect", ""), _negated=True),
                                name="org_orgchange_predicted_effect_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The predicted effect cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("metric", ""), _negated=True),
                                name="org_orgchange_metric_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The metric cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("direction__in", ["UP", "DOWN"])),
                                name="org_orgchange_direction_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The direction must be one of UP, DOWN.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("least_change__gt", float("-inf")),
                                    ("least_change__lt", float("inf")),
                                ),
                                name="org_orgchange_least_change_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The least change must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("window_days__gt", float("-inf")),
                                    ("window_days__lt", float("inf")),
                                ),
                                name="org_orgchange_window_days_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The days in each window must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "PROPOSED",
                                            "APPROVED",
                                            "REJECTED",
                                            "SENT_BACK",
                                            "APPLIED",
                                            "FAILED",
                                            "MEASURED",
                                        ],
                                    )
                                ),
                                name="org_orgchange_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PROPOSED, APPROVED, REJECTED, SENT_BACK, APPLIED, FAILED, MEASURED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("before__gt", float("-inf")), ("before__lt", float("inf"))
                                ),
                                name="org_orgchange_before_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The before must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("after__gt", float("-inf")), ("after__lt", float("inf"))
                                ),
                                name="org_orgchange_after_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The after must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "verdict__in",
                                        ["IMPROVED", "NO_IMPROVEMENT", "WORSE", "NO_DATA", ""],
                                    )
                                ),
                                name="org_orgchange_verdict_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The verdict must be one of IMPROVED, NO_IMPROVEMENT, WORSE, NO_DATA.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Desk",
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
                            "code",
                            models.TextField(
                                choices=[
                                    ("EQUITIES", "Equities"),
                                    ("COMMODITIES", "Commodities"),
                                    ("FUTURES", "Futures"),
                                    ("OPTIONS", "Options"),
                                    ("FX", "Fx"),
                                    ("CRYPTO", "Crypto"),
                                    ("MEMECOIN", "Memecoin"),
                                ],
                                unique=True,
                            ),
                        ),
                        ("name", models.TextField()),
                        ("instruments", models.TextField()),
                        ("calendar", models.TextField()),
                        ("trading_hours", models.TextField()),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PROPOSED", "Proposed"),
                                    ("OPENING", "Opening"),
                                    ("ACTIVE", "Active"),
                                    ("DORMANT", "Dormant"),
                                    ("CLOSED", "Closed"),
                                ],
                                default="PROPOSED",
                            ),
                        ),
                        (
                            "plan",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.deskplan",
                            ),
                        ),
                        ("opened_at", models.DateTimeField(null=True, verbose_name="opened")),
                        ("closed_at", models.DateTimeField(null=True, verbose_name="last closed")),
                        (
                            "closure_reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="closed because"
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("closure_reason", ""), ("status", "CLOSED"), _negated=True
                                ),
                                name="closing_has_a_reason",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Say why it closes.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "code__in",
                                        [
                                            "EQUITIES",
                                            "COMMODITIES",
                                            "FUTURES",
                                            "OPTIONS",
                                            "FX",
                                            "CRYPTO",
                                            "MEMECOIN",
                                        ],
                                    )
                                ),
                                name="org_desk_code_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The code must be one of EQUITIES, COMMODITIES, FUTURES, OPTIONS, FX, CRYPTO, MEMECOIN.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="org_desk_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("instruments", ""), _negated=True),
                                name="org_desk_instruments_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The instruments cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("calendar", ""), _negated=True),
                                name="org_desk_calendar_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The calendar cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("trading_hours", ""), _negated=True),
                                name="org_desk_trading_hours_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The trading hours cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        ["PROPOSED", "OPENING", "ACTIVE", "DORMANT", "CLOSED"],
                                    )
                                ),
                                name="org_desk_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PROPOSED, OPENING, ACTIVE, DORMANT, CLOSED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="DeskPlan",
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
                            "change",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="desk_plan",
                                to="org.orgchange",
                            ),
                        ),
                        (
                            "desk",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="plans",
                                to="org.desk",
                            ),
                        ),
                        (
                            "engine",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("cost_bps", models.FloatField(verbose_name="cost per trade, bps")),
                        (
                            "max_gross_exposure",
                            models.FloatField(null=True, verbose_name="gross exposure limit"),
                        ),
                        (
                            "max_drawdown",
                            models.FloatField(null=True, verbose_name="drawdown limit"),
                        ),
                        (
                            "capital",
                            models.FloatField(null=True, verbose_name="capital in backtests"),
                        ),
                        (
                            "max_participation",
                            models.FloatField(default=0.1, verbose_name="limit on participation"),
                        ),
                        ("liquidity_model", models.TextField(blank=True)),
                        ("constraints", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "dormant_after_days",
                            models.PositiveIntegerField(
                                default=90, verbose_name="idle days until dormant"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "desk plan",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("cost_bps__gt", 0)),
                                name="trading_has_a_cost",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Trading must cost something.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("capital__gt", 0),
                                    ("max_participation__gt", 0),
                                    ("max_participation__lte", 1),
                                ),
                                name="liquidity_is_in_range",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Capital is above zero, and participation is a share above zero.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_drawdown__gt", 0),
                                    ("max_drawdown__lte", 1),
                                    ("max_gross_exposure__gt", 0),
                                ),
                                name="limits_are_in_range",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Limits are above zero, and a drawdown limit is at most 1.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("cost_bps__gt", float("-inf")), ("cost_bps__lt", float("inf"))
                                ),
                                name="org_deskplan_cost_bps_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The cost per trade, bps must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_gross_exposure__gt", float("-inf")),
                                    ("max_gross_exposure__lt", float("inf")),
                                ),
                                name="org_deskplan_max_gross_exposure_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The gross exposure limit must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_drawdown__gt", float("-inf")),
                                    ("max_drawdown__lt", float("inf")),
                                ),
                                name="org_deskplan_max_drawdown_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The drawdown limit must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("capital__gt", float("-inf")), ("capital__lt", float("inf"))
                                ),
                                name="org_deskplan_capital_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The capital in backtests must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_participation__gt", float("-inf")),
                                    ("max_participation__lt", float("inf")),
                                ),
                                name="org_deskplan_max_participation_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The limit on participation must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="DeskStaff",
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
                            "plan",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="staff",
                                to="org.deskplan",
                            ),
                        ),
                        (
                            "member",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "staff member",
                        "verbose_name_plural": "staff",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("plan", "member"),
                                name="staffed_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="They are named already.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Channel",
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
                                    ("COMPANY", "Company"),
                                    ("DEPARTMENT", "Department"),
                                    ("DESK", "Desk"),
                                    ("TEAM", "Team"),
                                    ("MISSION", "Mission"),
                                ]
                            ),
                        ),
                        ("name", models.TextField()),
                        (
                            "about",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="channel",
                                to="core.record",
                            ),
                        ),
                        (
                            "retention_days",
                            models.PositiveIntegerField(
                                null=True, verbose_name="days until a message is hidden"
                            ),
                        ),
                        (
                            "posting",
                            models.TextField(
                                choices=[
                                    ("MEMBERS", "Members"),
                                    ("MANAGERS", "Managers"),
                                    ("NOBODY", "Nobody"),
                                ],
                                default="MEMBERS",
                                verbose_name="who may post",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("retention_days__gt", 0)),
                                name="retention_keeps_a_day",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Keep at least a day.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "kind__in",
                                        ["COMPANY", "DEPARTMENT", "DESK", "TEAM", "MISSION"],
                                    )
                                ),
                                name="org_channel_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of COMPANY, DEPARTMENT, DESK, TEAM, MISSION.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="org_channel_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("posting__in", ["MEMBERS", "MANAGERS", "NOBODY"])
                                ),
                                name="org_channel_posting_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The who may post must be one of MEMBERS, MANAGERS, NOBODY.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Message",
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
                            "channel",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="messages",
                                to="org.channel",
                            ),
                        ),
                        (
                            "type",
                            models.TextField(
                                choices=[
                                    ("OBSERVATION", "Observation"),
                                    ("QUESTION", "Question"),
                                    ("ANSWER", "Answer"),
                                    ("REQUEST", "Request"),
                                    ("PROPOSAL", "Proposal"),
                                    ("CRITIQUE", "Critique"),
                                    ("EVIDENCE", "Evidence"),
                                    ("WARNING", "Warning"),
                                    ("DECISION", "Decision"),
                                    ("ESCALATION", "Escalation"),
                                    ("APPROVAL", "Approval"),
                                    ("REJECTION", "Rejection"),
                                    ("MEETING_INVITE", "Meeting invite"),
                                    ("MEETING_SUMMARY", "Meeting summary"),
                                    ("HANDOFF", "Handoff"),
                                ]
                            ),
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
                        ("subject", models.TextField()),
                        ("body", apps.core.models.fields.Markdown()),
                        ("content_hash", apps.core.models.fields.Digest(db_default="")),
                        ("claims", models.JSONField(default=list)),
                        ("requires_response", models.BooleanField(default=False)),
                        ("respond_by", models.DateTimeField(null=True)),
                        (
                            "in_reply_to",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="replies",
                                to="org.message",
                            ),
                        ),
                        (
                            "thread",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="in_thread",
                                to="org.message",
                            ),
                        ),
                        (
                            "hidden_at",
                            models.DateTimeField(null=True, verbose_name="hidden by retention"),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("respond_by", None),
                                    ("requires_response", True),
                                    _connector="OR",
                                ),
                                name="deadline_needs_a_request",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A deadline goes with a message that requires a response.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "type__in",
                                        [
                                            "OBSERVATION",
                                            "QUESTION",
                                            "ANSWER",
                                            "REQUEST",
                                            "PROPOSAL",
                                            "CRITIQUE",
                                            "EVIDENCE",
                                            "WARNING",
                                            "DECISION",
                                            "ESCALATION",
                                            "APPROVAL",
                                            "REJECTION",
                                            "MEETING_INVITE",
                                            "MEETING_SUMMARY",
                                            "HANDOFF",
                                        ],
                                    )
                                ),
                                name="org_message_type_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The type must be one of OBSERVATION, QUESTION, ANSWER, REQUEST, PROPOSAL, CRITIQUE, EVIDENCE, WARNING, DECISION, ESCALATION, APPROVAL, REJECTION, MEETING_INVITE, MEETING_SUMMARY, HANDOFF.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("priority__in", ["LOW", "NORMAL", "HIGH", "URGENT"])
                                ),
                                name="org_message_priority_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The priority must be one of LOW, NORMAL, HIGH, URGENT.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("subject", ""), _negated=True),
                                name="org_message_subject_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The subject cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("body", ""), _negated=True),
                                name="org_message_body_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The body cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("content_hash__regex", "^[0-9a-f]{64}$")),
                                name="org_message_content_hash_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The content hash must be a SHA-256 in hexadecimal.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Recipient",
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
                            "message",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="recipients",
                                to="org.message",
                            ),
                        ),
                        (
                            "member",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("copied", models.BooleanField(default=False, verbose_name="only copied")),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("message", "member"),
                                name="addressed_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="They are named already.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Receipt",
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
                            "message",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="receipts",
                                to="org.message",
                            ),
                        ),
                        (
                            "reader",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "read_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now()
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(fields=("message", "reader"), name="read_once")
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Objective",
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
                            "level",
                            models.TextField(
                                choices=[
                                    ("COMPANY", "Company"),
                                    ("DOMAIN", "Domain"),
                                    ("AGENT", "Agent"),
                                ]
                            ),
                        ),
                        (
                            "parent",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="children",
                                to="org.objective",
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
                        (
                            "agent",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("title", models.TextField()),
                        ("statement", apps.core.models.fields.Markdown(blank=True)),
                        ("measure", models.TextField(blank=True, verbose_name="guiding measure")),
                        ("horizon", models.TextField(blank=True)),
                        ("success_criteria", models.JSONField(default=list)),
                        ("constraints", models.JSONField(default=list)),
                        (
                            "evaluation_days",
                            models.PositiveIntegerField(
                                null=True, verbose_name="days between evaluations"
                            ),
                        ),
                        (
                            "drift_threshold",
                            models.PositiveIntegerField(
                                default=3, verbose_name="signals that make a pattern"
                            ),
                        ),
                        ("version", models.PositiveIntegerField(db_default=1)),
                        (
                            "status",
                            models.TextField(
                                choices=[("ACTIVE", "Active"), ("RETIRED", "Retired")],
                                default="ACTIVE",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("agent", None),
                                        ("department", None),
                                        ("level", "COMPANY"),
                                        ("parent", None),
                                    ),
                                    models.Q(
                                        ("agent", None),
                                        ("department__isnull", False),
                                        ("level", "DOMAIN"),
                                        ("parent__isnull", False),
                                    ),
                                    models.Q(
                                        ("agent__isnull", False),
                                        ("department", None),
                                        ("level", "AGENT"),
                                        ("parent__isnull", False),
                                    ),
                                    _connector="OR",
                                ),
                                name="level_names_whose_it_is",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="An objective is the company's, or serves a parent for one department or one agent.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("drift_threshold__gte", 2)),
                                name="pattern_takes_several",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A pattern takes two signals or more.",
                            ),
                            models.UniqueConstraint(
                                condition=models.Q(("status", "ACTIVE")),
                                fields=("level", "department", "agent"),
                                name="one_objective_each",
                                nulls_distinct=False,
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="They have an objective already. Revise or retire it.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("level__in", ["COMPANY", "DOMAIN", "AGENT"])),
                                name="org_objective_level_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The level must be one of COMPANY, DOMAIN, AGENT.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("title", ""), _negated=True),
                                name="org_objective_title_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The title cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("status__in", ["ACTIVE", "RETIRED"])),
                                name="org_objective_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of ACTIVE, RETIRED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="EvaluationReport",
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
                            "objective",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="evaluations",
                                to="org.objective",
                            ),
                        ),
                        ("period_start", models.DateTimeField(verbose_name="from")),
                        ("period_end", models.DateTimeField(verbose_name="to")),
                        ("scores", models.JSONField(verbose_name="score on each criterion")),
                        ("overall_score", models.FloatField(db_default=None, null=True)),
                        ("summary", apps.core.models.fields.Markdown()),
                    ],
                    options={
                        "verbose_name": "evaluation report",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("period_start__lte", models.F("period_end"))),
                                name="period_runs_forward",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="It ends after it begins.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("overall_score__gt", float("-inf")),
                                    ("overall_score__lt", float("inf")),
                                ),
                                name="org_evaluationreport_overall_score_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The overall score must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("summary", ""), _negated=True),
                                name="org_evaluationreport_summary_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The summary cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="AgentPolicy",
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
                        ("description", models.TextField()),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("ALLOW", "Allow"),
                                    ("DENY", "Deny"),
                                    ("REQUIRE", "Require"),
                                    ("PREFER", "Prefer"),
                                    ("ADVISORY", "Advisory"),
                                ]
                            ),
                        ),
                        ("action", models.TextField(blank=True, db_index=True)),
                        (
                            "scope",
                            models.TextField(
                                choices=[
                                    ("GLOBAL", "Global"),
                                    ("DOMAIN", "Domain"),
                                    ("AGENT", "Agent"),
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
                        (
                            "agent",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("effective_from", models.DateTimeField(null=True)),
                        ("effective_until", models.DateTimeField(null=True)),
                        (
                            "supersedes",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.agentpolicy",
                            ),
                        ),
                        (
                            "overridable_by",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "proposal",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="policy",
                                to="org.revisionproposal",
                                verbose_name="generated from",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PROVISIONAL", "Provisional"),
                                    ("ACTIVE", "Active"),
                                    ("SUSPENDED", "Suspended"),
                                    ("RETIRED", "Retired"),
                                ],
                                default="PROVISIONAL",
                            ),
                        ),
                        (
                            "reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="last reason given"
                            ),
                        ),
                        ("applies_when", models.TextField(blank=True)),
                    ],
                    options={
                        "verbose_name": "agent policy",
                        "verbose_name_plural": "agent policies",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("agent", None), ("department", None), ("scope", "GLOBAL")
                                    ),
                                    models.Q(
                                        ("agent", None),
                                        ("department__isnull", False),
                                        ("scope", "DOMAIN"),
                                    ),
                                    models.Q(
                                        ("agent__isnull", False),
                                        ("department", None),
                                        ("scope", "AGENT"),
                                    ),
                                    _connector="OR",
                                ),
                                name="scope_names_whom_it_binds",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A policy binds everyone, one department, or one agent.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("action", ""),
                                    ("kind__in", ("ALLOW", "DENY", "REQUIRE")),
                                    _connector="OR",
                                ),
                                name="guidance_names_no_action",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Only a policy that allows, denies or requires can name an action.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("effective_until__gt", models.F("effective_from"))
                                ),
                                name="policy_ends_after_it_begins",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="It ends after it begins.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("reason", ""),
                                    ("status__in", ("SUSPENDED", "RETIRED")),
                                    _negated=True,
                                ),
                                name="policy_stops_for_a_reason",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Say why it is suspended or retired.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("description", ""), _negated=True),
                                name="org_agentpolicy_description_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The description cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("kind__in", ["ALLOW", "DENY", "REQUIRE", "PREFER", "ADVISORY"])
                                ),
                                name="org_agentpolicy_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of ALLOW, DENY, REQUIRE, PREFER, ADVISORY.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("scope__in", ["GLOBAL", "DOMAIN", "AGENT"])),
                                name="org_agentpolicy_scope_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The scope must be one of GLOBAL, DOMAIN, AGENT.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        ["PROVISIONAL", "ACTIVE", "SUSPENDED", "RETIRED"],
                                    )
                                ),
                                name="org_agentpolicy_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PROVISIONAL, ACTIVE, SUSPENDED, RETIRED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("applies_when", ""),
                                    models.Q(("action", ""), ("proposal", None)),
                                    _connector="OR",
                                ),
                                name="only_guidance_has_a_condition",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Software cannot judge a condition in words, so only written guidance has one.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="PolicyOverride",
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
                            "policy",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="overrides",
                                to="org.agentpolicy",
                            ),
                        ),
                        (
                            "agent",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("until", models.DateTimeField()),
                        ("reason", apps.core.models.fields.Markdown()),
                    ],
                    options={
                        "verbose_name": "policy override",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="org_policyoverride_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Checkpoint",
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
                            "requester",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("action", models.TextField()),
                        ("input", models.JSONField()),
                        ("input_digest", apps.core.models.fields.Digest()),
                        (
                            "policy",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "criteria",
                            models.JSONField(default=list, verbose_name="quality criteria"),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PENDING", "Pending"),
                                    ("APPROVED", "Approved"),
                                    ("REJECTED", "Rejected"),
                                    ("USED", "Used"),
                                ],
                                default="PENDING",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("status", "USED"), _negated=True),
                                fields=("requester", "action", "input_digest", "policy"),
                                name="asked_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That request has its checkpoint.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("action", ""), _negated=True),
                                name="org_checkpoint_action_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The action cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("input_digest__regex", "^[0-9a-f]{64}$")),
                                name="org_checkpoint_input_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The input digest must be a SHA-256 in hexadecimal.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["PENDING", "APPROVED", "REJECTED", "USED"])
                                ),
                                name="org_checkpoint_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PENDING, APPROVED, REJECTED, USED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="CheckpointBrief",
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
                            "checkpoint",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="brief",
                                to="org.checkpoint",
                            ),
                        ),
                        (
                            "outcome",
                            models.TextField(
                                choices=[("APPROVED", "Approved"), ("REJECTED", "Rejected")]
                            ),
                        ),
                        (
                            "assessed",
                            apps.core.models.fields.Markdown(verbose_name="what was assessed"),
                        ),
                        ("input_digest", apps.core.models.fields.Digest(db_default="")),
                        (
                            "criteria",
                            models.JSONField(db_default=[], verbose_name="against the criteria"),
                        ),
                    ],
                    options={
                        "verbose_name": "checkpoint brief",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("outcome__in", ["APPROVED", "REJECTED"])),
                                name="org_checkpointbrief_outcome_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The outcome must be one of APPROVED, REJECTED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("assessed", ""), _negated=True),
                                name="org_checkpointbrief_assessed_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The what was assessed cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("input_digest__regex", "^[0-9a-f]{64}$")),
                                name="org_checkpointbrief_input_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The input digest must be a SHA-256 in hexadecimal.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="DriftSignal",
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
                        ("observation", models.TextField()),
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
                        (
                            "work",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                                verbose_name="work item",
                            ),
                        ),
                        (
                            "assumption",
                            models.TextField(blank=True, verbose_name="assumption in doubt"),
                        ),
                        ("proposed_revision", models.TextField(blank=True)),
                        (
                            "contradicts",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.agentpolicy",
                            ),
                        ),
                        (
                            "cross_cutting",
                            models.BooleanField(
                                default=False, verbose_name="concerns more than its author"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "drift signal",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("observation", ""), _negated=True),
                                name="org_driftsignal_observation_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The observation cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("severity__in", ["MINOR", "MAJOR", "CRITICAL"])
                                ),
                                name="org_driftsignal_severity_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The severity must be one of MINOR, MAJOR, CRITICAL.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="RevisionProposal",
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
                        ("summary", models.TextField()),
                        (
                            "target",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        ("proposed_change", models.JSONField()),
                        (
                            "digest",
                            apps.core.models.fields.Digest(
                                db_default="", verbose_name="digest of the change"
                            ),
                        ),
                        ("affects_higher_layer", models.BooleanField(default=False)),
                        (
                            "signer_thumbprint",
                            models.TextField(db_default="", verbose_name="signed with the key"),
                        ),
                        ("signature", models.TextField(blank=True)),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("PROPOSED", "Proposed"),
                                    ("ENDORSED", "Endorsed"),
                                    ("APPLIED", "Applied"),
                                    ("REJECTED", "Rejected"),
                                ],
                                default="PROPOSED",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "revision proposal",
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("status__in", ("PROPOSED", "ENDORSED"))),
                                fields=("digest",),
                                name="one_open_proposal_a_rule",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That change is proposed already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("summary", ""), _negated=True),
                                name="org_revisionproposal_summary_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The summary cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("digest__regex", "^[0-9a-f]{64}$")),
                                name="org_revisionproposal_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The digest of the change must be a SHA-256 in hexadecimal.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("signer_thumbprint", ""), _negated=True),
                                name="org_revisionproposal_signer_thumbprint_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The signed with the key cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["PROPOSED", "ENDORSED", "APPLIED", "REJECTED"])
                                ),
                                name="org_revisionproposal_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of PROPOSED, ENDORSED, APPLIED, REJECTED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ProposalEvidence",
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
                            "proposal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="evidence",
                                to="org.revisionproposal",
                            ),
                        ),
                        (
                            "signal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="uses",
                                to="org.driftsignal",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "signal",
                        "verbose_name_plural": "signals",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("proposal", "signal"),
                                name="signal_joins_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That signal is among them.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="RevisionReview",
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
                            "proposal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="reviews",
                                to="org.revisionproposal",
                            ),
                        ),
                        (
                            "step",
                            models.TextField(
                                choices=[("ENDORSEMENT", "Endorsement"), ("APPROVAL", "Approval")]
                            ),
                        ),
                        ("approves", models.BooleanField()),
                        ("digest", apps.core.models.fields.Digest(verbose_name="digest reviewed")),
                        ("notes", apps.core.models.fields.Markdown()),
                        (
                            "signer_thumbprint",
                            models.TextField(
                                blank=True, db_default="", verbose_name="signed with the key"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "revision review",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("proposal", "step"),
                                name="one_review_a_step",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That step has been taken.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("signer_thumbprint", ""),
                                    ("step", "ENDORSEMENT"),
                                    _negated=True,
                                ),
                                name="endorsement_is_signed",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="An endorsement is a request signed with your key.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("step__in", ["ENDORSEMENT", "APPROVAL"])),
                                name="org_revisionreview_step_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The step must be one of ENDORSEMENT, APPROVAL.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("digest__regex", "^[0-9a-f]{64}$")),
                                name="org_revisionreview_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The digest reviewed must be a SHA-256 in hexadecimal.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("notes", ""), _negated=True),
                                name="org_revisionreview_notes_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The notes cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="AgentPrincipal",
                    fields=[],
                    options={
                        "proxy": True,
                    },
                    bases=("core.principal",),
                ),
                migrations.CreateModel(
                    name="AgentCharter",
                    fields=[],
                    options={
                        "proxy": True,
                    },
                    bases=("core.membership",),
                ),
            ],
        ),
    ]
