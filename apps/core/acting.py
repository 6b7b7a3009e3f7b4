"""Tell the database who is writing. It stamps, checks and ledgers each row by this."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from django.db import connection, transaction

from apps.core.database.lookup import prepared
from apps.core.models import Principal

_actor: ContextVar[int | None] = ContextVar("actor", default=None)
_software_ids: dict[tuple[str, str], int] = {}


def software(username: str) -> Principal:
    return Principal.objects.get(username=username, kind=Principal.Kind.SOFTWARE)


@contextmanager
def acting_as(principal: Principal | str) -> Iterator[None]:
    """Write as a principal, or as the software of that name, inside the open transaction."""
    outer = _actor.get()
    with _known_as(principal) as actor:
        if actor != outer:
            _set_actor(actor)
        yield
    # After an error the rollback restores the setting.
    if actor != outer:
        _set_actor(outer)


@contextmanager
def writing(principal: Principal | str, action: str, credential: str) -> Iterator[None]:
    """One transaction, with the actor, action and credential that its events will carry."""
    nested, outer = connection.in_atomic_block, _actor.get()
    with transaction.atomic(), _known_as(principal) as actor:
        prepared(
            """SELECT set_config('mc.actor', %s, true), set_config('mc.action', %s, true),
                set_config('mc.credential', %s, true)""",
            [str(actor), action, credential],
        )
        yield
        if nested:
            flush_ledger()
            _set_actor(outer)


def software_writes(
    action: str, credential: str = "job", by: str = "runtime"
) -> AbstractContextManager[None]:
    """A transaction that software makes by itself, such as ending a lease."""
    return writing(by, action, credential)


def flush_ledger() -> None:
    """Do now what would happen at commit, for a transaction that goes on afterwards."""
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")


@contextmanager
def _known_as(principal: Principal | str) -> Iterator[int]:
    actor = _software_id(principal) if isinstance(principal, str) else principal.pk
    token = _actor.set(actor)
    try:
        yield actor
    finally:
        _actor.reset(token)


def _set_actor(actor: int | None) -> None:
    prepared("SELECT set_config('mc.actor', %s, true)", [str(actor or "")])


def _software_id(username: str) -> int:
    key = (connection.settings_dict["NAME"], username)
    if key not in _software_ids:
        _software_ids[key] = software(username).pk
    return _software_ids[key]
