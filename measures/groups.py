"""Similarity between groups of terms, such as two patients' codes."""

from collections.abc import Callable, Iterator

import numpy as np

from ontology_store.arrays.ragged import Ragged
from ontology_store.graph.taxonomy import Taxonomy

AGGREGATES = ("bma", "max", "simgic")
BLOCK_CELLS = 4_000_000


# Given some terms, a function from groups to the best score of each group with each of those terms.
BestMatches = Callable[[np.ndarray], Callable[[Ragged], np.ndarray]]


def best_match_matrix(
    best_matches: BestMatches, a: Ragged, b: Ragged, aggregate: str
) -> np.ndarray:
    """Each group of `a` against each of `b`. A group lists terms, and is never empty.

    "bma" is the mean of the two directions' mean best matches; "max" is the best match of all.
    """
    if aggregate == "max":
        return _reduced(np.maximum, best_matches, a, b)
    forward = _reduced(np.add, best_matches, a, b) / b.lengths()
    backward = forward if b is a else _reduced(np.add, best_matches, b, a) / a.lengths()
    return (forward + backward.T) / 2


def _reduced(operation: np.ufunc, best_matches: BestMatches, a: Ragged, b: Ragged) -> np.ndarray:
    """Over the members of each group of `b`, their best matches in each group of `a`."""
    used, columns = np.unique(b.values, return_inverse=True)
    best_of, reduced = best_matches(used), np.empty((a.size, b.size))
    for rows in _blocks(a.size, len(b.values)):
        reduced[rows] = operation.reduceat(
            best_of(a.take(rows))[:, columns], b.offsets[:-1], axis=1
        )
    return reduced


def simgic_matrix(taxonomy: Taxonomy, ic: np.ndarray, a: Ragged, b: Ragged) -> np.ndarray:
    """Pesquita et al. (2008): the shared ancestors' IC over all ancestors'. Rows hold nodes."""
    from scipy.sparse import csr_array

    def ancestry(groups: Ragged) -> csr_array:
        offsets, nodes = taxonomy.ancestors.unite(groups).without_repeats()
        found = csr_array((np.ones(len(nodes)), nodes, offsets), (groups.size, taxonomy.size))
        found.sort_indices()
        return found

    left, right = ancestry(a), ancestry(b)
    weighted = csr_array((ic[left.indices], left.indices, left.indptr), left.shape)
    shared = (weighted @ right.T).toarray()
    either = (left @ ic)[:, None] + (right @ ic)[None, :] - shared
    # Nothing to divide by means that both groups hold only the root.
    return np.minimum(np.divide(shared, either, out=np.ones_like(shared), where=either > 0), 1)


def _blocks(rows: int, width: int) -> Iterator[np.ndarray]:
    step = max(1, BLOCK_CELLS // max(width, 1))
    for start in range(0, rows, step):
        yield np.arange(start, min(start + step, rows))
