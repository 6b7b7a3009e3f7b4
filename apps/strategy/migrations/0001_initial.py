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
        ("research", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Component",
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
                            "kind",
                            models.TextField(
                                choices=[
                                    ("SIGNAL", "Signal"),
                                    ("FILTER", "Filter"),
                                    ("ENTRY", "Entry"),
                                    ("EXIT", "Exit"),
                                    ("SIZING", "Sizing"),
                                ]
                            ),
                        ),
                        ("formula", models.TextField()),
                        ("spec_digest", apps.core.models.fields.Digest(db_default="")),
                        ("rationale", apps.core.models.fields.Markdown()),
                        (
                            "origin",
                            models.TextField(
                                choices=[
                                    ("INVENTED", "Invented"),
                                    ("DERIVED_FROM_FAILURE", "Derived from failure"),
                                    ("ADAPTED", "Adapted"),
                                    ("REFINED", "Refined"),
                                    ("COMBINED", "Combined"),
                                ]
                            ),
                        ),
                        (
                            "desk",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.desk",
                            ),
                        ),
                        (
                            "assumes",
                            django.contrib.postgres.fields.ArrayField(
                                base_field=models.TextField(), default=list, size=None
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "assumes__contained_by",
                                        [
                                            "SHORT_SALES",
                                            "TRADED_VOLUME",
                                            "DAILY_CLOSE",
                                            "WEEKEND_TRADING",
                                            "EARNINGS",
                                            "TERM_STRUCTURE",
                                            "FUNDING_RATES",
                                            "ON_CHAIN_DATA",
                                        ],
                                    )
                                ),
                                name="assumptions_are_known",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A component assumes some of: SHORT_SALES, TRADED_VOLUME, DAILY_CLOSE, WEEKEND_TRADING, EARNINGS, TERM_STRUCTURE, FUNDING_RATES, ON_CHAIN_DATA.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="strategy_component_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("kind__in", ["SIGNAL", "FILTER", "ENTRY", "EXIT", "SIZING"])
                                ),
                                name="strategy_component_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of SIGNAL, FILTER, ENTRY, EXIT, SIZING.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("formula", ""), _negated=True),
                                name="strategy_component_formula_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The formula cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("spec_digest__regex", "^[0-9a-f]{64}$")),
                                name="strategy_component_spec_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The spec digest must be a SHA-256 in hexadecimal.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("rationale", ""), _negated=True),
                                name="strategy_component_rationale_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The rationale cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "origin__in",
                                        [
                                            "INVENTED",
                                            "DERIVED_FROM_FAILURE",
                                            "ADAPTED",
                                            "REFINED",
                                            "COMBINED",
                                        ],
                                    )
                                ),
                                name="strategy_component_origin_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The origin must be one of INVENTED, DERIVED_FROM_FAILURE, ADAPTED, REFINED, COMBINED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Strategy",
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
                        ("thesis", apps.core.models.fields.Markdown()),
                        (
                            "desk",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="strategies",
                                to="org.desk",
                            ),
                        ),
                        (
                            "current_version",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="strategy.strategyversion",
                            ),
                        ),
                        (
                            "state",
                            models.TextField(
                                choices=[
                                    ("IDEA", "Idea"),
                                    ("CANDIDATE", "Candidate"),
                                    ("RESEARCHING", "Researching"),
                                    ("PROMISING", "Promising"),
                                    ("UNDER_REVIEW", "Under review"),
                                    ("VALIDATED", "Validated"),
                                    ("PAPER_TRADING", "Paper trading"),
                                    ("MONITORING", "Monitoring"),
                                    ("DEGRADED", "Degraded"),
                                    ("SUSPENDED", "Suspended"),
                                    ("REJECTED", "Rejected"),
                                    ("RETIRED", "Retired"),
                                ],
                                db_default="IDEA",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "strategies",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("name",),
                                name="strategy_is_named_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="A strategy has that name already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="strategy_strategy_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("thesis", ""), _negated=True),
                                name="strategy_strategy_thesis_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The thesis cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "state__in",
                                        [
                                            "IDEA",
                                            "CANDIDATE",
                                            "RESEARCHING",
                                            "PROMISING",
                                            "UNDER_REVIEW",
                                            "VALIDATED",
                                            "PAPER_TRADING",
                                            "MONITORING",
                                            "DEGRADED",
                                            "SUSPENDED",
                                            "REJECTED",
                                            "RETIRED",
                                        ],
                                    )
                                ),
                                name="strategy_strategy_state_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The state must be one of IDEA, CANDIDATE, RESEARCHING, PROMISING, UNDER_REVIEW, VALIDATED, PAPER_TRADING, MONITORING, DEGRADED, SUSPENDED, REJECTED, RETIRED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="StrategyVersion",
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
                            "strategy",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="versions",
                                to="strategy.strategy",
                            ),
                        ),
                        ("n", models.PositiveIntegerField(db_default=0, verbose_name="version")),
                        (
                            "supersedes",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="strategy.strategyversion",
                            ),
                        ),
                        (
                            "state",
                            models.TextField(
                                choices=[
                                    ("IDEA", "Idea"),
                                    ("CANDIDATE", "Candidate"),
                                    ("RESEARCHING", "Researching"),
                                    ("PROMISING", "Promising"),
                                    ("UNDER_REVIEW", "Under review"),
                                    ("VALIDATED", "Validated"),
                                    ("PAPER_TRADING", "Paper trading"),
                                    ("MONITORING", "Monitoring"),
                                    ("DEGRADED", "Degraded"),
                                    ("SUSPENDED", "Suspended"),
                                    ("REJECTED", "Rejected"),
                                    ("RETIRED", "Retired"),
                                ],
                                default="IDEA",
                            ),
                        ),
                        (
                            "dataset",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.dataset",
                            ),
                        ),
                        ("spec", models.JSONField()),
                        ("spec_digest", apps.core.models.fields.Digest(db_default="")),
                        ("declared_cells", models.PositiveIntegerField()),
                        ("known_weaknesses", apps.core.models.fields.Markdown(blank=True)),
                        ("risk_assumptions", apps.core.models.fields.Markdown(blank=True)),
                        ("constraints", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "promoted_by",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.decision",
                            ),
                        ),
                        ("promoted_at", models.DateTimeField(null=True, verbose_name="promoted")),
                        (
                            "reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="stands here because"
                            ),
                        ),
                        ("retired_at", models.DateTimeField(null=True, verbose_name="retired")),
                    ],
                    options={
                        "verbose_name": "strategy version",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("strategy", "n"),
                                name="version_is_numbered_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That version exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("reason", ""),
                                    ("state__in", ("SUSPENDED", "RETIRED", "REJECTED")),
                                    _negated=True,
                                ),
                                name="stopping_has_a_reason",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Say why it is rejected, suspended or retired.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("n", 1),
                                    models.Q(
                                        (
                                            "state__in",
                                            ("IDEA", "CANDIDATE", "RESEARCHING", "PROMISING"),
                                        ),
                                        _negated=True,
                                    ),
                                    _connector="OR",
                                ),
                                name="a_change_starts_under_review",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A material change starts under review.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "state__in",
                                        [
                                            "IDEA",
                                            "CANDIDATE",
                                            "RESEARCHING",
                                            "PROMISING",
                                            "UNDER_REVIEW",
                                            "VALIDATED",
                                            "PAPER_TRADING",
                                            "MONITORING",
                                            "DEGRADED",
                                            "SUSPENDED",
                                            "REJECTED",
                                            "RETIRED",
                                        ],
                                    )
                                ),
                                name="strategy_strategyversion_state_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The state must be one of IDEA, CANDIDATE, RESEARCHING, PROMISING, UNDER_REVIEW, VALIDATED, PAPER_TRADING, MONITORING, DEGRADED, SUSPENDED, REJECTED, RETIRED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("spec_digest__regex", "^[0-9a-f]{64}$")),
                                name="strategy_strategyversion_spec_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The spec digest must be a SHA-256 in hexadecimal.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="VersionComponent",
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
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="pieces",
                                to="strategy.strategyversion",
                            ),
                        ),
                        (
                            "component",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="uses",
                                to="strategy.component",
                            ),
                        ),
                        ("position", models.PositiveIntegerField()),
                        ("weight", models.FloatField(default=1)),
                    ],
                    options={
                        "verbose_name": "component",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("version", "component"),
                                name="used_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That component is in it already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("weight__gt", float("-inf")), ("weight__lt", float("inf"))
                                ),
                                name="strategy_versioncomponent_weight_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The weight must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Lineage",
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
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="lineage",
                                to="strategy.strategyversion",
                            ),
                        ),
                        (
                            "act",
                            models.TextField(
                                choices=[
                                    ("COMPOSED", "Composed"),
                                    ("MATERIAL_CHANGE", "Material change"),
                                    ("COSMETIC_CHANGE", "Cosmetic change"),
                                    ("MOVED", "Moved"),
                                ]
                            ),
                        ),
                        ("detail", models.TextField()),
                        (
                            "author",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "because",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "lineage",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "act__in",
                                        ["COMPOSED", "MATERIAL_CHANGE", "COSMETIC_CHANGE", "MOVED"],
                                    )
                                ),
                                name="strategy_lineage_act_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The act must be one of COMPOSED, MATERIAL_CHANGE, COSMETIC_CHANGE, MOVED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("detail", ""), _negated=True),
                                name="strategy_lineage_detail_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The detail cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Portability",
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
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="portability",
                                to="strategy.strategyversion",
                            ),
                        ),
                        (
                            "desk",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.desk",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("NATIVE", "Native"),
                                    ("UNPROVEN", "Unproven"),
                                    ("PORTED", "Ported"),
                                    ("REFUTED_HERE", "Refuted here"),
                                    ("INAPPLICABLE", "Inapplicable"),
                                ]
                            ),
                        ),
                        ("reason", models.TextField(blank=True)),
                        (
                            "evidence",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.run",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "portability",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("version", "desk"),
                                name="one_row_for_each_desk",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That desk has its row.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "NATIVE",
                                            "UNPROVEN",
                                            "PORTED",
                                            "REFUTED_HERE",
                                            "INAPPLICABLE",
                                        ],
                                    )
                                ),
                                name="strategy_portability_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of NATIVE, UNPROVEN, PORTED, REFUTED_HERE, INAPPLICABLE.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="PromotionGate",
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
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="gates",
                                to="strategy.strategyversion",
                            ),
                        ),
                        (
                            "gate",
                            models.TextField(
                                choices=[
                                    ("A", "A: Statistical"),
                                    ("B", "B: Benchmark"),
                                    ("C", "C: Independence"),
                                    ("D", "D: Integrity"),
                                    ("E", "E: Replication"),
                                    ("F", "F: Custody"),
                                    ("G", "G: Capacity"),
                                ]
                            ),
                        ),
                        ("criterion", models.TextField()),
                        ("threshold", models.FloatField(null=True)),
                        ("criterion_digest", apps.core.models.fields.Digest(db_default="")),
                        ("owner_charter", models.TextField()),
                    ],
                    options={
                        "verbose_name": "promotion gate",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("version", "gate"),
                                name="gate_is_registered_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="Its gates are registered already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(("gate__in", ("D", "E", "F")), ("threshold", None)),
                                    models.Q(
                                        ("threshold__isnull", False),
                                        models.Q(
                                            models.Q(("gate", "A"), ("threshold__gte", 0.95)),
                                            models.Q(("gate", "B"), ("threshold__gte", 0)),
                                            models.Q(("gate", "C"), ("threshold__lte", 0.7)),
                                            models.Q(("gate", "G"), ("threshold__gt", 0)),
                                            _connector="OR",
                                        ),
                                    ),
                                    _connector="OR",
                                ),
                                name="gate_is_no_easier_than_the_default",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A gate can be stricter than its default, and never easier.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("gate__in", ["A", "B", "C", "D", "E", "F", "G"])
                                ),
                                name="strategy_promotiongate_gate_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The gate must be one of A, B, C, D, E, F, G.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("criterion", ""), _negated=True),
                                name="strategy_promotiongate_criterion_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The criterion cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("threshold__gt", float("-inf")),
                                    ("threshold__lt", float("inf")),
                                ),
                                name="strategy_promotiongate_threshold_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The threshold must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("criterion_digest__regex", "^[0-9a-f]{64}$")),
                                name="strategy_promotiongate_criterion_digest_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The criterion digest must be a SHA-256 in hexadecimal.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("owner_charter", ""), _negated=True),
                                name="strategy_promotiongate_owner_charter_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The owner charter cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="GateEvaluation",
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
                            "gate",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="evaluations",
                                to="strategy.promotiongate",
                            ),
                        ),
                        ("passed", models.BooleanField()),
                        ("value", models.FloatField(null=True)),
                        ("observed", models.TextField()),
                        (
                            "evidence",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "asked_by",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "gate evaluation",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("value__gt", float("-inf")), ("value__lt", float("inf"))
                                ),
                                name="strategy_gateevaluation_value_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The value must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("observed", ""), _negated=True),
                                name="strategy_gateevaluation_observed_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The observed cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="DegradationRule",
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
                            "version",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="degradation_rule",
                                to="strategy.strategyversion",
                            ),
                        ),
                        (
                            "max_drawdown",
                            models.FloatField(verbose_name="drawdown that degrades it"),
                        ),
                        (
                            "max_shortfall",
                            models.FloatField(
                                verbose_name="shortfall against its backtest that degrades it"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "degradation rule",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_drawdown__gt", 0),
                                    ("max_drawdown__lt", 1),
                                    ("max_shortfall__gt", 0),
                                    ("max_shortfall__lt", 1),
                                ),
                                name="degradation_is_in_shares",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Both are shares between 0 and 1.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_drawdown__gt", float("-inf")),
                                    ("max_drawdown__lt", float("inf")),
                                ),
                                name="strategy_degradationrule_max_drawdown_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The drawdown that degrades it must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_shortfall__gt", float("-inf")),
                                    ("max_shortfall__lt", float("inf")),
                                ),
                                name="strategy_degradationrule_max_shortfall_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The shortfall against its backtest that degrades it must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="VersionRegistration",
                    fields=[],
                    options={
                        "proxy": True,
                    },
                    bases=("research.registration",),
                ),
            ],
        ),
    ]
