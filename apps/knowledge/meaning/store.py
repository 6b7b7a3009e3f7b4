"""The gists' vectors: storing them, and finding those nearest to a question."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Max, Min

from apps.core.database.schema import installer
from apps.knowledge import vocabulary
from apps.knowledge.meaning.line import Line, helper
from apps.knowledge.models.gists import GIST_QUERIES, WRITE, Gist

# So many of the latest gists are embedded for the question itself, if the worker has not come yet.
MOST_UNSTORED = 400
BATCH, COPIED_AT_A_TIME, BATCH_SECONDS = 200, 5000, 60
# Beside the question with its jargon explained, this much of the explanations alone.
SHARE_OF_MEANINGS = 0.5
# A gist that a writer holds, or has changed meanwhile, waits for the next batch.
STORE = """
    WITH made AS (
        SELECT record_id, made.vector, place
        FROM unnest(%s::bigint[], %s::text[], %s::text[], %s::bytea[])
            WITH ORDINALITY made (record_id, title, body, vector, place)
        JOIN knowledge_gist g USING (record_id, title, body) FOR NO KEY UPDATE OF g SKIP LOCKED)
    UPDATE knowledge_gist g SET vector = made.vector, embedded_at = place * interval '1 microsecond'
        + (SELECT greatest(max(embedded_at), clock_timestamp()) FROM knowledge_gist)
    FROM made WHERE made.record_id = g.record_id"""


class Nearness(NamedTuple):
    cosines: dict[int, float]
    # False while more gists wait for their vectors than a question can embed.
    is_of_all: bool


@installer
def write_missing_gists() -> None:
    """For a company from an earlier release, and for rows that a migration changed."""
    with connection.cursor() as cursor:
        for query in GIST_QUERIES:
            cursor.execute(WRITE.format(query))


def embed_a_batch() -> bool:
    """The oldest that have no vector. Says whether more may wait, or raises `Unavailable`."""
    gists = list(
        Gist.objects.filter(vector=None).order_by("pk").values_list("pk", "title", "body")[:BATCH]
    )
    if not gists:
        return False
    with helper(BATCH_SECONDS) as line:
        vectors = line.ask("embed", [_text(title, body) for _, title, body in gists])
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('knowledge_gist'))")
        cursor.execute(STORE, [*map(list, zip(*gists, strict=True)), vectors])
        return len(gists) == BATCH and cursor.rowcount > 0


def nearest(question: str, count: int, *, wanted: list[int], seconds: float) -> Nearness:
    """The nearest gists, and those `wanted` wherever they stand. Raises `Unavailable`."""
    # Read before the copy is brought up to date, or one embedded in between would be in neither.
    waiting = Gist.objects.filter(vector=None).values_list("pk", "title", "body")
    unstored = list(waiting.order_by("-pk")[: MOST_UNSTORED + 1])
    if not (is_of_all := len(unstored) <= MOST_UNSTORED):
        unstored += waiting.filter(pk__in=wanted)
    texts = {pk: _text(title, body) for pk, title, body in unstored}
    wordings = {vocabulary.explained(question): 1.0}
    if meanings := dict.fromkeys(vocabulary.meanings(question).values()):
        wordings[" ".join(meanings)] = SHARE_OF_MEANINGS
    with helper(seconds) as line:
        _copy_vectors(line)
        return Nearness(line.ask("compare", wordings, texts, wanted, count), is_of_all)


def _text(title: str, body: str) -> str:
    return f"{vocabulary.explained(title)} {body}"


def _copy_vectors(line: Line) -> None:
    first, last = Gist.objects.aggregate(Min("embedded_at"), Max("embedded_at")).values()
    # The first stamp tells one company's store from another's, as after a restore.
    if line.copy_of != first or line.copied_until is None:
        line.copied_until = None
        line.ask("forget")
        line.copy_of, line.copied_until = first, datetime.min.replace(tzinfo=UTC)
    stored = Gist.objects.order_by("embedded_at").values_list("embedded_at", "pk", "vector")
    while last and line.copied_until < last:
        rows = list(stored.filter(embedded_at__gt=line.copied_until)[:COPIED_AT_A_TIME])
        line.ask("keep", [(pk, bytes(vector)) for _, pk, vector in rows if vector])
        line.copied_until = rows[-1][0]
