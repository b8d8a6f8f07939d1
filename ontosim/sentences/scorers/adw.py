"""ADW (Pilehvar, Jurgens and Navigli, 2013): walks over WordNet from a sentence's senses."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from measures import pagerank
from ontology_store.arrays.ragged import Ragged
from ontosim.sentences.context import Context
from ontosim.sentences.protocol import Batch, Method, Uses
from ontosim.sentences.units import read_words

_TEXTS_AT_ONCE = 200
_SHOWN_SENSES = 10


class WalkScorer(Method):
    """Each word starts an equal share of the walks, divided evenly among its senses."""

    batch_pairs = 2_000

    def __init__(self, context: Context) -> None:
        self._wordnet = context.wordnet()
        self._read = partial(read_words, context.ontologies.linker, self._wordnet)
        self._steps = pagerank.transitions(self._wordnet.taxonomy)
        self.uses = Uses((self._wordnet.name,))

    def compare(self, batch: Batch) -> np.ndarray:
        ranked = batch.read_once(self, self._rankings)
        return np.array([pagerank.weighted_overlap(ranked[a], ranked[b]) for a, b in batch.pairs()])

    def reasons(self, a: str, b: str) -> dict[str, Any]:
        ours, theirs = self._rankings([a, b])
        shared, in_a, in_b = np.intersect1d(ours, theirs, return_indices=True)
        first = shared[np.argsort(in_a + in_b, kind="stable")[:_SHOWN_SENSES]]
        numbers = self._wordnet.taxonomy.owner[first].tolist()
        concepts = self._wordnet.concepts(numbers)
        return {
            "shared_senses": [{"id": concepts[n].id, "name": concepts[n].name} for n in numbers]
        }

    def _rankings(self, texts: list[str]) -> list[np.ndarray]:
        units = self._read(texts)[0]
        senses = units.nodes[self._wordnet.name]
        words = units.rows.where(senses.lengths()[units.rows.values] > 0)
        starts = _even_shares(words, senses.size) @ _even_shares(senses, self._steps.shape[0])
        ranked: list[np.ndarray] = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            part = starts[start : start + _TEXTS_AT_ONCE]
            rows = pagerank.rankings(pagerank.personalised_pagerank(self._steps, part))
            ranked += map(rows.row, range(rows.size))
        return ranked


def _even_shares(rows: Ragged, columns: int) -> sparse.csr_array:
    shares = 1 / rows.lengths()[rows.rows()]
    return sparse.csr_array((shares, rows.values, rows.offsets), (rows.size, columns))
