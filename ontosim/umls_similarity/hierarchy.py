"""The graph as UMLS::Similarity sees it: the config's edges, under one root. Nodes are numbers."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import networkx as nx
import numpy as np

from ontology_store.arrays.ragged import Ragged

OUTSIDE = -1


class Hierarchy:
    def __init__(
        self, edges: np.ndarray, hang_under: np.ndarray, closing: Sequence[tuple[int, int]] = ()
    ) -> None:
        """`edges` are distinct (child, parent) rows, and `closing` those that close cycles.

        `hang_under` gives each node the parent that it takes if it has none, or OUTSIDE. The root,
        C0000000, is the node after the last.
        """
        self.root = len(hang_under)
        size = self.root + 1
        self._inside = np.append(hang_under != OUTSIDE, True)
        self.size = int(self._inside.sum())

        # A cycle has no longest way up, so its closing edge counts for paths but not for depth.
        is_closing = np.isin(edges @ [size, 1], [low * size + high for low, high in closing])
        has_parent = np.bincount(edges[~is_closing, 0], minlength=self.root) > 0
        hung = np.flatnonzero(~has_parent & (hang_under != OUTSIDE))
        hanging = np.column_stack([hung, hang_under[hung]])
        self.longest_depth = _longest_depths(np.concatenate([edges[~is_closing], hanging]), size)
        self.depth_in_edges = max(self.longest_depth) - 1
        self.roots_and_hung = set(hung.tolist())

        self._edges = np.concatenate([edges, hanging])
        self._parents = Ragged.from_pairs(self._edges[:, 0], self._edges[:, 1], size)
        self._children = Ragged.from_pairs(self._edges[:, 1], self._edges[:, 0], size)
        self.ancestors = lru_cache(50_000)(self._ancestors)

    def __contains__(self, node: int) -> bool:
        return node <= self.root and bool(self._inside[node])

    def _ancestors(self, node: int) -> dict[int, int]:
        """The node and all above it, each with the fewest edges up to it; none if it is outside."""
        return _distances(self._parents, node) if node in self else {}

    def descendants(self, node: int) -> set[int]:
        return _distances(self._children, node).keys() - {node}

    def child_count(self, node: int) -> int:
        return len(self._children.row(node))

    @cached_property
    def leaves(self) -> set[int]:
        return set(np.flatnonzero(self._inside & (self._children.lengths() == 0)).tolist())

    def shortest_depth(self, node: int) -> int:
        return self.ancestors(node)[self.root] + 1

    def undirected_length(self, a: int, b: int) -> int:
        """Nodes on the shortest walk that leaves either end by going up, then turns freely."""
        return 1 + min(
            len(nx.bidirectional_shortest_path(self._undirected, parent, end))
            for start, end in ((a, b), (b, a))
            for parent in self._parents.row(start).tolist()
        )

    @cached_property
    def _undirected(self) -> nx.Graph:
        return nx.Graph(self._edges.tolist())


def _longest_depths(edges: np.ndarray, size: int) -> list[int]:
    """Each round settles one more level."""
    children, parents = edges.T
    depth = np.ones(size, np.int64)
    while (depth[children] <= depth[parents]).any():
        np.maximum.at(depth, children, depth[parents] + 1)
    return depth.tolist()


def _distances(links: Ragged, start: int) -> dict[int, int]:
    """The fewest links to each node that can be reached."""
    distances, queue = {start: 0}, [start]
    for node in queue:
        for other in links.row(node).tolist():
            if other not in distances:
                distances[other] = distances[node] + 1
                queue.append(other)
    return distances
