from itertools import product

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.reference import Reference

# Figure 1 of Wang et al. (2007).
PAPER = [
    ("43231", "is_a", "43229"),
    ("43231", "is_a", "43227"),
    ("43229", "is_a", "43226"),
    ("43227", "is_a", "43226"),
    ("43226", "is_a", "5575"),
    ("43229", "part_of", "5622"),
    ("5622", "part_of", "5623"),
    ("5623", "is_a", "5575"),
]


def obo(edges):
    stanzas = {end: [f"[Term]\nid: GO:{end}\nname: term {end}"] for e in edges for end in e[::2]}
    for child, relation, parent in edges:
        tag = "is_a:" if relation == "is_a" else f"relationship: {relation}"
        stanzas[child].append(f"{tag} GO:{parent}")
    return "format-version: 1.2\n\n" + "\n\n".join(map("\n".join, stanzas.values())) + "\n"


@pytest.mark.parametrize("hierarchy", [["is_a"], ["is_a", "part_of"]])
def test_worked_example_of_the_paper(built, hierarchy):
    go = built("obo", obo(PAPER), hierarchy=hierarchy)
    total = 1 + 0.8 + 0.8 + 0.64 + 0.512 + 0.48 + 0.288
    # The root's only value is its own 1, so the score shows 43231's value for it, and its total.
    assert go.similarity("GO:43231", "GO:5575", "wang") == pytest.approx((0.512 + 1) / (total + 1))
    # 43229 has 1, 0.8 (43226), 0.64 (5575), 0.6 (5622) and 0.36 (5623), and all are shared.
    expected = (total - 1 - 0.8 + 3.4) / (total + 3.4)
    assert go.similarity("GO:43231", "GO:43229", "wang") == pytest.approx(expected)
    path = go.explain("GO:43231", "GO:5622", "wang").path
    assert [step.id for step in path] == ["GO:43231", "GO:43229", "GO:5622"]


ENDS = st.sampled_from("1234567")


@given(
    st.sets(st.tuples(ENDS, st.sampled_from(["is_a", "part_of", "regulates"]), ENDS), min_size=1)
)
def test_it_equals_networkx_though_part_of_closes_cycles(built, edges):
    edges = [(a, "part_of" if r == "is_a" and a <= b else r, b) for a, r, b in sorted(edges)]
    go, reference = built("obo", obo(edges)), Reference(nx.DiGraph({"x": []}))
    reference.graph.add_nodes_from(end for edge in edges for end in edge[::2])
    for relation, weight in [("part_of", 0.6), ("is_a", 0.8)]:
        reference.graph.add_edges_from((e[::2] for e in edges if e[1] == relation), weight=weight)
    ends = sorted(set(reference.graph) - {"x"})
    ids = [f"GO:{end}" for end in ends]
    expected = [reference.wang(a, b) for a, b in product(ends, ends)]
    assert go.matrix(ids, ids, "wang").ravel() == pytest.approx(expected)
    reasons = go.explain(ids[0], ids[-1], "wang")
    assert bool(reasons.path) == (reasons.score > 0)
