"""How alike some sentences are in meaning. Imports no Django."""

import logging
import os
import re
from typing import Any

import numpy as np

MODEL, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
# Sentences at least this alike are on one theme.
SAME_THEME = 0.33
FILLERS = (
    "about after again been before could from have into should than that their then there "
    "this when will with would"
)


def by_meaning(_: Any, sentences: list[str]) -> np.ndarray:
    """The model is fetched once, into Hugging Face's usual cache, and runs here."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars
    from tokenizers import Tokenizer

    disable_progress_bars()
    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(
        hf_hub_download(MODEL, "tokenizer.json", revision=REVISION)
    ).compile()
    model = onnxruntime.InferenceSession(
        hf_hub_download(MODEL, "onnx/model_quantized.onnx", revision=REVISION)
    )

    def embed(sentence: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(sentence, padding=None).ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return model.run(None, inputs)[0][0].mean(axis=0)

    return _cosines(np.array([embed(each) for each in sentences]))


def by_words(sentences: list[str]) -> np.ndarray:
    """For a machine that cannot fetch the model. It knows only shared stems."""
    words = (set(re.findall(r"\w{4,}", each.lower())) - set(FILLERS.split()) for each in sentences)
    stems = [{word.rstrip("s")[:5] for word in each} for each in words]
    known = sorted(set().union(*stems))
    return _cosines(np.array([[stem in each for stem in known] for each in stems], float))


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
