"""How often prior art is right, on the model-labelled questions in prior_art/. `-s` prints it.

Tune on tuning.json only. Whoever reads the questions in test.json to mend a miss spoils them.
"""

import json
from pathlib import Path
from typing import NamedTuple

from django.db import connection, transaction

from apps.knowledge import vocabulary
from apps.knowledge.meaning import store
from apps.knowledge.models.gists import WRITE
from apps.knowledge.prior_art import prior_art
from tests.support.cast import draft, who


class Score(NamedTuple):
    # Of the questions about ideas that were tried.
    in_top_three: int
    in_top_three_and_close: int
    called_new: int
    told_nothing_like_it: int
    # Of those about ideas that never were.
    rightly_called_new: int


def read(name):
    return json.loads((Path(__file__).parent / "prior_art" / f"{name}.json").read_text())


@transaction.atomic
def propose(ideas):
    """Dataset and formula go straight into each gist, since the ideas have no prices to test on."""
    proposed = {}
    for idea in ideas:
        proposed[idea["id"]] = hypothesis = draft(claim=idea["claim"], rationale=idea["rationale"])
        body = f"{idea['rationale']} {idea['dataset']} {idea['formula']}"
        with connection.cursor() as cursor:
            gist = "SELECT %s::bigint AS id, %s::text AS title, %s::text AS body"
            cursor.execute(WRITE.format(gist), [hypothesis.pk, idea["claim"], body])
    return proposed


def score(name, proposed, **options):
    tried, new, reader = [], 0, who("strat")
    for each in read(name):
        found = prior_art(reader, each["question"], **options)
        if each["idea"]:
            right = [one for one in found[:3] if one.entity == proposed[each["idea"]]]
            is_close = any(one.is_close for one in right)
            tried.append((bool(right), is_close, not found.has_a_close_one, not found))
        else:
            new += not found.has_a_close_one
    return Score(*map(sum, zip(*tried, strict=True)), new)


def embed_all():
    while store.embed_a_batch():
        pass


def test_tried_ideas_are_found_and_others_are_called_new(model, monkeypatch, sql):
    proposed = propose(read("ideas"))
    embed_all()
    scores = {name: score(name, proposed) for name in ("tuning", "test")}
    scores["test, words only"] = score("test", proposed, patience=0)
    with monkeypatch.context() as patch:
        patch.setattr("apps.knowledge.prior_art.SHARE_OF_WORDS", 0)
        scores["test, meaning only"] = score("test", proposed)
    monkeypatch.setattr(vocabulary, "glossary", dict)
    sql("UPDATE knowledge_gist SET vector = NULL")
    embed_all()
    scores["test, no glossary"] = score("test", proposed)
    print(*(f"\n{name}: {each}" for name, each in scores.items()))
    # A little under what docs/prior-art.md reports, since processors round differently.
    assert scores["tuning"].in_top_three >= 117
    assert scores["test"].in_top_three >= 51
    assert scores["test"].called_new <= 11
    assert scores["test"].rightly_called_new >= 12
    assert scores["test"].told_nothing_like_it <= 1
    for lesser in ("test, words only", "test, no glossary"):
        assert scores[lesser].in_top_three < scores["test"].in_top_three
