"""The peer in the sentence benchmarks: MiniLM in 32 bits on ONNX Runtime, and nothing else.

Usage: python scripts/bare_encoder.py A B
"""

import sys
from collections.abc import Callable

import numpy as np
import onnxruntime
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
BATCH = 32


def load() -> Callable[[list[str]], np.ndarray]:
    """From the cache, which `ontosim sentences A B --method encoder` fills."""
    tokenizer = Tokenizer.from_file(try_to_load_from_cache(MODEL, "tokenizer.json"))
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        try_to_load_from_cache(MODEL, "onnx/model.onnx"), options
    )

    def encode(texts: list[str]) -> np.ndarray:
        order = np.argsort([len(tokenizer.encode(text)) for text in texts])
        vectors = np.empty((len(texts), 384), np.float32)
        for start in range(0, len(texts), BATCH):
            rows = order[start : start + BATCH]
            encodings = tokenizer.encode_batch([texts[row] for row in rows])
            ids = np.array([encoding.ids for encoding in encodings])
            mask = np.array([encoding.attention_mask for encoding in encodings])
            feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
            vectors[rows] = (session.run(None, feed)[0] * mask[:, :, None]).sum(axis=1)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    return encode


if __name__ == "__main__":
    a, b = load()(sys.argv[1:3])
    print(a @ b)
