"""Hosts that share a database must share keys and files, or each writes what the others lack."""

import hashlib
import secrets

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.db import connection, transaction

from company.errors import CannotStart
from company.home import KEYS, STORAGES, given_secret, variable_of
from company.models import Shared

MARKER = "marker"
NAMES = ("secret-key", *KEYS, *STORAGES)


def check() -> None:
    """The first host to start says what the company's are."""
    if not Shared.objects.exists():
        adopt(replacing=False)
    if foreign := lacking():
        raise CannotStart(
            "This host does not have the company's keys and files. Give it the same "
            f"{', '.join(foreign)} as the others. If they were changed on purpose, or lost, run `adopt`."
        )


def lacking() -> list[str]:
    """The variables of the company's keys and storage that this host does not have."""
    known = dict(Shared.objects.values_list("name", "digest"))
    return [variable_of(name) for name in NAMES if known and _digest(name) != known.get(name)]


@transaction.atomic
def adopt(*, replacing: bool) -> None:
    with connection.cursor() as cursor:
        cursor.execute("LOCK TABLE company_shared")
    if replacing or not Shared.objects.exists():
        for name in KEYS:
            settings.HOME_SECRET(name)
        for storage in (storages[alias] for alias in STORAGES.values()):
            if not storage.exists(MARKER):
                storage.save(MARKER, ContentFile(secrets.token_hex().encode()))
        Shared.objects.all().delete()
        Shared.objects.bulk_create(Shared(name, _digest(name)) for name in NAMES)


def _digest(name: str) -> str:
    if name not in STORAGES:
        return hashlib.sha256((given_secret(settings.HOME, name) or "").encode()).hexdigest()
    try:
        with storages[STORAGES[name]].open(MARKER) as marker:
            return hashlib.sha256(marker.read()).hexdigest()
    except FileNotFoundError:
        return ""
