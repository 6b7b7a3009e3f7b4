"""“Have we tried this before?” Hypotheses, inherited trials and lessons, by what they share with a claim."""

from dataclasses import dataclass

from django.db import connection

from apps.core.models import Entity, Principal
from apps.knowledge import vocabulary
from apps.knowledge.graph import DESCRIBE, PRIOR_ART, Node

LEAST_OVERLAP, IN_TEXT_ONLY = 0.3, 0.5
# A claim's ideas are those that it names in any wording, and its remaining words. Each weighs more
# the rarer it is. One that nothing has yet is capped, or a single new word would hide a close match.
RANK = """
    WITH claim AS (SELECT to_tsvector('english', %(claim)s) AS vector),
    phrases AS (SELECT idea, phraseto_tsquery('english', phrase) AS query,
            to_tsvector('english', phrase) AS stems
        FROM unnest(%(ideas)s::int[], %(phrases)s::text[]) listed (idea, phrase)),
    named AS (SELECT idea, stems FROM phrases, claim WHERE numnode(query) > 0 AND claim.vector @@ query),
    ideas AS (
        SELECT string_agg('(' || query::text || ')', ' | ')::tsquery AS query FROM phrases
        WHERE idea IN (SELECT idea FROM named) AND numnode(query) > 0 GROUP BY idea
        UNION ALL
        SELECT plainto_tsquery('simple', lexeme) FROM claim, unnest(claim.vector)
        WHERE lexeme NOT IN (SELECT unnest(tsvector_to_array(stems)) FROM named)),
    hits AS (
        SELECT ideas.query, w.record_id, ts_filter(w.vector, '{a}') @@ ideas.query AS in_title
        FROM ideas JOIN core_searchtext w ON w.vector @@ ideas.query
        JOIN core_record r ON r.id = w.record_id AND r.kind = ANY (%(kinds)s) AND r.audience_id IS NULL),
    weights AS (
        SELECT query, CASE count(record_id) WHEN 0 THEN 0.5 * ln(2) ELSE
            ln(1 + (SELECT count(DISTINCT record_id) FROM hits)::float / count(record_id)) END AS weight
        FROM ideas LEFT JOIN hits USING (query) GROUP BY query)
    SELECT record_id,
        sum(weight * CASE WHEN in_title THEN 1 ELSE %(in_text)s END)
            / (SELECT sum(weight) FROM weights) AS overlap
    FROM hits JOIN weights USING (query) GROUP BY record_id
    ORDER BY overlap DESC, record_id DESC LIMIT %(limit)s
"""


@dataclass(frozen=True)
class Precedent:
    entity: Entity
    node: Node
    # The weighted share of the claim's ideas that it has. It says nothing of whether it is true.
    overlap: float


def prior_art(reader: Principal, claim: str, limit: int = 8) -> list[Precedent]:
    ideas, phrases = zip(*vocabulary.phrases(), strict=True)
    with connection.cursor() as cursor:
        cursor.execute(
            RANK,
            {
                "claim": vocabulary.words(claim[:500]),
                "ideas": list(ideas),
                "phrases": list(phrases),
                "kinds": [model._meta.label_lower for model in PRIOR_ART],
                "in_text": IN_TEXT_ONLY,
                "limit": limit,
            },
        )
        overlaps = {pk: share for pk, share in cursor.fetchall() if share >= LEAST_OVERLAP}
    found = [
        entity for model in PRIOR_ART for entity in model.visible_to(reader).filter(pk__in=overlaps)
    ]
    found.sort(key=lambda entity: list(overlaps).index(entity.pk))
    return [
        Precedent(each, DESCRIBE[type(each)](each), round(overlaps[each.pk], 2)) for each in found
    ]
