"""Put the matrix into Django's groups, and the software principals into the record."""

from django.apps import apps
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.db import connection

from apps.core.acting import flush_ledger, software_writes
from apps.core.charters import CHARTERS, GROUPS, SOFTWARE
from apps.core.database.triggers import every_trigger
from apps.core.matrix import MATRIX, group_permissions
from apps.core.models import Membership, Principal

# The first record, which vouches for the others.
RUNTIME_ID = 1


def install_groups() -> None:
    permissions = {}
    for label, rights in MATRIX.items():
        model = apps.get_model(label)
        for right in rights:
            codename = right.codename(model._meta.model_name)
            permissions[codename], _ = Permission.objects.get_or_create(
                codename=codename,
                content_type=ContentType.objects.get_for_model(model),
                defaults={"name": f"Can {right.verb} {model._meta.verbose_name}"},
            )
    Group.objects.bulk_create([Group(name=name) for name in GROUPS], ignore_conflicts=True)
    groups = Group.objects.in_bulk(field_name="name")
    link = Group.permissions.through
    link.objects.all().delete()
    link.objects.bulk_create(
        link(group=groups[group], permission=permissions[codename])
        for group, codename in sorted(group_permissions())
    )


def install_software() -> None:
    if not Principal.objects.filter(pk=RUNTIME_ID).exists():
        _create_runtime()
    with software_writes("install", "command"):
        for username in SOFTWARE:
            _install(username)


def _install(username: str) -> None:
    name, charters = SOFTWARE[username]
    principal, _ = Principal.objects.get_or_create(
        username=username, kind=Principal.Kind.SOFTWARE, defaults={"name": name}
    )
    groups = {f"software:{name}", *(CHARTERS[charter].group for charter in charters)}
    for group in Group.objects.filter(name__in=groups).order_by("name"):
        Membership.objects.get_or_create(principal=principal, group=group)


def _create_runtime() -> None:
    """The first principal has nobody to vouch for it. It is stamped and ledgered all the same."""
    checks = [
        (m, t) for m, t in every_trigger() if m in (Principal, Membership) and t.name == "0_scope"
    ]
    for model, trigger in checks:
        trigger.disable(model)
    with connection.cursor() as cursor:
        (next_id,) = cursor.execute("SELECT nextval('mc_record_id')").fetchone()
        cursor.execute(f"""SELECT setval('mc_record_id', {RUNTIME_ID}, false);
            SET LOCAL mc.actor = {RUNTIME_ID};
            SET LOCAL mc.action = 'install'; SET LOCAL mc.credential = 'command'""")
        _install("runtime")
        cursor.execute("SELECT setval('mc_record_id', %s, false)", [next_id])
    flush_ledger()
    for model, trigger in checks:
        trigger.enable(model)
