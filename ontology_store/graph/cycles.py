"""Finding the edges to drop so that a hierarchy has no cycle."""

from collections.abc import Sequence

import networkx as nx
import numpy as np


def edges_closing_cycles(edges: np.ndarray, keys: Sequence[str]) -> list[tuple[int, int]]:
    """The (child, parent) edges to drop. The choice depends on keys, never on file order.

    Within each knot of cycles, nodes are ordered by their distance from where the rest of the
    hierarchy enters it, then by key. Edges that point against that order go, so every node that
    had a way to a root keeps one.
    """
    children, parents = edges.T
    is_parent = np.bincount(parents, minlength=len(keys)) > 0
    # A leaf lies on no cycle, and most nodes are leaves.
    downwards = nx.DiGraph(edges[is_parent[children]][:, ::-1].tolist())
    dropped = list(nx.selfloop_edges(downwards))
    downwards.remove_edges_from(dropped)
    for knot in nx.strongly_connected_components(downwards):
        if len(knot) == 1:
            continue
        entries = [node for node in knot if not knot.issuperset(downwards.predecessors(node))]
        inner = downwards.subgraph(knot)
        layers = nx.bfs_layers(inner, entries or [min(knot, key=keys.__getitem__)])
        order = {node: (level, keys[node]) for level, layer in enumerate(layers) for node in layer}
        dropped += [(child, up) for up, child in inner.edges if order[up] > order[child]]
    return sorted(dropped, key=lambda edge: (keys[edge[0]], keys[edge[1]]))
