"""The method `doc2vec`: paragraph vectors from the model that ships."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ontosim.embeddings.paragraph_vectors import ParagraphVectors
from ontosim.sentences.scorers.vectors import VectorMethod, without_component


class CompactDoc2VecScorer(VectorMethod):
    def __init__(self, facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        self._model, self._direction = ParagraphVectors(facts, arrays), arrays["mean_direction"]

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        return without_component(np.stack(list(map(self._model.infer, texts))), self._direction)
