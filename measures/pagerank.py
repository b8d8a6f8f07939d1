"""Personalised PageRank over a taxonomy, and the weighted overlap of two rankings."""

import numpy as np
from scipy import sparse

from ontology_store.arrays.ragged import Ragged
from ontology_store.graph.taxonomy import NO_CONCEPT, Taxonomy

DAMPING = 0.85
# A walk is followed until its probability falls to this, which keeps the work near its start.
LEAST_PROBABILITY = 2e-5
RANKED_NODES = 1_000


def transitions(taxonomy: Taxonomy) -> sparse.csr_array:
    """The chance of each step between parent and child, in either direction.

    A virtual root is no step, and a node with no neighbour leads to itself.
    """
    children, parents = taxonomy.parents.rows(), taxonomy.parents.values
    is_real = (taxonomy.owner[children] != NO_CONCEPT) & (taxonomy.owner[parents] != NO_CONCEPT)
    children, parents = children[is_real], parents[is_real]
    alone = np.setdiff1d(np.arange(taxonomy.size), np.concatenate([children, parents]))
    sources = np.concatenate([children, parents, alone])
    targets = np.concatenate([parents, children, alone])
    chances = 1 / np.bincount(sources)[sources]
    return sparse.csr_array((chances, (sources, targets)), (taxonomy.size, taxonomy.size))


def personalised_pagerank(steps: sparse.csr_array, starts: sparse.csr_array) -> sparse.csr_array:
    """A row of probabilities for each row of `starts`, which says where its walks restart."""
    walking, visits = starts, starts
    while walking.nnz:
        walking = DAMPING * (walking @ steps)
        walking.data[walking.data <= LEAST_PROBABILITY] = 0
        walking.eliminate_zeros()
        visits = visits + walking
    return (1 - DAMPING) * visits


def rankings(probabilities: sparse.csr_array) -> Ragged:
    """Each row's likeliest columns, the likeliest first, and the lower of two that tie."""
    columns = Ragged(probabilities.indptr.astype(np.int64), probabilities.indices)
    rows = columns.rows()
    order = np.lexsort((columns.values, -probabilities.data.round(12), rows))
    is_kept = np.arange(len(rows)) - columns.offsets[rows] < RANKED_NODES
    return Ragged(columns.offsets, columns.values[order]).where(is_kept)


def weighted_overlap(a: np.ndarray, b: np.ndarray) -> float:
    """Pilehvar et al. (2013). It is greatest when the shorter ranking begins the longer one."""
    _, in_a, in_b = np.intersect1d(a, b, assume_unique=True, return_indices=True)
    if not len(in_a):
        return 0.0
    greatest = (0.5 / np.arange(1, min(len(a), len(b)) + 1)).sum()
    return float((1 / (in_a + in_b + 2)).sum() / greatest)
