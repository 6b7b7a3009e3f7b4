"""One record, or an artifact's file, for whichever door asks."""

from collections.abc import Callable

from django.http import FileResponse, Http404

from apps.core.models import Artifact, Entity, Principal, Record
from apps.core.models.artifacts import ArtifactDamaged
from apps.core.reads.listings import LISTINGS, own_fields, with_links
from apps.core.refusals import Withheld

_download_guards: list[Callable[[Artifact], None]] = []


def before_downloads(guard: Callable[[Artifact], None]) -> Callable[[Artifact], None]:
    """Register `guard(artifact)`, which may raise `Withheld`."""
    _download_guards.append(guard)
    return guard


def find(reader: Principal, ref: str) -> tuple[Record, Entity]:
    record = Record.find(reader, ref)
    if record is None:
        raise Http404
    fields = [*own_fields(record.model), record.model._meta.get_field("created_by")]
    entity = with_links(record.model.visible_to(reader), fields).filter(pk=record.pk).first()
    if entity is None:
        raise Http404
    return record, entity


def load(reader: Principal, ref: str) -> tuple[Record, Entity]:
    record, entity = find(reader, ref)
    if when_read := LISTINGS[record.model].when_read:
        when_read(reader, entity)
    return record, entity


def serve_artifact(artifact: Artifact) -> FileResponse:
    if artifact.sealed:
        raise Withheld("SEALED", "This file holds sealed data, which is served to nobody.")
    for guard in _download_guards:
        guard(artifact)
    try:
        file = artifact.open()
    except ArtifactDamaged as damage:
        raise Withheld("FILE_DAMAGED", f"{damage} Run `verify`.") from None
    return FileResponse(
        file, as_attachment=True, filename=artifact.name, content_type="application/octet-stream"
    )
