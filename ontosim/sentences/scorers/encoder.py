"""The cosine of a sentence encoder's vectors."""

from collections.abc import Sequence

import numpy as np

from ontosim.embeddings.encoder import CHARACTERS_AT_ONCE
from ontosim.sentences.context import Context
from ontosim.sentences.scorers.vectors import VectorMethod


class EncoderScorer(VectorMethod):
    # A model's next feature then finds the same encodings in the cache.
    batch_characters = CHARACTERS_AT_ONCE

    def __init__(self, context: Context, quick: str | None, encoder: str | None) -> None:
        self._encoder = context.encoder(encoder, bool(quick))

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        return np.stack([encoded.sentence for encoded in self._encoder.encode(texts)])
