"""What the application's database role may do, table by table."""

from django.apps import apps
from django.db import connection

from apps.core.matrix import MATRIX, OPERATIONAL

ALL = ("SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER")


def by_table() -> dict[str, tuple[str, ...]]:
    tables: dict[str, tuple[str, ...]] = {"django_migrations": ALL[:1]}
    allowed: tuple[str, ...]
    for model in apps.get_models(include_auto_created=True):
        if model._meta.proxy:
            continue
        if model._meta.label.startswith(OPERATIONAL):
            allowed = ALL[:4]
        elif rights := MATRIX.get(model._meta.label):
            # UPDATE even where nothing may change: locking a row takes it.
            allowed = ALL[:4] if any(r.operation == "DELETE" for r in rights) else ALL[:3]
        else:
            allowed = ALL[:1]
        tables[model._meta.db_table] = allowed
    return tables


def grant(role: str) -> None:
    quote = connection.ops.quote_name
    role, database = quote(role), quote(connection.settings_dict["NAME"])
    with connection.cursor() as cursor:
        cursor.execute(f"""
            REVOKE ALL ON DATABASE {database} FROM PUBLIC, {role};
            GRANT CONNECT ON DATABASE {database} TO {role};
            REVOKE ALL ON SCHEMA public FROM PUBLIC, {role};
            GRANT USAGE ON SCHEMA public TO {role};
            REVOKE ALL ON ALL TABLES IN SCHEMA public FROM PUBLIC, {role};
            REVOKE ALL ON ALL SEQUENCES IN SCHEMA public FROM PUBLIC, {role};
        """)
        for table, allowed in by_table().items():
            cursor.execute(f"GRANT {', '.join(allowed)} ON {quote(table)} TO {role}")
        # Django's identity columns need no privilege; the job queue's serial columns do.
        cursor.execute(
            "SELECT sequencename FROM pg_sequences WHERE sequencename ^@ 'procrastinate'"
        )
        for (sequence,) in cursor.fetchall():
            cursor.execute(f"GRANT USAGE ON SEQUENCE {quote(sequence)} TO {role}")
