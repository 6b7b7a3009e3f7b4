"""“Have we tried this before?” Hypotheses, inherited trials and lessons, by meaning and words together."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from apps.core.models import Entity, Principal
from apps.knowledge import vocabulary
from apps.knowledge.graph import DESCRIBE, PRIOR_ART, Node
from apps.knowledge.meaning import store
from apps.knowledge.meaning.line import Unavailable
from apps.knowledge.shared_words import Shared, Wording

type MatchedBy = Literal["MEANING_AND_WORDS", "PARTLY_WORDS_ONLY", "WORDS_ONLY"]

# These were chosen on the tuning questions in tests/knowledge/prior_art.
SHARE_OF_WORDS, LEAST_OVERLAP = 0.3, 0.25
CLOSE_AMONG_FEW, CLOSE_AMONG_MANY, FEW, MANY = 0.36, 0.45, 10, 1000
CANDIDATES, LONGEST_CLAIM = 50, 500
# How long a question waits for the model to load. Then it is answered by words only.
PATIENCE_SECONDS = 15


@dataclass(frozen=True)
class Precedent:
    entity: Entity
    node: Node
    # How alike it is, from 0 to 1. It says nothing of whether it is true.
    overlap: float
    is_close: bool


class Precedents(list[Precedent]):
    """The most alike first."""

    matched_by: MatchedBy = "MEANING_AND_WORDS"
    # By id, the share of the claim's words that each record has. No model has a part in it.
    shared_words: dict[int, float]

    @property
    def has_a_close_one(self) -> bool:
        return any(each.is_close for each in self)


def prior_art(
    reader: Principal, claim: str, limit: int = 8, *, patience: float = PATIENCE_SECONDS
) -> Precedents:
    found, question = Precedents(), vocabulary.without_chat(claim[:LONGEST_CLAIM])
    found.shared_words = {}
    if not (wording := Wording.of(question)).parts:
        return found
    count, near = max(limit, CANDIDATES), None
    holders = wording.holders(count)
    with suppress(Unavailable):
        near = store.nearest(question, count, wanted=holders, seconds=patience)
    shared = wording.shared_with([*holders, *(near.cosines if near else ())])
    found.shared_words = {pk: shared[pk].of_question for pk in holders if pk in shared}
    if not (near and near.is_of_all):
        found.matched_by = "PARTLY_WORDS_ONLY" if near else "WORDS_ONLY"
    overlaps = {pk: _overlap(each, near and near.cosines.get(pk)) for pk, each in shared.items()}
    alike = [pk for pk in overlaps if overlaps[pk] >= LEAST_OVERLAP]
    best = sorted(alike, key=lambda pk: (overlaps[pk], pk), reverse=True)[:limit]
    entities = {
        each.pk: each
        for model in PRIOR_ART
        for each in model.visible_to(reader).filter(pk__in=best)
    }
    for entity in (entities[pk] for pk in best if pk in entities):
        node, overlap = DESCRIBE[type(entity)](entity), round(overlaps[entity.pk], 2)
        found.append(Precedent(entity, node, overlap, overlap >= _close_from(wording.gists)))
    return found


def _close_from(records: int) -> float:
    """The more records there are, the nearer the nearest comes by chance."""
    crowding = math.log(min(max(records, FEW), MANY) / FEW, MANY / FEW)
    return round(CLOSE_AMONG_FEW + crowding * (CLOSE_AMONG_MANY - CLOSE_AMONG_FEW), 2)


def _overlap(words: Shared, cosine: float | None) -> float:
    if cosine is None:
        # A one-word question is wholly in many claims, and the same as none of them.
        return words.of_question_explained * (2 + words.of_title) / 3
    return SHARE_OF_WORDS * words.of_question_explained + (1 - SHARE_OF_WORDS) * min(cosine, 1)
