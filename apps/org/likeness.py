"""How alike some sentences are in meaning. Imports no Django."""

import re
from typing import Any

import numpy as np

from apps.core.sentence_model import SentenceModel

# Sentences at least this alike are on one theme.
SAME_THEME = 0.33
FILLERS = (
    "about after again been before could from have into should than that their then there "
    "this when will with would"
)


def by_meaning(_: Any, sentences: list[str]) -> np.ndarray:
    model = SentenceModel(may_download=True)
    return _cosines(np.array([model.embed(each) for each in sentences]))


def by_words(sentences: list[str]) -> np.ndarray:
    """For a machine that cannot fetch the model. It knows only shared stems."""
    held = [stems(each) for each in sentences]
    known = sorted(set().union(*held))
    return _cosines(np.array([[stem in each for stem in known] for each in held], float))


def stems(sentence: str) -> set[str]:
    words = set(re.findall(r"\w{4,}", sentence.lower())) - set(FILLERS.split())
    return {word.rstrip("s")[:5] for word in words}


def _cosines(vectors: np.ndarray) -> np.ndarray:
    units = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return units @ units.T


def themes(likeness: np.ndarray, members: list[int]) -> list[list[int]]:
    """Merge the most alike groups, while their sentences are on average on one theme."""
    groups = [[each] for each in members]
    between = likeness[np.ix_(members, members)].astype(float)
    np.fill_diagonal(between, -np.inf)
    while len(members) and between.max() >= SAME_THEME:
        one, other = sorted(divmod(int(between.argmax()), len(members)))
        sizes = len(groups[one]), len(groups[other])
        between[one] = between[:, one] = (
            sizes[0] * between[one] + sizes[1] * between[other]
        ) / sum(sizes)
        between[other] = between[:, other] = -np.inf
        groups[one], groups[other] = sorted(groups[one] + groups[other]), []
    return [group for group in groups if group]
