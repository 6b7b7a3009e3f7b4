import django.db.models.deletion
import django.db.models.expressions
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import apps.core.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_initial"),
        ("missions", "0001_initial"),
        ("org", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Window",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                ("dev_start", models.DateTimeField(verbose_name="DEV starts")),
                ("sealed_start", models.DateTimeField(verbose_name="SEALED starts")),
                ("sealed_end", models.DateTimeField(verbose_name="SEALED ends")),
            ],
            options={
                "verbose_name": "sealed window",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("dev_start__lt", models.F("sealed_start")),
                            ("sealed_start__lt", models.F("sealed_end")),
                        ),
                        name="splits_are_in_order",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="DEV comes before SEALED.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Dataset",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "desk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to="org.desk",
                    ),
                ),
                ("name", models.TextField()),
                ("version", models.PositiveIntegerField(db_default=0)),
                ("rows", models.PositiveIntegerField(verbose_name="bars")),
                ("first", models.DateTimeField(verbose_name="first bar")),
                ("last", models.DateTimeField(verbose_name="last bar")),
                (
                    "window",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to="research.window",
                    ),
                ),
                ("fingerprint", apps.core.models.fields.Digest(db_default="")),
                (
                    "all_bars",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.artifact",
                    ),
                ),
                (
                    "open_bars",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.artifact",
                        verbose_name="TRAIN and DEV bars",
                    ),
                ),
                ("coverage", models.JSONField()),
                ("warnings", models.JSONField(default=list)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("desk", "name", "version"),
                        name="versioned_once",
                        violation_error_code="ALREADY_EXISTS",
                        violation_error_message="That version exists.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("open_bars", None), ("window", None)),
                            models.Q(("open_bars__isnull", False), ("window__isnull", False)),
                            _connector="OR",
                        ),
                        name="open_bars_follow_a_window",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="Bars are opened only once a window says which stay sealed.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("name", ""), _negated=True),
                        name="research_dataset_name_filled",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The name cannot be empty.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("fingerprint__regex", "^[0-9a-f]{64}$")),
                        name="research_dataset_fingerprint_digest",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The fingerprint must be a SHA-256 in hexadecimal.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="PriceUpload",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "desk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="org.desk"
                    ),
                ),
                ("name", models.TextField(verbose_name="dataset name")),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.artifact",
                    ),
                ),
                ("file_name", models.TextField()),
                ("symbol", models.TextField(blank=True)),
                (
                    "dates",
                    models.TextField(
                        blank=True,
                        choices=[("DAY_FIRST", "Day first"), ("MONTH_FIRST", "Month first")],
                    ),
                ),
                (
                    "decimal",
                    models.TextField(
                        blank=True,
                        choices=[("POINT", "Point"), ("COMMA", "Comma")],
                        verbose_name="decimal mark",
                    ),
                ),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("QUEUED", "Queued"),
                            ("IMPORTED", "Imported"),
                            ("UNREADABLE", "Unreadable"),
                        ],
                        default="QUEUED",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="research.dataset",
                    ),
                ),
                ("problem", models.TextField(blank=True)),
            ],
            options={
                "verbose_name": "price upload",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("dataset", None), ("problem", ""), ("status", "QUEUED")),
                            models.Q(
                                ("dataset__isnull", False), ("problem", ""), ("status", "IMPORTED")
                            ),
                            models.Q(
                                ("dataset", None), ("problem__gt", ""), ("status", "UNREADABLE")
                            ),
                            _connector="OR",
                        ),
                        name="upload_says_how_it_ended",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="An upload ends with its dataset or its problem.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("name", ""), _negated=True),
                        name="research_priceupload_name_filled",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The dataset name cannot be empty.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("file_name", ""), _negated=True),
                        name="research_priceupload_file_name_filled",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The file name cannot be empty.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("dates__in", ["DAY_FIRST", "MONTH_FIRST", ""])),
                        name="research_priceupload_dates_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The dates must be one of DAY_FIRST, MONTH_FIRST.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("decimal__in", ["POINT", "COMMA", ""])),
                        name="research_priceupload_decimal_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The decimal mark must be one of POINT, COMMA.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("status__in", ["QUEUED", "IMPORTED", "UNREADABLE"])),
                        name="research_priceupload_status_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The status must be one of QUEUED, IMPORTED, UNREADABLE.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Hypothesis",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "desk",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hypotheses",
                        to="org.desk",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hypotheses",
                        to="missions.project",
                    ),
                ),
                ("claim", models.TextField()),
                ("rationale", apps.core.models.fields.Markdown()),
                ("minimum_effect", models.FloatField(default=0.5)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="children",
                        to="research.hypothesis",
                    ),
                ),
                (
                    "derivation",
                    models.TextField(
                        choices=[
                            ("ROOT", "Root"),
                            ("SPECIALISATION", "Specialisation"),
                            ("GENERALISATION", "Generalisation"),
                            ("REFUTATION_RESPONSE", "Refutation response"),
                            ("MERGE", "Merge"),
                            ("ABLATION", "Ablation"),
                            ("FOLLOW_UP_FROM_FAILURE", "Follow up from failure"),
                        ],
                        default="ROOT",
                    ),
                ),
                (
                    "family",
                    models.ForeignKey(
                        db_default=0,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="research.hypothesis",
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("DRAFT", "Draft"),
                            ("SCREENED", "Screened"),
                            ("REGISTERED", "Registered"),
                            ("DESIGNED", "Designed"),
                            ("RUNNING", "Running"),
                            ("ANALYZED", "Analyzed"),
                            ("CONFIRMED", "Confirmed"),
                            ("REFUTED", "Refuted"),
                            ("INCONCLUSIVE", "Inconclusive"),
                            ("SHELVED", "Shelved"),
                        ],
                        default="DRAFT",
                    ),
                ),
                (
                    "shelved_reason",
                    apps.core.models.fields.Markdown(blank=True, verbose_name="shelved because"),
                ),
            ],
            options={
                "verbose_name_plural": "hypotheses",
                "indexes": [
                    models.Index(models.F("state"), models.F("id"), name="hypotheses_by_state")
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("minimum_effect__gt", 0)),
                        name="effect_is_worth_having",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The minimum is above zero.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("derivation", "ROOT"), ("parent", None)),
                            models.Q(
                                ("parent__isnull", False),
                                models.Q(("derivation", "ROOT"), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="derivation_names_a_parent",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="A derived hypothesis names its parent and how it was derived. A root has neither.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("shelved_reason", ""), ("state", "SHELVED"), _negated=True
                        ),
                        name="shelving_has_a_reason",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="Say why it is shelved.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("claim", ""), _negated=True),
                        name="research_hypothesis_claim_filled",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The claim cannot be empty.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("rationale", ""), _negated=True),
                        name="research_hypothesis_rationale_filled",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The rationale cannot be empty.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("minimum_effect__gt", float("-inf")),
                            ("minimum_effect__lt", float("inf")),
                        ),
                        name="research_hypothesis_minimum_effect_finite",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The minimum effect must be a finite number.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "derivation__in",
                                [
                                    "ROOT",
                                    "SPECIALISATION",
                                    "GENERALISATION",
                                    "REFUTATION_RESPONSE",
                                    "MERGE",
                                    "ABLATION",
                                    "FOLLOW_UP_FROM_FAILURE",
                                ],
                            )
                        ),
                        name="research_hypothesis_derivation_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The derivation must be one of ROOT, SPECIALISATION, GENERALISATION, REFUTATION_RESPONSE, MERGE, ABLATION, FOLLOW_UP_FROM_FAILURE.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "state__in",
                                [
                                    "DRAFT",
                                    "SCREENED",
                                    "REGISTERED",
                                    "DESIGNED",
                                    "RUNNING",
                                    "ANALYZED",
                                    "CONFIRMED",
                                    "REFUTED",
                                    "INCONCLUSIVE",
                                    "SHELVED",
                                ],
                            )
                        ),
                        name="research_hypothesis_state_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The state must be one of DRAFT, SCREENED, REGISTERED, DESIGNED, RUNNING, ANALYZED, CONFIRMED, REFUTED, INCONCLUSIVE, SHELVED.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Forecast",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "hypothesis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="forecasts",
                        to="research.hypothesis",
                    ),
                ),
                ("probability", models.FloatField(verbose_name="chance of confirmation")),
                ("reason", apps.core.models.fields.Markdown(blank=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("probability__range", (0, 1))),
                        name="forecast_is_a_probability",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="A probability lies between 0 and 1.",
                    ),
                    models.UniqueConstraint(
                        fields=("hypothesis", "created_by"),
                        name="one_forecast_each",
                        violation_error_code="ALREADY_EXISTS",
                        violation_error_message="You have forecast this already.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("probability__gt", float("-inf")), ("probability__lt", float("inf"))
                        ),
                        name="research_forecast_probability_finite",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The chance of confirmation must be a finite number.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Registration",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "hypothesis",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="registrations",
                        to="research.hypothesis",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "attempt",
                    models.PositiveIntegerField(db_default=0, verbose_name="design number"),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[("CONFIRMATORY", "Confirmatory"), ("EXPLORATORY", "Exploratory")],
                        db_default="CONFIRMATORY",
                    ),
                ),
                (
                    "dataset",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="registrations",
                        to="research.dataset",
                    ),
                ),
                ("spec", models.JSONField()),
                ("spec_hash", apps.core.models.fields.Digest(db_default="")),
                ("analysis_plan", apps.core.models.fields.Markdown(blank=True)),
                ("seed_root", models.PositiveBigIntegerField()),
                ("declared_cells", models.PositiveIntegerField()),
                ("pass_criteria", models.JSONField(default=list)),
                ("fail_criteria", models.JSONField(default=list)),
                (
                    "locked_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), verbose_name="locked"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("hypothesis", "attempt"),
                        name="numbered_once",
                        violation_error_code="ALREADY_EXISTS",
                        violation_error_message="That design exists.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("kind__in", ["CONFIRMATORY", "EXPLORATORY"])),
                        name="research_registration_kind_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The kind must be one of CONFIRMATORY, EXPLORATORY.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("spec_hash__regex", "^[0-9a-f]{64}$")),
                        name="research_registration_spec_hash_digest",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The spec hash must be a SHA-256 in hexadecimal.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Experiment",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "registration",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="experiments",
                        to="research.registration",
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
            ],
        ),
        migrations.CreateModel(
            name="Run",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="research.experiment",
                    ),
                ),
                (
                    "registration",
                    models.ForeignKey(
                        db_default=0,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="research.registration",
                    ),
                ),
                (
                    "computed_by",
                    models.TextField(
                        choices=[("ENGINE", "Engine"), ("CUSTODIAN", "Custodian")],
                        db_default="ENGINE",
                    ),
                ),
                (
                    "status",
                    models.TextField(
                        choices=[
                            ("COMPLETED", "Completed"),
                            ("INFRA_FAILURE", "Infra failure"),
                            ("SCIENTIFIC_FAILURE", "Scientific failure"),
                        ]
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("judged_cell", models.JSONField(default=dict)),
                ("code_version", models.TextField()),
                ("data_fingerprint", apps.core.models.fields.Digest()),
                ("seed", models.PositiveBigIntegerField()),
                ("started_at", models.DateTimeField(verbose_name="started")),
                ("seconds", models.FloatField()),
                (
                    "artifact",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="core.artifact",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status__in", ("COMPLETED", "SCIENTIFIC_FAILURE"))),
                        fields=("registration", "computed_by"),
                        name="answered_once",
                        violation_error_code="ALREADY_EXISTS",
                        violation_error_message="This registration has its run. Only an infrastructure failure is retried.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("artifact__isnull", False), ("status", "COMPLETED")),
                            models.Q(
                                models.Q(("status", "COMPLETED"), _negated=True),
                                models.Q(("note", ""), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="run_shows_its_work",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="A completed run has its report, and a failed one says why.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("computed_by__in", ["ENGINE", "CUSTODIAN"])),
                        name="research_run_computed_by_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The computed by must be one of ENGINE, CUSTODIAN.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("status__in", ["COMPLETED", "INFRA_FAILURE", "SCIENTIFIC_FAILURE"])
                        ),
                        name="research_run_status_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The status must be one of COMPLETED, INFRA_FAILURE, SCIENTIFIC_FAILURE.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("code_version", ""), _negated=True),
                        name="research_run_code_version_filled",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The code version cannot be empty.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("data_fingerprint__regex", "^[0-9a-f]{64}$")),
                        name="research_run_data_fingerprint_digest",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The data fingerprint must be a SHA-256 in hexadecimal.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("seconds__gt", float("-inf")), ("seconds__lt", float("inf"))
                        ),
                        name="research_run_seconds_finite",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The seconds must be a finite number.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Result",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="research.run",
                    ),
                ),
                (
                    "split",
                    models.TextField(
                        choices=[("TRAIN", "TRAIN"), ("DEV", "DEV"), ("SEALED", "SEALED")]
                    ),
                ),
                (
                    "metric",
                    models.TextField(
                        choices=[
                            ("effect", "Effect"),
                            ("sharpe", "Sharpe"),
                            ("annual_return", "Annual return"),
                            ("volatility", "Volatility"),
                            ("max_drawdown", "Deepest drawdown"),
                            ("turnover", "Annual turnover"),
                            ("benchmark_sharpe", "Benchmark's Sharpe"),
                        ]
                    ),
                ),
                ("value", models.FloatField()),
                ("standard_error", models.FloatField(null=True)),
                (
                    "low",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            models.F("value"),
                            "-",
                            django.db.models.expressions.CombinedExpression(
                                models.Value(1.645), "*", models.F("standard_error")
                            ),
                        ),
                        output_field=models.FloatField(),
                        verbose_name="90% interval from",
                    ),
                ),
                (
                    "high",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.expressions.CombinedExpression(
                            models.F("value"),
                            "+",
                            django.db.models.expressions.CombinedExpression(
                                models.Value(1.645), "*", models.F("standard_error")
                            ),
                        ),
                        output_field=models.FloatField(),
                        verbose_name="to",
                    ),
                ),
                (
                    "computed_by",
                    models.TextField(
                        choices=[("ENGINE", "Engine"), ("CUSTODIAN", "Custodian")],
                        db_default="ENGINE",
                    ),
                ),
                (
                    "artifact",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.artifact",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("run", "split", "metric"),
                        name="measured_once",
                        violation_error_code="ALREADY_EXISTS",
                        violation_error_message="That run has this result already.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("computed_by", "CUSTODIAN"), ("split", "SEALED")),
                            models.Q(
                                models.Q(("split", "SEALED"), _negated=True),
                                ("computed_by", "ENGINE"),
                            ),
                            _connector="OR",
                        ),
                        name="sealed_results_are_the_custodians",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The Custodian reports SEALED, and an engine the other splits.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("standard_error__gte", 0), ("standard_error__isnull", False)),
                            models.Q(
                                ("standard_error", None),
                                models.Q(("metric", "effect"), _negated=True),
                            ),
                            _connector="OR",
                        ),
                        name="effect_has_an_error",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="An effect has a standard error, and no standard error is negative.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("split__in", ["TRAIN", "DEV", "SEALED"])),
                        name="research_result_split_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The split must be one of TRAIN, DEV, SEALED.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "metric__in",
                                [
                                    "effect",
                                    "sharpe",
                                    "annual_return",
                                    "volatility",
                                    "max_drawdown",
                                    "turnover",
                                    "benchmark_sharpe",
                                ],
                            )
                        ),
                        name="research_result_metric_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The metric must be one of effect, sharpe, annual_return, volatility, max_drawdown, turnover, benchmark_sharpe.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("value__gt", float("-inf")), ("value__lt", float("inf"))
                        ),
                        name="research_result_value_finite",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The value must be a finite number.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("standard_error__gt", float("-inf")),
                            ("standard_error__lt", float("inf")),
                        ),
                        name="research_result_standard_error_finite",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The standard error must be a finite number.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("computed_by__in", ["ENGINE", "CUSTODIAN"])),
                        name="research_result_computed_by_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The computed by must be one of ENGINE, CUSTODIAN.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SealedQuery",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "registration",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sealed_query",
                        to="research.registration",
                    ),
                ),
                (
                    "window",
                    models.ForeignKey(
                        db_default=0,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="queries",
                        to="research.window",
                    ),
                ),
                ("number", models.PositiveIntegerField(db_default=0, verbose_name="query number")),
            ],
            options={
                "verbose_name": "sealed query",
                "verbose_name_plural": "sealed queries",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("window", "number"),
                        name="counted_once",
                        violation_error_code="ALREADY_EXISTS",
                        violation_error_message="That query is counted already.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Verdict",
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
                    models.TextField(db_collation="C", db_default="", editable=False, unique=True),
                ),
                (
                    "registration",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verdict",
                        to="research.registration",
                    ),
                ),
                (
                    "outcome",
                    models.TextField(
                        choices=[
                            ("CONFIRMED", "Confirmed"),
                            ("REFUTED", "Refuted"),
                            ("INCONCLUSIVE", "Inconclusive"),
                        ]
                    ),
                ),
                (
                    "cause",
                    models.TextField(
                        choices=[
                            ("CLEARED_BAR", "Cleared the sealed bar"),
                            ("BELOW_MINIMUM", "Below its minimum effect"),
                            ("FAIL_CRITERION", "Met a fail criterion"),
                            ("UNDERPOWERED", "Underpowered"),
                            ("MISSED_CRITERION", "Missed a pass criterion"),
                            ("EXPLORATORY", "Exploratory"),
                            ("SCIENTIFIC_FAILURE", "Scientific failure"),
                        ]
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "effect",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="research.result",
                    ),
                ),
                ("bar", models.FloatField(null=True, verbose_name="standard errors needed")),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("cause", "CLEARED_BAR"), ("outcome", "CONFIRMED")),
                            models.Q(("cause", "BELOW_MINIMUM"), ("outcome", "REFUTED")),
                            models.Q(("cause", "FAIL_CRITERION"), ("outcome", "REFUTED")),
                            models.Q(("cause", "UNDERPOWERED"), ("outcome", "INCONCLUSIVE")),
                            models.Q(("cause", "MISSED_CRITERION"), ("outcome", "INCONCLUSIVE")),
                            models.Q(("cause", "EXPLORATORY"), ("outcome", "INCONCLUSIVE")),
                            models.Q(("cause", "SCIENTIFIC_FAILURE"), ("outcome", "INCONCLUSIVE")),
                            _connector="OR",
                        ),
                        name="cause_suits_outcome",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="That cause does not lead to that outcome.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("outcome__in", ["CONFIRMED", "REFUTED", "INCONCLUSIVE"])
                        ),
                        name="research_verdict_outcome_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The outcome must be one of CONFIRMED, REFUTED, INCONCLUSIVE.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "cause__in",
                                [
                                    "CLEARED_BAR",
                                    "BELOW_MINIMUM",
                                    "FAIL_CRITERION",
                                    "UNDERPOWERED",
                                    "MISSED_CRITERION",
                                    "EXPLORATORY",
                                    "SCIENTIFIC_FAILURE",
                                ],
                            )
                        ),
                        name="research_verdict_cause_choice",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The cause must be one of CLEARED_BAR, BELOW_MINIMUM, FAIL_CRITERION, UNDERPOWERED, MISSED_CRITERION, EXPLORATORY, SCIENTIFIC_FAILURE.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("reason", ""), _negated=True),
                        name="research_verdict_reason_filled",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The reason cannot be empty.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("bar__gt", float("-inf")), ("bar__lt", float("inf"))),
                        name="research_verdict_bar_finite",
                        violation_error_code="INVALID_VALUE",
                        violation_error_message="The standard errors needed must be a finite number.",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="DeskWithData",
            fields=[],
            options={
                "proxy": True,
            },
            bases=("org.desk",),
        ),
        migrations.AddField(
            model_name="hypothesis",
            name="verdict",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="research.verdict",
            ),
        ),
    ]
