"""Seeded text, with a few common words and many rare ones."""

import itertools
import json
import random
from collections.abc import Iterator

COMMON = "market"
_PARTS = [
    each.split()
    for each in (
        "slow fast weekly monthly overnight seasonal relative residual crowded hedged smoothed lagged",
        "momentum reversal breakout carry value volatility liquidity drift skew dispersion volume gap",
        "pays persists fades reverses strengthens survives predicts leads",
        "equities futures oil gold bonds currencies tokens options banks miners utilities indices",
        "earnings holidays crashes rallies auctions expiries downgrades mergers recessions elections",
    )
]
_SYLLABLES = [c + v for c in "bdfgklmnprstvz" for v in "aeiou"]
_RARE = ["".join(each) for each in itertools.product(_SYLLABLES, repeat=3)][::11]
VOCABULARY = [COMMON, *itertools.chain(*_PARTS), *_RARE]
# Zipf's law, flattened at the top as it is once stop words are gone.
_WEIGHTS = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(VOCABULARY))))


def sentence(dice: random.Random, length: int) -> str:
    return " ".join(dice.choices(VOCABULARY, cum_weights=_WEIGHTS, k=length))


def claim(dice: random.Random) -> str:
    return "{} {} {} in {} after {}".format(*map(dice.choice, _PARTS)).capitalize()


def archive_texts(numbers: range) -> Iterator[str]:
    dice = random.Random(numbers.start)
    return (sentence(dice, dice.randint(20, 80)) for _ in numbers)


def archive_lines(numbers: range) -> Iterator[str]:
    for n, text in zip(numbers, archive_texts(numbers), strict=True):
        record = {
            "schema": "miseledger.adapter.v1",
            "source": {"kind": "forum"},
            "collection": {"external_id": f"channel-{n % 50}", "kind": "channel"},
            "actor": {"external_id": f"member-{n % 200}"},
            "item": {"external_id": f"post-{n}", "kind": "message", "text": text},
        }
        yield f"{json.dumps(record)}\n"
