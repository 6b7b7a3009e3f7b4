"""How much of a question's wording a gist has. It needs nothing but PostgreSQL."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from django.db import connection

from apps.knowledge import vocabulary

# A word weighs more the fewer of this many latest gists have it.
SAMPLE = 1000
IN_BODY_ONLY = 0.7
# A word that none of them has is a sign of a new idea, and weighs more again.
IN_NO_GIST = 1.5
# A term of the glossary is met in full by this share of the words that explain it.
ENOUGH_OF_A_MEANING = 2 / 3
MOST_HOLDERS, MOST_STEMS = 300, 24
# In a large company, a word that more gists have than one in so many is not looked up alone.
ONE_IN = 30
STEMS = """
    WITH sample AS MATERIALIZED (SELECT words FROM knowledge_gist ORDER BY record_id DESC LIMIT %s)
    SELECT place, lexeme, (SELECT count(*) FROM sample),
        (SELECT count(*) FROM sample WHERE words @@ query)
    FROM unnest(%s::text[]) WITH ORDINALITY texts (text, place), unnest(mc_stems(text)),
        LATERAL (SELECT quote_literal(lexeme)::tsquery AS query OFFSET 0) q"""
# OFFSET 0 keeps the planner from scanning the table in the hope of an early hit.
HOLDERS = """
    SELECT record_id FROM unnest(%s::tsquery[], %s::float[]) asked (query, weight), LATERAL (
        SELECT record_id FROM (SELECT record_id FROM knowledge_gist WHERE words @@ query OFFSET 0) every
        LIMIT %s) holders
    GROUP BY record_id ORDER BY sum(weight) DESC, record_id DESC LIMIT %s"""
WORDS = """
    SELECT record_id, g.title, tsvector_to_array(ts_filter(words, '{a}')), tsvector_to_array(words)
    FROM knowledge_gist g JOIN core_record r ON r.id = record_id
    WHERE record_id = ANY (%s) AND r.audience_id IS NULL"""
STEMS_OF = "SELECT text, tsvector_to_array(mc_stems(text)) FROM unnest(%s::text[]) text"


class Shared(NamedTuple):
    # Weighted by rarity, and with a term of the glossary met by its meaning too.
    of_question: float
    # The same, once the jargon of the gist's own title is explained.
    of_question_explained: float
    of_title: float


@dataclass(frozen=True)
class Wording:
    # How many gists there are, up to the size of the sample.
    gists: int
    weights: dict[str, float]
    # The stems of each plain word or term, and those of its meaning, if it has one.
    parts: list[tuple[set[str], set[str]]]

    @classmethod
    def of(cls, question: str) -> Wording:
        meanings = vocabulary.meanings(question)
        texts = [question, *meanings, *meanings.values()]
        stems: list[set[str]] = [set() for _ in texts]
        weights, gists = {}, 0
        with connection.cursor() as cursor:
            for place, stem, gists, holders in cursor.execute(STEMS, [SAMPLE, texts]).fetchall():
                stems[place - 1].add(stem)
                weights[stem] = math.log(1 + max(gists, 1) / max(holders, 1))
                weights[stem] *= 1 if holders else IN_NO_GIST
        terms, explanations = stems[1 : len(meanings) + 1], stems[len(meanings) + 1 :]
        parts = [pair for pair in zip(terms, explanations, strict=True) if pair[0]]
        return cls(
            gists,
            weights,
            parts + [({stem}, set()) for stem in sorted(stems[0].difference(*terms))],
        )

    def holders(self, count: int) -> list[int]:
        """Of a very common word only some holders are looked at, so those with all of the
        question's words, or all but one, are looked for too."""
        rarest = sorted(self.weights, key=lambda stem: (-self.weights[stem], stem))
        own = [stem for stem in rarest if any(stem in term for term, _ in self.parts)][:MOST_STEMS]
        least = math.log(1 + ONE_IN) if self.gists == SAMPLE else 0
        asked = [[stem] for stem in rarest[:MOST_STEMS] if self.weights[stem] >= least]
        asked += [own, *([stem for stem in own if stem != left_out] for left_out in own)]
        queries = {
            " & ".join(map(_quoted, stems)): sum(self.weights[stem] for stem in stems)
            for stems in asked
            if stems
        }
        with connection.cursor() as cursor:
            cursor.execute(HOLDERS, [list(queries), list(queries.values()), MOST_HOLDERS, count])
            return [pk for (pk,) in cursor.fetchall()]

    def shared_with(self, ids: list[int]) -> dict[int, Shared]:
        """Leaves out private records, whoever asks: a screening publishes what was found."""
        with connection.cursor() as cursor:
            rows = cursor.execute(WORDS, [ids]).fetchall()
            meanings = {pk: vocabulary.meanings(text).values() for pk, text, _, _ in rows}
            stems = dict(cursor.execute(STEMS_OF, [[*set().union(*meanings.values())]]).fetchall())
        shared = {}
        for pk, _, title, words in rows:
            meant = {stem for meaning in meanings[pk] for stem in stems[meaning]}
            shared[pk] = Shared(
                self._share_in({*title}, {*words}),
                self._share_in({*title, *meant}, {*words, *meant}),
                len(self.weights.keys() & title) / max(len(title), 1),
            )
        return shared

    def _share_in(self, title: set[str], words: set[str]) -> float:
        def share(stems: set[str]) -> float:
            held = (self.weights[s] * (1 if s in title else IN_BODY_ONLY) for s in stems & words)
            return sum(held) / sum(self.weights[stem] for stem in stems) if stems else 0

        weights = [max(self.weights[stem] for stem in term) for term, _ in self.parts]
        met = [
            min(1, max(share(term), share(meaning) / ENOUGH_OF_A_MEANING))
            for term, meaning in self.parts
        ]
        return math.sumprod(weights, met) / sum(weights)


def _quoted(stem: str) -> str:
    return "'" + stem.replace("\\", "\\\\").replace("'", "''") + "'"
