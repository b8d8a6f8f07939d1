"""The cosine of a sentence encoder's vectors."""

import numpy as np

from ontosim.embeddings.encoder import Encoder
from ontosim.sentences.context import Context
from ontosim.sentences.protocol import Batch, Method


def build(context: Context, encoder: str | None) -> Method:
    return EncoderScorer(context.encoder(encoder))


class EncoderScorer(Method):
    range = (-1.0, 1.0)
    batch_pairs = 500

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def compare(self, batch: Batch) -> np.ndarray:
        vectors = np.stack([encoded.sentence for encoded in self._encoder.encode(batch.texts)])
        return (vectors[batch.left] * vectors[batch.right]).sum(axis=1)
