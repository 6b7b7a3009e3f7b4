"""The sentence model, which turns a text into a vector. It loads NumPy, and imports no Django."""

import logging
import os

import numpy as np

NAME, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
DIMENSIONS, MOST_TOKENS = 384, 128


def files(*, may_download: bool) -> list[str]:
    """They are fetched once, into Hugging Face's usual cache. Raises OSError if they are missing."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    return [
        hf_hub_download(NAME, name, revision=REVISION, local_files_only=not may_download)
        for name in ("tokenizer.json", "onnx/model_quantized.onnx")
    ]


class SentenceModel:
    def __init__(self, *, may_download: bool) -> None:
        tokenizer, weights = files(may_download=may_download)
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A sentence is too short to gain from more, and waiting threads spin.
        options.intra_op_num_threads = 1
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        self._session = onnxruntime.InferenceSession(weights, options)

    def embed(self, text: str) -> np.ndarray:
        """Of length 1. One text at a time, since this model's rounding depends on the whole batch."""
        ids = np.array([self._tokenizer.encode(text, padding=None).ids[:MOST_TOKENS]])
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)
