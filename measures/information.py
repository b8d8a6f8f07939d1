"""Information content (IC), one value for each node.

Every table is finite, is 0 at a root and never falls on the way down. A node outside any
taxonomy gets the greatest value, as a leaf would.
"""

import numpy as np

from ontology_store.arrays.ragged import Ragged
from ontology_store.graph.taxonomy import OUTSIDE, Taxonomy

INTRINSIC = ("seco", "sanchez")


def intrinsic(taxonomy: Taxonomy) -> dict[str, np.ndarray]:
    return dict(zip(INTRINSIC, (seco(taxonomy), sanchez(taxonomy)), strict=True))


def seco(taxonomy: Taxonomy) -> np.ndarray:
    """Seco, Veale and Hayes (2004): 1 - ln(descendants, itself included) / ln(nodes)."""
    below = _descendants(taxonomy)
    return 1 - np.log(below) / np.log(np.maximum(taxonomy.component_max(below), 2))


def sanchez(taxonomy: Taxonomy) -> np.ndarray:
    """Sanchez, Batet and Isern (2011): -ln((leaves / subsumers + 1) / (all leaves + 1)).

    A leaf counts among its own leaves, and a node among its own subsumers.
    """
    leaf_nodes = np.flatnonzero(_descendants(taxonomy) == 1)
    leaves = np.bincount(taxonomy.ancestors.take(leaf_nodes).values, minlength=taxonomy.size)
    commonness = leaves / taxonomy.ancestors.lengths() + 1
    return _never_falling(taxonomy, np.log((taxonomy.component_max(leaves) + 1) / commonness))


def from_counts(taxonomy: Taxonomy, terms: Ragged, counts: np.ndarray) -> np.ndarray:
    """Resnik (1995), add-one smoothed. A term's count goes once to each distinct ancestor."""
    reached = taxonomy.ancestors.unite(terms).without_repeats()
    credited = np.bincount(reached.values, counts[reached.rows()], taxonomy.size)
    return _negative_log_share(taxonomy, credited + _descendants(taxonomy))


def from_totals(taxonomy: Taxonomy, totals: np.ndarray) -> np.ndarray:
    """From counts that already include descendants, as in WordNet's ic-*.dat files.

    A virtual root gets the sum of the real ones. A zero counts as the least count that is not
    zero, where NLTK would give infinity.
    """
    totals = totals.astype(np.float64)
    for root in np.flatnonzero((taxonomy.depth == 1) & (taxonomy.owner < 0)):
        totals[root] = totals[taxonomy.parents.rows()[taxonomy.parents.values == root]].sum()
    return _negative_log_share(taxonomy, np.maximum(totals, totals[totals > 0].min()))


def _descendants(taxonomy: Taxonomy) -> np.ndarray:
    return np.bincount(taxonomy.ancestors.values, minlength=taxonomy.size)


def _negative_log_share(taxonomy: Taxonomy, totals: np.ndarray) -> np.ndarray:
    return _never_falling(taxonomy, np.log(taxonomy.component_max(totals) / totals))


def _never_falling(taxonomy: Taxonomy, ic: np.ndarray) -> np.ndarray:
    # A child below its parent would push Lin above 1 and JCN below 0.
    ic = np.maximum.reduceat(ic[taxonomy.ancestors.values], taxonomy.ancestors.offsets[:-1])
    outside = taxonomy.component == OUTSIDE
    ic[outside] = ic[~outside].max(initial=0) or 1
    return ic
