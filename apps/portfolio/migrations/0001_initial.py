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
        ("strategy", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Portfolio",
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
                            "mode",
                            models.TextField(
                                choices=[
                                    ("BACKTEST", "Backtest"),
                                    ("SIMULATION", "Simulation"),
                                    ("PAPER", "Paper"),
                                ]
                            ),
                        ),
                        ("base_currency", models.TextField(default="USD")),
                        (
                            "initial_equity",
                            apps.core.models.fields.Cash(decimal_places=2, max_digits=20),
                        ),
                        ("constraints", apps.core.models.fields.Markdown(blank=True)),
                    ],
                    options={
                        "verbose_name": "book",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("name",),
                                name="book_is_named_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="A book has that name already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("initial_equity__gte", 100)),
                                name="book_has_equity",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A book starts with at least 100.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="portfolio_portfolio_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("mode__in", ["BACKTEST", "SIMULATION", "PAPER"])
                                ),
                                name="portfolio_portfolio_mode_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The mode must be one of BACKTEST, SIMULATION, PAPER.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("base_currency", ""), _negated=True),
                                name="portfolio_portfolio_base_currency_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The base currency cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("initial_equity__lt", 999999999999999999)),
                                name="portfolio_portfolio_initial_equity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The initial equity must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Allocation",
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
                            "portfolio",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="allocations",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="allocations",
                                to="strategy.strategyversion",
                            ),
                        ),
                        ("weight", apps.core.models.fields.Share(decimal_places=8, max_digits=20)),
                        ("capacity", models.FloatField(null=True)),
                        (
                            "decision",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.decision",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("weight__range", (0, 1))),
                                name="weight_is_a_share",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A weight is 0 to 1.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("weight__lt", 999999999999)),
                                name="portfolio_allocation_weight_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The weight must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("capacity__gt", float("-inf")), ("capacity__lt", float("inf"))
                                ),
                                name="portfolio_allocation_capacity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The capacity must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="TradingDay",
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
                            "portfolio",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="days",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        ("bar", models.DateTimeField(verbose_name="at the close of")),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("TO_PROPOSE", "To propose"),
                                    ("TO_ASSESS", "To assess"),
                                    ("TO_APPROVE", "To approve"),
                                    ("TO_ORDER", "To order"),
                                    ("HALTED", "Halted"),
                                    ("DONE", "Done"),
                                    ("MISSED", "Missed"),
                                ]
                            ),
                        ),
                        (
                            "cash",
                            apps.core.models.fields.Cash(
                                db_default=0, decimal_places=2, max_digits=20
                            ),
                        ),
                        ("equity", apps.core.models.fields.Cash(decimal_places=2, max_digits=20)),
                        (
                            "drawdown",
                            apps.core.models.fields.Share(decimal_places=8, max_digits=20),
                        ),
                    ],
                    options={
                        "verbose_name": "trading day",
                        "indexes": [
                            models.Index(
                                models.F("status"),
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "TO_PROPOSE",
                                            "TO_ASSESS",
                                            "TO_APPROVE",
                                            "TO_ORDER",
                                            "HALTED",
                                        ],
                                    )
                                ),
                                name="open_days",
                            )
                        ],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("portfolio", "bar"),
                                name="one_day_for_each_bar",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That day exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "TO_PROPOSE",
                                            "TO_ASSESS",
                                            "TO_APPROVE",
                                            "TO_ORDER",
                                            "HALTED",
                                            "DONE",
                                            "MISSED",
                                        ],
                                    )
                                ),
                                name="portfolio_tradingday_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of TO_PROPOSE, TO_ASSESS, TO_APPROVE, TO_ORDER, HALTED, DONE, MISSED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("cash__lt", 999999999999999999)),
                                name="portfolio_tradingday_cash_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The cash must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("equity__lt", 999999999999999999)),
                                name="portfolio_tradingday_equity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The equity must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("drawdown__lt", 999999999999)),
                                name="portfolio_tradingday_drawdown_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The drawdown must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Sleeve",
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
                            "day",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="sleeves",
                                to="portfolio.tradingday",
                            ),
                        ),
                        (
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="sleeves",
                                to="strategy.strategyversion",
                            ),
                        ),
                        ("weight", apps.core.models.fields.Share(decimal_places=8, max_digits=20)),
                        (
                            "dataset",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.dataset",
                            ),
                        ),
                        (
                            "targets",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.targets",
                            ),
                        ),
                        ("prices", models.JSONField()),
                        ("scales", models.JSONField(default=dict)),
                        ("profit", apps.core.models.fields.Cash(decimal_places=2, max_digits=20)),
                        ("growth", models.FloatField(verbose_name="growth of 1")),
                        (
                            "backtest_growth",
                            models.FloatField(verbose_name="backtest's growth of 1"),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("day", "version"),
                                name="one_sleeve_a_day",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That sleeve exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("weight__lt", 999999999999)),
                                name="portfolio_sleeve_weight_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The weight must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("profit__lt", 999999999999999999)),
                                name="portfolio_sleeve_profit_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The profit must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("growth__gt", float("-inf")), ("growth__lt", float("inf"))
                                ),
                                name="portfolio_sleeve_growth_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The growth of 1 must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("backtest_growth__gt", float("-inf")),
                                    ("backtest_growth__lt", float("inf")),
                                ),
                                name="portfolio_sleeve_backtest_growth_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The backtest's growth of 1 must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="ExposureSnapshot",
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
                            "portfolio",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="snapshots",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "day",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="snapshot",
                                to="portfolio.tradingday",
                            ),
                        ),
                        ("gross", apps.core.models.fields.Share(decimal_places=8, max_digits=20)),
                        ("net", apps.core.models.fields.Share(decimal_places=8, max_digits=20)),
                        (
                            "concentration",
                            apps.core.models.fields.Share(
                                decimal_places=8, max_digits=20, verbose_name="largest position"
                            ),
                        ),
                        ("by_desk", models.JSONField(default=dict, verbose_name="gross by desk")),
                        (
                            "by_factor",
                            models.JSONField(default=dict, verbose_name="beta to each market"),
                        ),
                        (
                            "correlations",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "exposure snapshot",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("gross__lt", 999999999999)),
                                name="portfolio_exposuresnapshot_gross_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The gross must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("net__lt", 999999999999)),
                                name="portfolio_exposuresnapshot_net_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The net must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("concentration__lt", 999999999999)),
                                name="portfolio_exposuresnapshot_concentration_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The largest position must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="TradeProposal",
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
                            "portfolio",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "day",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="proposals",
                                to="portfolio.tradingday",
                            ),
                        ),
                        (
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="strategy.strategyversion",
                            ),
                        ),
                        ("symbol", models.TextField()),
                        (
                            "desired_exposure",
                            apps.core.models.fields.Share(
                                db_default=0, decimal_places=8, max_digits=20
                            ),
                        ),
                        (
                            "rationale",
                            models.ForeignKey(
                                db_default=0,
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "trade proposal",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("day", "version", "symbol"),
                                name="proposed_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That trade is proposed already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("symbol", ""), _negated=True),
                                name="portfolio_tradeproposal_symbol_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The symbol cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("desired_exposure__lt", 999999999999)),
                                name="portfolio_tradeproposal_desired_exposure_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The desired exposure must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="RiskAssessment",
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
                            "portfolio",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "proposal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="assessments",
                                to="portfolio.tradeproposal",
                            ),
                        ),
                        (
                            "decision",
                            models.TextField(
                                choices=[
                                    ("ALLOW", "Allow"),
                                    ("SHRINK", "Shrink"),
                                    ("VETO", "Veto"),
                                    ("HALT", "Halt"),
                                ]
                            ),
                        ),
                        (
                            "desired_exposure",
                            apps.core.models.fields.Share(
                                db_default=0, decimal_places=8, max_digits=20
                            ),
                        ),
                        (
                            "allowed_exposure",
                            apps.core.models.fields.Share(decimal_places=8, max_digits=20),
                        ),
                        ("limits_applied", models.JSONField(default=list)),
                        ("reason", apps.core.models.fields.Markdown()),
                    ],
                    options={
                        "verbose_name": "risk assessment",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("decision__in", ["ALLOW", "SHRINK", "VETO", "HALT"])
                                ),
                                name="portfolio_riskassessment_decision_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The decision must be one of ALLOW, SHRINK, VETO, HALT.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("desired_exposure__lt", 999999999999)),
                                name="portfolio_riskassessment_desired_exposure_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The desired exposure must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("allowed_exposure__lt", 999999999999)),
                                name="portfolio_riskassessment_allowed_exposure_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The allowed exposure must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="portfolio_riskassessment_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="TradeApproval",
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
                            "portfolio",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "proposal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="approvals",
                                to="portfolio.tradeproposal",
                            ),
                        ),
                        (
                            "assessment",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="approval",
                                to="portfolio.riskassessment",
                            ),
                        ),
                        (
                            "final_target",
                            apps.core.models.fields.Share(decimal_places=8, max_digits=20),
                        ),
                        (
                            "quantity",
                            apps.core.models.fields.Units(
                                db_default=0,
                                decimal_places=8,
                                max_digits=28,
                                verbose_name="quantity to trade, when approved",
                            ),
                        ),
                        (
                            "final_quantity",
                            apps.core.models.fields.Units(
                                db_default=0,
                                decimal_places=8,
                                max_digits=28,
                                verbose_name="position to reach",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "trade approval",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("final_target__lt", 999999999999)),
                                name="portfolio_tradeapproval_final_target_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The final target must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("quantity__lt", 99999999999999999999)),
                                name="portfolio_tradeapproval_quantity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The quantity to trade, when approved must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("final_quantity__lt", 99999999999999999999)),
                                name="portfolio_tradeapproval_final_quantity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The position to reach must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Order",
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
                            "portfolio",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "proposal",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="orders",
                                to="portfolio.tradeproposal",
                            ),
                        ),
                        (
                            "approval",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="orders",
                                to="portfolio.tradeapproval",
                            ),
                        ),
                        ("symbol", models.TextField(db_default="")),
                        ("side", models.TextField(choices=[("BUY", "Buy"), ("SELL", "Sell")])),
                        (
                            "quantity",
                            apps.core.models.fields.Units(decimal_places=8, max_digits=28),
                        ),
                        (
                            "after_bar",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                verbose_name="last bar known",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("SUBMITTED", "Submitted"),
                                    ("FILLED", "Filled"),
                                    ("CANCELLED", "Cancelled"),
                                ],
                                default="SUBMITTED",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                models.F("portfolio"),
                                models.F("symbol"),
                                condition=models.Q(("status", "SUBMITTED")),
                                name="open_orders",
                            )
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("quantity__gt", 0)),
                                name="order_has_a_size",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A quantity is above zero.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("symbol", ""), _negated=True),
                                name="portfolio_order_symbol_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The symbol cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("side__in", ["BUY", "SELL"])),
                                name="portfolio_order_side_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The side must be one of BUY, SELL.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("quantity__lt", 99999999999999999999)),
                                name="portfolio_order_quantity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The quantity must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["SUBMITTED", "FILLED", "CANCELLED"])
                                ),
                                name="portfolio_order_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of SUBMITTED, FILLED, CANCELLED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Fill",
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
                            "portfolio",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="fills",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "proposal",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="portfolio.tradeproposal",
                            ),
                        ),
                        (
                            "order",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="fill",
                                to="portfolio.order",
                            ),
                        ),
                        ("bar", models.DateTimeField(verbose_name="at the close of")),
                        (
                            "dataset",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.dataset",
                            ),
                        ),
                        (
                            "quantity",
                            apps.core.models.fields.Units(
                                db_default=0, decimal_places=8, max_digits=28
                            ),
                        ),
                        ("price", apps.core.models.fields.Price(decimal_places=24, max_digits=42)),
                        ("cost", apps.core.models.fields.Cash(decimal_places=2, max_digits=20)),
                        (
                            "cash_flow",
                            apps.core.models.fields.Cash(decimal_places=2, max_digits=20),
                        ),
                        (
                            "replayed",
                            models.BooleanField(
                                db_default=False,
                                verbose_name="on a bar that had closed before the order",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("cost__gte", 0)),
                                name="trading_costs_something",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A cost is zero or more.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("quantity__lt", 99999999999999999999)),
                                name="portfolio_fill_quantity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The quantity must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("price__lt", 999999999999999999)),
                                name="portfolio_fill_price_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The price must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("cost__lt", 999999999999999999)),
                                name="portfolio_fill_cost_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The cost must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("cash_flow__lt", 999999999999999999)),
                                name="portfolio_fill_cash_flow_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The cash flow must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Position",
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
                            "portfolio",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="positions",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        (
                            "version",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="strategy.strategyversion",
                            ),
                        ),
                        ("symbol", models.TextField()),
                        (
                            "quantity",
                            apps.core.models.fields.Units(decimal_places=8, max_digits=28),
                        ),
                        ("basis", apps.core.models.fields.Cash(decimal_places=2, max_digits=20)),
                        (
                            "realised",
                            apps.core.models.fields.Cash(
                                decimal_places=2, max_digits=20, verbose_name="realised profit"
                            ),
                        ),
                        ("costs", apps.core.models.fields.Cash(decimal_places=2, max_digits=20)),
                        ("opened_at", models.DateTimeField(null=True, verbose_name="opened")),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("portfolio", "version", "symbol"),
                                name="one_position_each",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That position exists.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("symbol", ""), _negated=True),
                                name="portfolio_position_symbol_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The symbol cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("quantity__lt", 99999999999999999999)),
                                name="portfolio_position_quantity_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The quantity must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("basis__lt", 999999999999999999)),
                                name="portfolio_position_basis_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The basis must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("realised__lt", 999999999999999999)),
                                name="portfolio_position_realised_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The realised profit must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("costs__lt", 999999999999999999)),
                                name="portfolio_position_costs_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The costs must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="PostTradeReport",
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
                            "order",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="report",
                                to="portfolio.order",
                            ),
                        ),
                        (
                            "expected_price",
                            apps.core.models.fields.Price(decimal_places=24, max_digits=42),
                        ),
                        (
                            "fill_price",
                            apps.core.models.fields.Price(decimal_places=24, max_digits=42),
                        ),
                        (
                            "slippage",
                            apps.core.models.fields.Cash(
                                decimal_places=2, max_digits=20, verbose_name="lost to slippage"
                            ),
                        ),
                        (
                            "cost",
                            apps.core.models.fields.Cash(
                                decimal_places=2, max_digits=20, verbose_name="paid in costs"
                            ),
                        ),
                        (
                            "backtest_gap",
                            models.FloatField(verbose_name="version's lead over its backtest"),
                        ),
                    ],
                    options={
                        "verbose_name": "post-trade report",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("expected_price__lt", 999999999999999999)),
                                name="portfolio_posttradereport_expected_price_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The expected price must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("fill_price__lt", 999999999999999999)),
                                name="portfolio_posttradereport_fill_price_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The fill price must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("slippage__lt", 999999999999999999)),
                                name="portfolio_posttradereport_slippage_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The lost to slippage must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("cost__lt", 999999999999999999)),
                                name="portfolio_posttradereport_cost_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The paid in costs must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("backtest_gap__gt", float("-inf")),
                                    ("backtest_gap__lt", float("inf")),
                                ),
                                name="portfolio_posttradereport_backtest_gap_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The version's lead over its backtest must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="RiskLimit",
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
                            "subject",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "max_gross",
                            apps.core.models.fields.Share(
                                decimal_places=8,
                                max_digits=20,
                                null=True,
                                verbose_name="gross exposure",
                            ),
                        ),
                        (
                            "max_position",
                            apps.core.models.fields.Share(
                                decimal_places=8,
                                max_digits=20,
                                null=True,
                                verbose_name="any one position",
                            ),
                        ),
                        (
                            "max_drawdown",
                            apps.core.models.fields.Share(
                                decimal_places=8, max_digits=20, null=True, verbose_name="drawdown"
                            ),
                        ),
                        ("reason", apps.core.models.fields.Markdown()),
                    ],
                    options={
                        "verbose_name": "risk limit",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("max_drawdown__gt", 0),
                                    ("max_drawdown__lte", 1),
                                    ("max_gross__gte", 0),
                                    ("max_position__gte", 0),
                                ),
                                name="risk_limits_are_in_range",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Limits are zero or more, and a drawdown limit is above 0 and at most 1.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("max_gross__lt", 999999999999)),
                                name="portfolio_risklimit_max_gross_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The gross exposure must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("max_position__lt", 999999999999)),
                                name="portfolio_risklimit_max_position_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The any one position must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("max_drawdown__lt", 999999999999)),
                                name="portfolio_risklimit_max_drawdown_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The drawdown must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="portfolio_risklimit_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Halt",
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
                            "portfolio",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="halts",
                                to="portfolio.portfolio",
                                verbose_name="book",
                            ),
                        ),
                        ("reason", apps.core.models.fields.Markdown()),
                        (
                            "cleared_reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="cleared because"
                            ),
                        ),
                        ("cleared_at", models.DateTimeField(null=True, verbose_name="cleared")),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("cleared_at", None)),
                                fields=("portfolio",),
                                name="halted_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="This book is halted already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="portfolio_halt_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            ),
                        ],
                    },
                ),
            ],
        ),
    ]
