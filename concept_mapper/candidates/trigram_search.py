"""An exact search for the nearest names, in the place of scispaCy's HNSW index."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ontology_store.arrays.kernel import Kernel
from ontology_store.arrays.ragged import Ragged

LOWEST_SIMILARITY = 0.55


def nearest_names(
    start: int,
    stop: int,
    queries: Ragged,
    query_weights: np.ndarray,
    postings: Ragged,
    weights: np.ndarray,
    totals: np.ndarray,
    out: np.ndarray,
) -> None:
    """`out` has, for each query, rows of (name, cosine) with the best first."""
    last = out.shape[1] - 1
    for query in range(start, stop):
        for place in range(queries.offsets[query], queries.offsets[query + 1]):
            trigram, weight = queries.values[place], query_weights[place]
            first, end = postings.offsets[trigram], postings.offsets[trigram + 1]
            for link in range(np.uint64(first), np.uint64(end)):
                totals[postings.values[link]] += weight * weights[link]
        for name in range(len(totals)):
            total, totals[name] = totals[name], 0
            if total >= LOWEST_SIMILARITY and total > out[query, last, 1]:
                rank = last
                while rank > 0 and out[query, rank - 1, 1] < total:
                    out[query, rank, 0] = out[query, rank - 1, 0]
                    out[query, rank, 1] = out[query, rank - 1, 1]
                    rank -= 1
                out[query, rank, 0], out[query, rank, 1] = name, total


NEAREST_NAMES = Kernel(nearest_names)


class TrigramSearch:
    def __init__(self, postings: Ragged, weights: np.ndarray, names: int) -> None:
        """`postings` lists, for each trigram, the names that have it."""
        self._postings, self._weights, self._names = postings, weights, names

    def knnQueryBatch(self, vectors: Any, k: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """As nmslib's: names and cosine distances. Spare places have distance 1."""
        queries = Ragged(vectors.indptr.astype(np.int64), vectors.indices.astype(np.uint32))
        found = NEAREST_NAMES.run(
            queries.size,
            queries.size * (self._names + len(self._weights) / 10),
            (queries, vectors.data, self._postings, self._weights),
            np.zeros((queries.size, k, 2)),
            lambda: np.zeros(self._names, np.float32),
        )
        return ((row[:, 0].astype(int), 1 - row[:, 1]) for row in found)
