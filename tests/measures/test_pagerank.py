"""ADW's two parts, against networkx and by hand."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from measures import pagerank
from ontosim.store import ontologies_of


def test_pagerank_equals_networkx(small):
    taxonomy = ontologies_of(small).stored("drugs").taxonomy
    graph = nx.Graph(
        zip(taxonomy.parents.rows().tolist(), taxonomy.parents.values.tolist(), strict=True)
    )
    restarts = {1: 0.25, taxonomy.size - 1: 0.75}
    expected = nx.pagerank(graph, 0.85, restarts, tol=1e-10, max_iter=1000)
    starts = sparse.csr_array([[restarts.get(node, 0) for node in range(taxonomy.size)]])
    found = pagerank.personalised_pagerank(pagerank.transitions(taxonomy), starts)
    assert found.toarray()[0] == pytest.approx([expected[n] for n in sorted(expected)], abs=1e-4)


def test_weighted_overlap_by_hand():
    ranked = pagerank.rankings(sparse.csr_array([[0.2, 0.5, 0.3, 0], [0.6, 0, 0.1, 0.3]]))
    assert [ranked.row(0).tolist(), ranked.row(1).tolist()] == [[1, 2, 0], [0, 3, 2]]
    # Node 0 has ranks 3 and 1, and node 2 has ranks 2 and 3.
    expected = (1 / 4 + 1 / 5) / (1 / 2 + 1 / 4 + 1 / 6)
    assert pagerank.weighted_overlap(ranked.row(0), ranked.row(1)) == pytest.approx(expected)
    assert pagerank.weighted_overlap(ranked.row(0), ranked.row(0)) == pytest.approx(1)
    assert pagerank.weighted_overlap(ranked.row(0), np.array([7])) == 0
