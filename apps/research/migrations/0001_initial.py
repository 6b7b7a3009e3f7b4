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
        ("knowledge", "0001_initial"),
        ("missions", "0001_initial"),
        ("org", "0001_initial"),
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                        ("calendar", models.JSONField()),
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
                                    models.Q(
                                        ("open_bars__isnull", False), ("window__isnull", False)
                                    ),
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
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
                        ("name", models.TextField(verbose_name="dataset name")),
                        ("symbol", models.TextField(blank=True)),
                        (
                            "dates",
                            models.TextField(
                                blank=True,
                                choices=[
                                    ("DAY_FIRST", "Day first"),
                                    ("MONTH_FIRST", "Month first"),
                                ],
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
                        ("confirmed", models.BooleanField()),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("QUEUED", "Queued"),
                                    ("PREVIEWED", "Previewed"),
                                    ("IMPORTED", "Imported"),
                                    ("UNREADABLE", "Unreadable"),
                                    ("DISCARDED", "Discarded"),
                                ],
                                default="QUEUED",
                            ),
                        ),
                        ("preview", models.JSONField(null=True)),
                        ("warnings", models.JSONField(default=list)),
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
                                    models.Q(
                                        ("dataset", None),
                                        ("problem", ""),
                                        ("status__in", ("QUEUED", "PREVIEWED", "DISCARDED")),
                                    ),
                                    models.Q(
                                        ("confirmed", True),
                                        ("dataset__isnull", False),
                                        ("problem", ""),
                                        ("status", "IMPORTED"),
                                    ),
                                    models.Q(
                                        ("dataset", None),
                                        ("problem__gt", ""),
                                        ("status", "UNREADABLE"),
                                    ),
                                    _connector="OR",
                                ),
                                name="upload_says_how_it_ended",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="An upload ends with its problem or, once confirmed, with its dataset.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="research_priceupload_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The dataset name cannot be empty.",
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
                                condition=models.Q(
                                    (
                                        "status__in",
                                        [
                                            "QUEUED",
                                            "PREVIEWED",
                                            "IMPORTED",
                                            "UNREADABLE",
                                            "DISCARDED",
                                        ],
                                    )
                                ),
                                name="research_priceupload_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of QUEUED, PREVIEWED, IMPORTED, UNREADABLE, DISCARDED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="UploadedFile",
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
                            "upload",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="files",
                                to="research.priceupload",
                            ),
                        ),
                        ("name", models.TextField()),
                        (
                            "content",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name": "file",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="research_uploadedfile_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            )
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                        (
                            "version",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                                verbose_name="strategy version",
                            ),
                        ),
                        ("claim", models.TextField()),
                        ("rationale", apps.core.models.fields.Markdown()),
                        ("minimum_effect", models.FloatField(default=0.5)),
                        ("expected_variability", models.FloatField(null=True)),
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
                                    ("REVISED", "Revised"),
                                    ("ABANDONED_BUDGET", "Abandoned budget"),
                                ],
                                default="DRAFT",
                            ),
                        ),
                        (
                            "review",
                            models.TextField(
                                blank=True,
                                choices=[
                                    ("UNREVIEWED", "Unreviewed"),
                                    ("CHALLENGED", "Challenged"),
                                    ("REPLICATED", "Replicated"),
                                    ("REVIEWED", "Reviewed"),
                                ],
                            ),
                        ),
                        (
                            "verdict",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.verdict",
                            ),
                        ),
                        (
                            "shelved_reason",
                            apps.core.models.fields.Markdown(
                                blank=True, verbose_name="shelved because"
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "hypotheses",
                        "indexes": [
                            models.Index(
                                models.F("state"), models.F("id"), name="hypotheses_by_state"
                            )
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("minimum_effect__gt", 0)),
                                name="effect_is_worth_having",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The minimum is above zero.",
                            ),
                            models.UniqueConstraint(
                                fields=("version", "desk"),
                                name="version_is_tested_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="It has been tested on that desk.",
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
                                    ("expected_variability__gt", float("-inf")),
                                    ("expected_variability__lt", float("inf")),
                                ),
                                name="research_hypothesis_expected_variability_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The expected variability must be a finite number.",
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
                                            "REVISED",
                                            "ABANDONED_BUDGET",
                                        ],
                                    )
                                ),
                                name="research_hypothesis_state_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The state must be one of DRAFT, SCREENED, REGISTERED, DESIGNED, RUNNING, ANALYZED, CONFIRMED, REFUTED, INCONCLUSIVE, SHELVED, REVISED, ABANDONED_BUDGET.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "review__in",
                                        ["UNREVIEWED", "CHALLENGED", "REPLICATED", "REVIEWED", ""],
                                    )
                                ),
                                name="research_hypothesis_review_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The review must be one of UNREVIEWED, CHALLENGED, REPLICATED, REVIEWED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Screening",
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
                            "hypothesis",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="screening",
                                to="research.hypothesis",
                            ),
                        ),
                        (
                            "novelty",
                            models.TextField(
                                choices=[
                                    ("NOVEL", "Novel"),
                                    ("RELATED", "Related"),
                                    ("NEAR_DUPLICATE", "Near duplicate"),
                                ]
                            ),
                        ),
                        (
                            "duplicate_of",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.hypothesis",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("duplicate_of__isnull", False),
                                        ("novelty", "NEAR_DUPLICATE"),
                                    ),
                                    models.Q(
                                        models.Q(("novelty", "NEAR_DUPLICATE"), _negated=True),
                                        ("duplicate_of", None),
                                    ),
                                    _connector="OR",
                                ),
                                name="duplicate_names_its_twin",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A near-duplicate names the hypothesis that it repeats.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("novelty__in", ["NOVEL", "RELATED", "NEAR_DUPLICATE"])
                                ),
                                name="research_screening_novelty_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The novelty must be one of NOVEL, RELATED, NEAR_DUPLICATE.",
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                                    ("probability__gt", float("-inf")),
                                    ("probability__lt", float("inf")),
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                            models.PositiveIntegerField(null=True, verbose_name="design number"),
                        ),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("CONFIRMATORY", "Confirmatory"),
                                    ("EXPLORATORY", "Exploratory"),
                                    ("REPLICATION", "Replication"),
                                    ("OBJECTION_TEST", "Objection test"),
                                ],
                                db_default="CONFIRMATORY",
                            ),
                        ),
                        (
                            "original",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="variations",
                                to="research.registration",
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
                        (
                            "shape",
                            apps.core.models.fields.Digest(
                                db_index=True, verbose_name="digest of its formulas' shape"
                            ),
                        ),
                        ("analysis_plan", apps.core.models.fields.Markdown(blank=True)),
                        ("seed_root", models.PositiveBigIntegerField()),
                        ("declared_cells", models.PositiveIntegerField()),
                        ("pass_criteria", models.JSONField(default=list)),
                        ("fail_criteria", models.JSONField(default=list)),
                        (
                            "locked_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                verbose_name="locked",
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
                                condition=models.Q(
                                    models.Q(
                                        ("kind__in", ("CONFIRMATORY", "EXPLORATORY")),
                                        ("original", None),
                                    ),
                                    models.Q(
                                        models.Q(
                                            ("kind__in", ("CONFIRMATORY", "EXPLORATORY")),
                                            _negated=True,
                                        ),
                                        ("declared_cells", 0),
                                        ("original__isnull", False),
                                    ),
                                    _connector="OR",
                                ),
                                name="only_a_design_adds_cells",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A replication or an objection's test names its original, and adds no cells.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "kind__in",
                                        [
                                            "CONFIRMATORY",
                                            "EXPLORATORY",
                                            "REPLICATION",
                                            "OBJECTION_TEST",
                                        ],
                                    )
                                ),
                                name="research_registration_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of CONFIRMATORY, EXPLORATORY, REPLICATION, OBJECTION_TEST.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("spec_hash__regex", "^[0-9a-f]{64}$")),
                                name="research_registration_spec_hash_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The spec hash must be a SHA-256 in hexadecimal.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("shape__regex", "^[0-9a-f]{64}$")),
                                name="research_registration_shape_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The digest of its formulas' shape must be a SHA-256 in hexadecimal.",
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                        (
                            "number",
                            models.PositiveIntegerField(db_default=0, verbose_name="query number"),
                        ),
                        (
                            "bar",
                            models.FloatField(db_default=0, verbose_name="standard errors needed"),
                        ),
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
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("bar__gt", float("-inf")), ("bar__lt", float("inf"))
                                ),
                                name="research_sealedquery_bar_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The standard errors needed must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Targets",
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
                            "registration",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="targets",
                                to="research.registration",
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
                        ("as_of", models.DateTimeField(verbose_name="at the close of")),
                        ("weights", models.JSONField(verbose_name="shares of equity")),
                    ],
                    options={
                        "verbose_name": "targets",
                        "verbose_name_plural": "targets",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("registration", "as_of"),
                                name="released_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="Those targets exist.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="MarketObservation",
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
                            "desk",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="org.desk",
                            ),
                        ),
                        ("source", models.TextField()),
                        ("subject", models.TextField()),
                        ("as_of", models.DateTimeField(verbose_name="true as of")),
                        (
                            "observed_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                verbose_name="learned",
                            ),
                        ),
                        ("value", models.FloatField(null=True)),
                        ("statement", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "artifact",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                            ),
                        ),
                        ("reliability", models.FloatField(null=True)),
                    ],
                    options={
                        "verbose_name": "market observation",
                        "indexes": [
                            models.Index(
                                models.F("subject"),
                                models.F("as_of"),
                                models.F("observed_at"),
                                name="observations_by_subject",
                            )
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("as_of__lte", models.F("observed_at"))),
                                name="nothing_is_known_in_advance",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="An observation is of the past or the present.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("value__isnull", False),
                                    models.Q(("statement", ""), _negated=True),
                                    _connector="OR",
                                ),
                                name="observation_says_something",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Give a value or a statement.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reliability__range", (0, 1))),
                                name="reliability_is_a_share",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Reliability is 0 to 1.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("source", ""), _negated=True),
                                name="research_marketobservation_source_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The source cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("subject", ""), _negated=True),
                                name="research_marketobservation_subject_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The subject cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("value__gt", float("-inf")), ("value__lt", float("inf"))
                                ),
                                name="research_marketobservation_value_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The value must be a finite number.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("reliability__gt", float("-inf")),
                                    ("reliability__lt", float("inf")),
                                ),
                                name="research_marketobservation_reliability_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reliability must be a finite number.",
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                        ("spec", models.JSONField(db_default={})),
                        ("seed", models.PositiveBigIntegerField(db_default=0)),
                        (
                            "bars",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                                verbose_name="TRAIN and DEV bars",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Progress",
                    fields=[
                        (
                            "experiment",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                primary_key=True,
                                serialize=False,
                                to="research.experiment",
                            ),
                        ),
                        ("started_at", models.DateTimeField(null=True)),
                        ("expires_at", models.DateTimeField(null=True)),
                        ("done", models.PositiveIntegerField(default=0)),
                        ("total", models.PositiveIntegerField(default=0)),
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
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
                            "version",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                                verbose_name="strategy version",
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
                                    ("TIMEOUT", "Timeout"),
                                    ("OOM", "Oom"),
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
                            "peak_megabytes",
                            models.PositiveIntegerField(null=True, verbose_name="peak memory, MB"),
                        ),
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
                        "indexes": [
                            models.Index(
                                condition=models.Q(("status", "COMPLETED"), _negated=True),
                                fields=["status"],
                                name="failed_runs",
                            )
                        ],
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(
                                    ("status__in", ("COMPLETED", "SCIENTIFIC_FAILURE"))
                                ),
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
                                    (
                                        "status__in",
                                        [
                                            "COMPLETED",
                                            "INFRA_FAILURE",
                                            "SCIENTIFIC_FAILURE",
                                            "TIMEOUT",
                                            "OOM",
                                        ],
                                    )
                                ),
                                name="research_run_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of COMPLETED, INFRA_FAILURE, SCIENTIFIC_FAILURE, TIMEOUT, OOM.",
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
                    name="Reproduction",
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
                            "run",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="reproductions",
                                to="research.run",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("QUEUED", "Queued"),
                                    ("MATCHED", "Matched"),
                                    ("DIFFERED", "Differed"),
                                    ("FAILED", "Failed"),
                                ],
                                db_default="QUEUED",
                            ),
                        ),
                        (
                            "hash",
                            apps.core.models.fields.Digest(
                                null=True, verbose_name="SHA-256 of the new report"
                            ),
                        ),
                        ("code_version", models.TextField(blank=True)),
                        ("note", models.TextField(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                condition=models.Q(("status", "QUEUED")),
                                fields=("run",),
                                name="reproduced_one_at_a_time",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="This run is being reproduced already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["QUEUED", "MATCHED", "DIFFERED", "FAILED"])
                                ),
                                name="research_reproduction_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of QUEUED, MATCHED, DIFFERED, FAILED.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("hash__regex", "^[0-9a-f]{64}$")),
                                name="research_reproduction_hash_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The SHA-256 of the new report must be a SHA-256 in hexadecimal.",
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "run",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="results",
                                to="research.run",
                            ),
                        ),
                        (
                            "version",
                            models.ForeignKey(
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                                verbose_name="strategy version",
                            ),
                        ),
                        ("cell", models.JSONField(default=dict)),
                        (
                            "judged",
                            models.BooleanField(default=False, verbose_name="of the judged cell"),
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
                                    ("fresh_effect", "Effect beyond earlier sealed answers"),
                                    ("sharpe", "Sharpe"),
                                    ("deflated_sharpe", "Deflated Sharpe"),
                                    (
                                        "lifetime_deflated_sharpe",
                                        "Deflated Sharpe on DEV and SEALED, against all the company's trials",
                                    ),
                                    ("annual_return", "Annual return"),
                                    ("volatility", "Volatility"),
                                    ("max_drawdown", "Deepest drawdown"),
                                    ("turnover", "Annual turnover"),
                                    ("capacity", "Capacity"),
                                    ("benchmark_sharpe", "Benchmark's Sharpe"),
                                    ("benchmark_return", "Benchmark's annual return"),
                                    ("benchmark_volatility", "Benchmark's volatility"),
                                    ("benchmark_drawdown", "Benchmark's deepest drawdown"),
                                    ("degradation", "Fall in the effect"),
                                    ("correlation", "Correlation with the original"),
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
                                default="ENGINE",
                            ),
                        ),
                        (
                            "artifact",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                fields=["metric", "split", "value"], name="results_by_value"
                            ),
                            models.Index(
                                models.F("run"),
                                condition=models.Q(("judged", True)),
                                name="judged_results",
                            ),
                            models.Index(
                                models.F("version"),
                                condition=models.Q(("version__isnull", False)),
                                name="results_by_version",
                            ),
                        ],
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("run", "metric", "split", "cell"),
                                name="measured_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That run has this result already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("computed_by", "CUSTODIAN"),
                                        ("judged", True),
                                        ("split", "SEALED"),
                                    ),
                                    models.Q(
                                        models.Q(("split", "SEALED"), _negated=True),
                                        ("computed_by", "ENGINE"),
                                    ),
                                    _connector="OR",
                                ),
                                name="sealed_results_are_the_custodians",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The Custodian reports the judged cell on SEALED, and an engine the other splits.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("standard_error__gte", 0),
                                        ("standard_error__isnull", False),
                                    ),
                                    models.Q(
                                        ("standard_error", None),
                                        models.Q(
                                            ("metric__in", ("effect", "degradation")), _negated=True
                                        ),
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
                                            "fresh_effect",
                                            "sharpe",
                                            "deflated_sharpe",
                                            "lifetime_deflated_sharpe",
                                            "annual_return",
                                            "volatility",
                                            "max_drawdown",
                                            "turnover",
                                            "capacity",
                                            "benchmark_sharpe",
                                            "benchmark_return",
                                            "benchmark_volatility",
                                            "benchmark_drawdown",
                                            "degradation",
                                            "correlation",
                                        ],
                                    )
                                ),
                                name="research_result_metric_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The metric must be one of effect, fresh_effect, sharpe, deflated_sharpe, lifetime_deflated_sharpe, annual_return, volatility, max_drawdown, turnover, capacity, benchmark_sharpe, benchmark_return, benchmark_volatility, benchmark_drawdown, degradation, correlation.",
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
                            models.TextField(
                                db_collation="C", db_default="", editable=False, unique=True
                            ),
                        ),
                        (
                            "registration",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="verdicts",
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
                                    ("ALREADY_SEEN", "Explained by earlier sealed answers"),
                                    ("EXPLORATORY", "Exploratory"),
                                    ("SCIENTIFIC_FAILURE", "Scientific failure"),
                                    ("OBJECTION_UPHELD", "Demoted by an objection"),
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
                        (
                            "bar",
                            models.FloatField(null=True, verbose_name="standard errors needed"),
                        ),
                        (
                            "objection",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.objection",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(("cause", "CLEARED_BAR"), ("outcome", "CONFIRMED")),
                                    models.Q(("cause", "BELOW_MINIMUM"), ("outcome", "REFUTED")),
                                    models.Q(("cause", "FAIL_CRITERION"), ("outcome", "REFUTED")),
                                    models.Q(
                                        ("cause", "UNDERPOWERED"), ("outcome", "INCONCLUSIVE")
                                    ),
                                    models.Q(
                                        ("cause", "MISSED_CRITERION"), ("outcome", "INCONCLUSIVE")
                                    ),
                                    models.Q(
                                        ("cause", "ALREADY_SEEN"), ("outcome", "INCONCLUSIVE")
                                    ),
                                    models.Q(("cause", "EXPLORATORY"), ("outcome", "INCONCLUSIVE")),
                                    models.Q(
                                        ("cause", "SCIENTIFIC_FAILURE"), ("outcome", "INCONCLUSIVE")
                                    ),
                                    models.Q(
                                        ("cause", "OBJECTION_UPHELD"), ("outcome", "INCONCLUSIVE")
                                    ),
                                    _connector="OR",
                                ),
                                name="cause_suits_outcome",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="That cause does not lead to that outcome.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("cause", "OBJECTION_UPHELD"), ("objection__isnull", False)
                                    ),
                                    models.Q(
                                        models.Q(("cause", "OBJECTION_UPHELD"), _negated=True),
                                        ("objection", None),
                                    ),
                                    _connector="OR",
                                ),
                                name="demotion_names_its_objection",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A demotion names its objection, and no other verdict names one.",
                            ),
                            models.UniqueConstraint(
                                condition=models.Q(("objection", None)),
                                fields=("registration",),
                                name="judged_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="It has its verdict.",
                            ),
                            models.UniqueConstraint(
                                condition=models.Q(("objection__isnull", False)),
                                fields=("registration",),
                                name="demoted_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="It has been demoted already.",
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
                                            "ALREADY_SEEN",
                                            "EXPLORATORY",
                                            "SCIENTIFIC_FAILURE",
                                            "OBJECTION_UPHELD",
                                        ],
                                    )
                                ),
                                name="research_verdict_cause_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The cause must be one of CLEARED_BAR, BELOW_MINIMUM, FAIL_CRITERION, UNDERPOWERED, MISSED_CRITERION, ALREADY_SEEN, EXPLORATORY, SCIENTIFIC_FAILURE, OBJECTION_UPHELD.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("reason", ""), _negated=True),
                                name="research_verdict_reason_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The reason cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("bar__gt", float("-inf")), ("bar__lt", float("inf"))
                                ),
                                name="research_verdict_bar_finite",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The standard errors needed must be a finite number.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Finding",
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
                            "hypothesis",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="findings",
                                to="research.hypothesis",
                            ),
                        ),
                        (
                            "registration",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="findings",
                                to="research.registration",
                            ),
                        ),
                        (
                            "verdict",
                            models.ForeignKey(
                                db_default=0,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.verdict",
                                verbose_name="verdict when written",
                            ),
                        ),
                        ("statement", models.TextField()),
                        ("interpretation", apps.core.models.fields.Markdown()),
                        (
                            "unsourced",
                            models.JSONField(default=list, verbose_name="unsourced numbers"),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("DRAFT", "Draft"),
                                    ("IN_REVIEW", "In review"),
                                    ("REVIEWED", "Reviewed"),
                                ],
                                default="DRAFT",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("statement", ""), _negated=True),
                                name="research_finding_statement_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The statement cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("interpretation", ""), _negated=True),
                                name="research_finding_interpretation_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The interpretation cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("status__in", ["DRAFT", "IN_REVIEW", "REVIEWED"])
                                ),
                                name="research_finding_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of DRAFT, IN_REVIEW, REVIEWED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Evidence",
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
                            "finding",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="evidence",
                                to="research.finding",
                            ),
                        ),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("OBSERVED_FACT", "Observed fact"),
                                    ("SOURCED_CLAIM", "Sourced claim"),
                                    ("INFERRED_CLAIM", "Inferred claim"),
                                    ("HYPOTHESIS", "Hypothesis"),
                                    ("SPECULATION", "Speculation"),
                                ]
                            ),
                        ),
                        (
                            "polarity",
                            models.TextField(
                                choices=[("SUPPORTS", "Supports"), ("CONTRADICTS", "Contradicts")]
                            ),
                        ),
                        ("statement", models.TextField()),
                        (
                            "result",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.result",
                            ),
                        ),
                        (
                            "artifact",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.artifact",
                            ),
                        ),
                        (
                            "item",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="knowledge.item",
                            ),
                        ),
                        ("passage", models.TextField(blank=True)),
                        (
                            "observation",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.marketobservation",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "evidence",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("kind", "HYPOTHESIS"), _negated=True),
                                name="hypothesis_is_never_evidence",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A hypothesis is evidence for nothing. Propose it and test it.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("kind", "SOURCED_CLAIM"),
                                        models.Q(
                                            models.Q(
                                                ("item__isnull", False),
                                                ("observation", None),
                                                ("passage__regex", "(\\S\\s*){12}"),
                                            ),
                                            models.Q(
                                                ("item", None),
                                                ("observation__isnull", False),
                                                ("passage", ""),
                                            ),
                                            _connector="OR",
                                        ),
                                    ),
                                    models.Q(
                                        models.Q(("kind", "SOURCED_CLAIM"), _negated=True),
                                        ("item", None),
                                        ("observation", None),
                                        ("passage", ""),
                                    ),
                                    _connector="OR",
                                ),
                                name="sourced_claim_quotes_its_source",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A sourced claim, and nothing else, quotes at least 12 characters of an archive item, or else names a market observation.",
                            ),
                            models.UniqueConstraint(
                                fields=("finding", "result"),
                                name="observed_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That result is among its evidence already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "kind__in",
                                        [
                                            "OBSERVED_FACT",
                                            "SOURCED_CLAIM",
                                            "INFERRED_CLAIM",
                                            "HYPOTHESIS",
                                            "SPECULATION",
                                        ],
                                    )
                                ),
                                name="research_evidence_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of OBSERVED_FACT, SOURCED_CLAIM, INFERRED_CLAIM, HYPOTHESIS, SPECULATION.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("polarity__in", ["SUPPORTS", "CONTRADICTS"])),
                                name="research_evidence_polarity_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The polarity must be one of SUPPORTS, CONTRADICTS.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("statement", ""), _negated=True),
                                name="research_evidence_statement_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The statement cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Objection",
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
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "registration",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="objections",
                                to="research.registration",
                                verbose_name="design in doubt",
                            ),
                        ),
                        (
                            "type",
                            models.TextField(
                                choices=[
                                    ("LEAKAGE", "Leakage"),
                                    ("CONTAMINATION", "Contamination"),
                                    ("WEAK_BASELINE", "Weak baseline"),
                                    ("CONFOUND", "Confound"),
                                    ("MULTIPLE_TESTING", "Multiple testing"),
                                    ("SEED_INSTABILITY", "Seed instability"),
                                    ("METRIC_INVALID", "Metric invalid"),
                                    ("UNDERPOWERED", "Underpowered"),
                                    ("IMPLEMENTATION_BUG", "Implementation bug"),
                                    ("ALTERNATIVE_EXPLANATION", "Alternative explanation"),
                                    ("GENERALISATION_OVERREACH", "Generalisation overreach"),
                                    ("SURVIVORSHIP", "Survivorship"),
                                    ("LOOKAHEAD", "Lookahead"),
                                    ("DATA_REVISION", "Data revision"),
                                    ("COST_UNDERSTATED", "Cost understated"),
                                    ("LIQUIDITY_UNREALISTIC", "Liquidity unrealistic"),
                                    ("REGIME_SPECIFIC", "Regime specific"),
                                    ("CAPACITY_IGNORED", "Capacity ignored"),
                                    ("CROWDING", "Crowding"),
                                ]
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
                        ("statement", apps.core.models.fields.Markdown()),
                        ("upheld_if", models.TextField(blank=True)),
                        (
                            "test",
                            models.OneToOneField(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="objection",
                                to="research.registration",
                            ),
                        ),
                        (
                            "status",
                            models.TextField(
                                choices=[
                                    ("OPEN", "Open"),
                                    ("RESOLVED_UPHELD", "Resolved upheld"),
                                    ("RESOLVED_REJECTED", "Resolved rejected"),
                                    ("EXPIRED", "Expired"),
                                ],
                                default="OPEN",
                            ),
                        ),
                        ("resolution", models.TextField(blank=True)),
                        (
                            "resolution_run",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.run",
                            ),
                        ),
                        (
                            "expires_at",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now(),
                                verbose_name="expires if unresolved",
                            ),
                        ),
                        (
                            "meeting",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="objections",
                                to="org.meeting",
                                verbose_name="raised in",
                            ),
                        ),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                models.F("expires_at"),
                                condition=models.Q(("status", "OPEN")),
                                name="open_objections",
                            )
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        (
                                            "type__in",
                                            (
                                                "SURVIVORSHIP",
                                                "LOOKAHEAD",
                                                "DATA_REVISION",
                                                "COST_UNDERSTATED",
                                                "LIQUIDITY_UNREALISTIC",
                                                "REGIME_SPECIFIC",
                                                "CAPACITY_IGNORED",
                                                "CROWDING",
                                            ),
                                        ),
                                        ("upheld_if", ""),
                                    ),
                                    models.Q(
                                        models.Q(
                                            (
                                                "type__in",
                                                (
                                                    "SURVIVORSHIP",
                                                    "LOOKAHEAD",
                                                    "DATA_REVISION",
                                                    "COST_UNDERSTATED",
                                                    "LIQUIDITY_UNREALISTIC",
                                                    "REGIME_SPECIFIC",
                                                    "CAPACITY_IGNORED",
                                                    "CROWDING",
                                                ),
                                            ),
                                            _negated=True,
                                        ),
                                        ("test__isnull", False),
                                        ("upheld_if__gt", ""),
                                    ),
                                    _connector="OR",
                                ),
                                name="objection_can_be_settled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The runtime tests a market defect. Any other objection brings its own test, and says what would uphold it.",
                            ),
                            models.UniqueConstraint(
                                condition=models.Q(("resolution", ""), ("status", "OPEN")),
                                fields=("registration", "type", "created_by"),
                                name="one_doubt_at_a_time",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="You have an objection of this type open against this design.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "type__in",
                                        [
                                            "LEAKAGE",
                                            "CONTAMINATION",
                                            "WEAK_BASELINE",
                                            "CONFOUND",
                                            "MULTIPLE_TESTING",
                                            "SEED_INSTABILITY",
                                            "METRIC_INVALID",
                                            "UNDERPOWERED",
                                            "IMPLEMENTATION_BUG",
                                            "ALTERNATIVE_EXPLANATION",
                                            "GENERALISATION_OVERREACH",
                                            "SURVIVORSHIP",
                                            "LOOKAHEAD",
                                            "DATA_REVISION",
                                            "COST_UNDERSTATED",
                                            "LIQUIDITY_UNREALISTIC",
                                            "REGIME_SPECIFIC",
                                            "CAPACITY_IGNORED",
                                            "CROWDING",
                                        ],
                                    )
                                ),
                                name="research_objection_type_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The type must be one of LEAKAGE, CONTAMINATION, WEAK_BASELINE, CONFOUND, MULTIPLE_TESTING, SEED_INSTABILITY, METRIC_INVALID, UNDERPOWERED, IMPLEMENTATION_BUG, ALTERNATIVE_EXPLANATION, GENERALISATION_OVERREACH, SURVIVORSHIP, LOOKAHEAD, DATA_REVISION, COST_UNDERSTATED, LIQUIDITY_UNREALISTIC, REGIME_SPECIFIC, CAPACITY_IGNORED, CROWDING.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("severity__in", ["MINOR", "MAJOR", "CRITICAL"])
                                ),
                                name="research_objection_severity_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The severity must be one of MINOR, MAJOR, CRITICAL.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("statement", ""), _negated=True),
                                name="research_objection_statement_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The statement cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "status__in",
                                        ["OPEN", "RESOLVED_UPHELD", "RESOLVED_REJECTED", "EXPIRED"],
                                    )
                                ),
                                name="research_objection_status_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The status must be one of OPEN, RESOLVED_UPHELD, RESOLVED_REJECTED, EXPIRED.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Replication",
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
                            "registration",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="replications",
                                to="research.registration",
                                verbose_name="original design",
                            ),
                        ),
                        ("varied", models.TextField()),
                        ("reason", apps.core.models.fields.Markdown(blank=True)),
                        (
                            "test",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="replication",
                                to="research.registration",
                            ),
                        ),
                        (
                            "outcome",
                            models.TextField(
                                blank=True,
                                choices=[
                                    ("REPLICATED", "Replicated"),
                                    ("PARTIALLY", "Partially"),
                                    ("FAILED", "Failed"),
                                    ("INCONCLUSIVE", "Inconclusive"),
                                ],
                            ),
                        ),
                        (
                            "run",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="research.run",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("varied", ""), _negated=True),
                                name="research_replication_varied_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The varied cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    (
                                        "outcome__in",
                                        ["REPLICATED", "PARTIALLY", "FAILED", "INCONCLUSIVE", ""],
                                    )
                                ),
                                name="research_replication_outcome_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The outcome must be one of REPLICATED, PARTIALLY, FAILED, INCONCLUSIVE.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Critique",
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
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "assessment",
                            models.TextField(
                                choices=[
                                    ("SOUND", "Sound"),
                                    ("NEEDS_WORK", "Needs work"),
                                    ("UNSOUND", "Unsound"),
                                ]
                            ),
                        ),
                        ("text", apps.core.models.fields.Markdown()),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("assessment__in", ["SOUND", "NEEDS_WORK", "UNSOUND"])
                                ),
                                name="research_critique_assessment_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The assessment must be one of SOUND, NEEDS_WORK, UNSOUND.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("text", ""), _negated=True),
                                name="research_critique_text_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The text cannot be empty.",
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
            ],
        ),
    ]
