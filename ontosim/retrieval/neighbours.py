"""The pairs of a list of sentences that are worth scoring, found by their vectors."""

from collections.abc import Sequence

import numpy as np

from concept_mapper.text.piece_vectors import PieceVectors
from loaders.files import Progress, no_progress
from ontology_store.arrays.ragged import Ragged
from ontosim.embeddings.protocol import unit_length

NEIGHBOURS = 30
# A pair is scored if its cosine is within this of the threshold, as a share of the scale.
SLACK = 0.35
# More texts than this are clustered, and each is compared only within its nearest clusters.
MOST_COMPARED_WHOLE = 10_000
CLUSTER_SIZE = 500
CLUSTERS_OF_A_TEXT = 3
_ROWS_AT_ONCE = 500


def near_pairs(texts: Sequence[str], least: float, progress: Progress = no_progress) -> np.ndarray:
    """Each text with its nearest others, as distinct pairs of positions, the lower first.

    `least` is the score that the pairs should reach, as a share of the method's scale.
    """
    vectors = PieceVectors.load().embed(texts)
    clusters, found = _clusters(vectors), [np.empty(0, np.int64)]
    for cluster in range(clusters.size):
        progress("Finding candidates", cluster, clusters.size)
        members = clusters.row(cluster).astype(np.int64)
        within = vectors[members]
        for start in range(0, len(members), _ROWS_AT_ONCE):
            rows, columns = _nearest(
                within[start : start + _ROWS_AT_ONCE] @ within.T, least - SLACK
            )
            a, b = members[start + rows], members[columns]
            found.append((np.minimum(a, b) << 32 | np.maximum(a, b))[a != b])
    packed = np.unique(np.concatenate(found))
    return np.stack([packed >> 32, packed & 0xFFFFFFFF], axis=1)


def _nearest(cosines: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of each row's greatest values, one of which is the text's own."""
    rows, columns = np.nonzero(cosines >= floor)
    order = np.lexsort((-cosines[rows, columns], rows))
    is_kept = np.arange(len(rows)) - rows.searchsorted(rows) <= NEIGHBOURS
    return rows[is_kept], columns[order][is_kept]


def _clusters(vectors: np.ndarray) -> Ragged:
    if len(vectors) <= MOST_COMPARED_WHOLE:
        return Ragged.from_lists([range(len(vectors))])
    from sklearn.cluster import MiniBatchKMeans

    count = len(vectors) // CLUSTER_SIZE
    model = MiniBatchKMeans(count, init="random", n_init=1, max_iter=3, random_state=0).fit(vectors)
    # At unit length, since a short centre in the midst of everything would be near every text.
    centres = unit_length(model.cluster_centers_)
    nearest = [
        np.argsort(-part @ centres.T, axis=1)[:, :CLUSTERS_OF_A_TEXT].ravel()
        for part in np.array_split(vectors, count)
    ]
    texts = np.repeat(np.arange(len(vectors)), CLUSTERS_OF_A_TEXT)
    return Ragged.from_pairs(np.concatenate(nearest), texts, count)
