"""The method `doc2vec`: paragraph vectors from the model that ships."""

from collections.abc import Sequence

import numpy as np

from ontosim.embeddings.paragraph_vectors import ParagraphVectors
from ontosim.sentences.context import Context
from ontosim.sentences.models.loading import SHIPPED_FOLDER
from ontosim.sentences.scorers.vectors import VectorMethod, without_component
from ontosim.support import model_files

PATH = SHIPPED_FOLDER / "doc2vec.model"


class CompactDoc2VecScorer(VectorMethod):
    def __init__(self, context: Context) -> None:
        facts, arrays = model_files.read(PATH)
        self._model = ParagraphVectors(facts["inference"], arrays, context.piece_vectors())
        self._direction = arrays["mean_direction"]

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        return without_component(np.stack(list(map(self._model.infer, texts))), self._direction)
