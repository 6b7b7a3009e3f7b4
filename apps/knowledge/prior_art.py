"""“Have we tried this before?” Hypotheses, inherited trials and lessons, by what they share with a claim."""

from dataclasses import dataclass

from django.db import connection

from apps.core.kinds import kind_of
from apps.core.models import Entity, Principal
from apps.knowledge import vocabulary
from apps.knowledge.graph import DESCRIBE, PRIOR_ART, Node

LEAST_OVERLAP, IN_TEXT_ONLY, MOST_FOR_AN_IDEA = 0.3, 0.5, 500
# A claim's ideas are those that it names in any wording, and its remaining words. Each weighs more
# the rarer it is. One that nothing has yet is capped, or a single new word would hide a close match.
# Of a very common idea only some holders are scored, and besides them those with all ideas, or all but one.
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
    numbered AS MATERIALIZED (SELECT row_number() OVER () AS idea, query FROM ideas),
    having_one AS MATERIALIZED (SELECT idea, w.* FROM numbered, LATERAL (WORDS) w),
    combined AS (
        SELECT string_agg('(' || n.query::text || ')', ' & ')::tsquery AS query
        FROM (SELECT idea FROM numbered UNION SELECT 0) left_out JOIN numbered n ON n.idea <> left_out.idea
        WHERE (SELECT count(*) FROM having_one) >= %(most)s GROUP BY left_out.idea),
    candidates AS MATERIALIZED (
        SELECT DISTINCT ON (record_id) record_id, vector, ts_filter(vector, '{a}') AS title FROM (
            SELECT record_id, vector FROM having_one
            UNION ALL SELECT w.* FROM combined, LATERAL (WORDS) w) found
        WHERE (SELECT audience_id IS NULL FROM core_record WHERE id = record_id)),
    hits AS MATERIALIZED (
        SELECT idea, record_id, title @@ query AS in_title FROM numbered JOIN candidates ON vector @@ query),
    weights AS (
        SELECT idea, CASE count(record_id) WHEN 0 THEN 0.5 * ln(2) ELSE
            ln(1 + (SELECT count(*) FROM candidates)::float / count(record_id)) END AS weight
        FROM numbered LEFT JOIN hits USING (idea) GROUP BY idea)
    SELECT record_id,
        sum(weight * CASE WHEN in_title THEN 1 ELSE %(in_text)s END)
            / (SELECT sum(weight) FROM weights) AS overlap
    FROM hits JOIN weights USING (idea) GROUP BY record_id
    ORDER BY overlap DESC, record_id DESC LIMIT %(limit)s
""".replace(
    "WORDS",
    """SELECT record_id, vector FROM (SELECT record_id, kind, vector FROM core_searchtext
        WHERE vector @@ query AND kind <> 'knowledge.item' OFFSET 0) matching
    WHERE kind = ANY (%(kinds)s) LIMIT %(most)s""",
)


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
                "kinds": [kind_of(model) for model in PRIOR_ART],
                "in_text": IN_TEXT_ONLY,
                "limit": limit,
                "most": MOST_FOR_AN_IDEA,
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
