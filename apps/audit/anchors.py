"""Sign the ledger's head, and keep what was signed outside the database."""

from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.db.models import Case, F, Func, Q, QuerySet, TextField, When
from joserfc import jwk

from apps.audit.proof import export, statements
from apps.core import chain, keys
from apps.core.models import Event

SUFFIX = ".anchor"


def signing_key() -> jwk.OKPKey:
    return keys.from_secret(settings.HOME_SECRET("anchor-key"))


def head() -> tuple[int, str]:
    return Event.objects.values_list("seq", "chain_hash").latest("seq")


def names() -> list[str]:
    with suppress(FileNotFoundError):
        return sorted(name for name in storages["anchors"].listdir("")[1] if name.endswith(SUFFIX))
    return []


def text_of(name: str) -> str:
    with storages["anchors"].open(name) as file:
        return file.read().decode(errors="replace").strip()


def make() -> statements.Statement:
    """Each head is signed once. No anchor is ever replaced, so a rewrite cannot be signed away."""
    seq, chain_hash = head()
    name = f"{seq:012}-{chain_hash[:16]}{SUFFIX}"
    if not storages["anchors"].exists(name):
        signed = statements.sign(signing_key(), statements.ANCHOR, seq, chain_hash)
        storages["anchors"].save(name, ContentFile(f"{signed.text}\n".encode()))
    return statements.read(text_of(name), statements.ANCHOR)


def links(events: QuerySet[Event], withheld: Q | None = None) -> Iterator[chain.Link]:
    special = {
        "created_at": Func("created_at", function="mc_time", output_field=TextField()),
        "payload": Case(When(withheld, then=None), default=F("payload")) if withheld else "payload",
    }
    rows = events.order_by("seq").values_list(
        *(special.get(name, name) for name in chain.Link._fields)
    )
    return map(chain.Link._make, rows.iterator(5000))


def export_lines(*, everything: bool) -> Iterator[str]:
    earlier = [text_of(name) for name in names()]
    last = make()
    private = Q(subject__audience__isnull=False) | Event.holding_withheld_words()
    events = links(Event.objects.filter(seq__lte=last.seq), None if everything else private)
    return export.lines(list(dict.fromkeys([*earlier, last.text])), events)
