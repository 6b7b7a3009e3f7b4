import django.contrib.postgres.indexes
import django.contrib.postgres.search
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
    ]

    operations = [
        apps.core.database.operations.CreateModels(
            models=[
                migrations.CreateModel(
                    name="Record",
                    fields=[
                        ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                        ("ref", models.TextField(db_collation="C", unique=True)),
                        ("kind", models.TextField()),
                        ("title", models.TextField()),
                        (
                            "audience",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                null=True,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        (
                            "created_by",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("created_at", models.DateTimeField()),
                    ],
                    options={
                        "permissions": [
                            ("author", "Wrote this record"),
                            ("assignee", "Is to do this task"),
                            ("participant", "May speak in this meeting"),
                            ("reader", "May read this private record"),
                            ("respondent", "Must answer this record"),
                        ],
                        "indexes": [
                            models.Index(models.F("kind"), models.F("id"), name="records_by_kind"),
                            models.Index(
                                models.F("kind"),
                                models.F("id"),
                                condition=models.Q(("audience__isnull", False)),
                                name="private_records",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="SearchText",
                    fields=[
                        (
                            "record",
                            models.OneToOneField(
                                db_constraint=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                primary_key=True,
                                related_name="words",
                                serialize=False,
                                to="core.record",
                            ),
                        ),
                        ("kind", models.TextField()),
                        ("vector", django.contrib.postgres.search.SearchVectorField()),
                        ("stressed", django.contrib.postgres.search.SearchVectorField()),
                    ],
                    options={
                        "indexes": [
                            django.contrib.postgres.indexes.GinIndex(
                                fields=["vector"], name="records_by_word"
                            ),
                            django.contrib.postgres.indexes.GinIndex(
                                fields=["stressed"], name="records_by_stressed_word"
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Artifact",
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
                        ("hash", apps.core.models.fields.Digest(verbose_name="SHA-256")),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("UPLOAD", "Upload"),
                                    ("PRICES", "Prices"),
                                    ("REPORT", "Report"),
                                ]
                            ),
                        ),
                        ("name", models.TextField()),
                        ("size", models.PositiveBigIntegerField(verbose_name="size in bytes")),
                        (
                            "sealed",
                            models.BooleanField(
                                default=False, help_text="A sealed file is served to nobody."
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("hash", "kind", "sealed"),
                                name="stored_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="Those bytes are stored already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("hash__regex", "^[0-9a-f]{64}$")),
                                name="core_artifact_hash_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The SHA-256 must be a SHA-256 in hexadecimal.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("kind__in", ["UPLOAD", "PRICES", "REPORT"])),
                                name="core_artifact_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of UPLOAD, PRICES, REPORT.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="core_artifact_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Citation",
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
                            "source",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="citations",
                                to="core.record",
                            ),
                        ),
                        ("role", models.TextField(verbose_name="as")),
                        (
                            "cited",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "cites",
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("source", "role", "cited"),
                                name="cited_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That is cited already.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("role", ""), _negated=True),
                                name="core_citation_role_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The as cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Company",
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
                        ("is_demo", models.BooleanField(default=False, verbose_name="demo")),
                        ("set_up_at", models.DateTimeField(null=True, verbose_name="set up")),
                    ],
                    options={
                        "verbose_name_plural": "company",
                        "constraints": [
                            models.UniqueConstraint(
                                models.Value(True),
                                name="one_company",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="This company has been founded already. Sign in.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="core_company_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Principal",
                    fields=[
                        ("password", models.CharField(max_length=128, verbose_name="password")),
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
                        ("username", models.TextField(unique=True)),
                        ("name", models.TextField()),
                        (
                            "kind",
                            models.TextField(
                                choices=[
                                    ("HUMAN", "Human"),
                                    ("AGENT", "Agent"),
                                    ("SOFTWARE", "Software"),
                                ]
                            ),
                        ),
                        ("is_active", models.BooleanField(default=True, verbose_name="active")),
                        (
                            "groups",
                            models.ManyToManyField(
                                related_name="members",
                                through="core.Membership",
                                through_fields=("principal", "group"),
                                to="auth.group",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("username__regex", "^[a-z0-9][a-z0-9._-]{0,39}$")
                                ),
                                name="username_is_plain",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A username is up to 40 lower-case letters, digits, dots, dashes or underscores.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(
                                    ("kind", "HUMAN"), ("password", ""), _connector="OR"
                                ),
                                name="only_people_have_passwords",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="Only a person has a password.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("username", ""), _negated=True),
                                name="core_principal_username_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The username cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("name", ""), _negated=True),
                                name="core_principal_name_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The name cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("kind__in", ["HUMAN", "AGENT", "SOFTWARE"])),
                                name="core_principal_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of HUMAN, AGENT, SOFTWARE.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Membership",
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
                            "principal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="memberships",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "group",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                to="auth.group",
                                verbose_name="role or charter",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("principal", "group"),
                                name="held_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="They hold that already.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Grant",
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
                            "user",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                to=settings.AUTH_USER_MODEL,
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
                            "content_object",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="grants",
                                to="core.record",
                            ),
                        ),
                        (
                            "permission",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                to="auth.permission",
                                verbose_name="as",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("user", "permission", "content_object"),
                                name="granted_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That is granted already.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="SignInLink",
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
                            "person",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="sign_in_links",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("token_hash", apps.core.models.fields.Digest(unique=True)),
                        ("expires_at", models.DateTimeField(verbose_name="expires")),
                        ("used_at", models.DateTimeField(null=True, verbose_name="used")),
                    ],
                    options={
                        "verbose_name": "sign-in link",
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("token_hash__regex", "^[0-9a-f]{64}$")),
                                name="core_signinlink_token_hash_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The token hash must be a SHA-256 in hexadecimal.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Credential",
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
                            "principal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="credentials",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("kind", models.TextField(choices=[("TOKEN", "Token"), ("KEY", "Key")])),
                        ("token_hash", apps.core.models.fields.Digest(null=True, unique=True)),
                        ("thumbprint", models.TextField(blank=True)),
                        ("public_key", models.JSONField(null=True)),
                        ("expires_at", models.DateTimeField(null=True, verbose_name="expires")),
                        ("revoked_at", models.DateTimeField(null=True, verbose_name="revoked")),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(
                                        ("expires_at__isnull", False),
                                        ("kind", "TOKEN"),
                                        ("thumbprint", ""),
                                        ("token_hash__isnull", False),
                                    ),
                                    models.Q(
                                        ("kind", "KEY"),
                                        ("public_key__has_key", "x"),
                                        ("thumbprint__gt", ""),
                                        ("token_hash", None),
                                        models.Q(("public_key__has_key", "d"), _negated=True),
                                    ),
                                    _connector="OR",
                                ),
                                name="credential_is_a_token_or_a_key",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="A token has a hash and an expiry. A key has its public half and nothing more.",
                            ),
                            models.UniqueConstraint(
                                condition=models.Q(("thumbprint", ""), _negated=True),
                                fields=("thumbprint",),
                                name="key_is_registered_once",
                                violation_error_code="ALREADY_EXISTS",
                                violation_error_message="That key has been registered before. Make a new one.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("kind__in", ["TOKEN", "KEY"])),
                                name="core_credential_kind_choice",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The kind must be one of TOKEN, KEY.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("token_hash__regex", "^[0-9a-f]{64}$")),
                                name="core_credential_token_hash_digest",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The token hash must be a SHA-256 in hexadecimal.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Event",
                    fields=[
                        ("seq", models.BigIntegerField(primary_key=True, serialize=False)),
                        ("created_at", models.DateTimeField()),
                        (
                            "actor",
                            models.ForeignKey(
                                db_constraint=False,
                                db_index=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("credential", models.TextField()),
                        ("action", models.TextField()),
                        (
                            "subject",
                            models.ForeignKey(
                                db_constraint=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                related_name="events",
                                to="core.record",
                            ),
                        ),
                        ("kind", models.TextField()),
                        ("payload", models.TextField()),
                        ("payload_hash", models.TextField()),
                        ("prev_hash", models.TextField()),
                        ("chain_hash", models.TextField()),
                    ],
                    options={
                        "indexes": [models.Index(fields=["kind", "seq"], name="events_by_kind")],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(
                                    models.Q(("action__contains", "\n"), _negated=True),
                                    models.Q(("credential__contains", "\n"), _negated=True),
                                ),
                                name="chained_fields_are_one_line",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="An action or credential is one line, since line ends separate the chained fields.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Refusal",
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
                            "principal",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="refusals",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        ("action", models.TextField()),
                        ("code", models.TextField()),
                        ("rule", models.TextField()),
                        ("message", models.TextField()),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("action", ""), _negated=True),
                                name="core_refusal_action_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The action cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("code", ""), _negated=True),
                                name="core_refusal_code_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The code cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("rule", ""), _negated=True),
                                name="core_refusal_rule_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The rule cannot be empty.",
                            ),
                            models.CheckConstraint(
                                condition=models.Q(("message", ""), _negated=True),
                                name="core_refusal_message_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The message cannot be empty.",
                            ),
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Restoration",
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
                            "last_event",
                            models.BigIntegerField(verbose_name="the backup's last event"),
                        ),
                        ("statement", models.TextField(verbose_name="signed statement")),
                        ("review", apps.core.models.fields.Markdown(blank=True)),
                    ],
                    options={
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("statement", ""), _negated=True),
                                name="core_restoration_statement_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The signed statement cannot be empty.",
                            )
                        ],
                    },
                ),
                migrations.CreateModel(
                    name="Notice",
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
                            "recipient",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="notices",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                        (
                            "about",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.record",
                            ),
                        ),
                        ("text", models.TextField()),
                        ("read_at", models.DateTimeField(null=True, verbose_name="acknowledged")),
                    ],
                    options={
                        "indexes": [
                            models.Index(
                                models.F("recipient"),
                                condition=models.Q(("read_at", None)),
                                name="unread_notices",
                            )
                        ],
                        "constraints": [
                            models.CheckConstraint(
                                condition=models.Q(("text", ""), _negated=True),
                                name="core_notice_text_filled",
                                violation_error_code="INVALID_VALUE",
                                violation_error_message="The text cannot be empty.",
                            )
                        ],
                    },
                ),
            ],
        ),
    ]
