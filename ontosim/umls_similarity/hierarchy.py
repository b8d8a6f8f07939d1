"""The graph as UMLS::Similarity sees it: the config's edges, under C0000000."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

import networkx as nx
import numpy as np

from ontology_store.graph.cycles import edges_closing_cycles

ROOT = "C0000000"


class Hierarchy:
    """C0000000 is above each source's root, and a parentless node hangs under its source's."""

    def __init__(
        self, edges: Mapping[str, Iterable[tuple[str, str]]], roots: Mapping[str, str]
    ) -> None:
        """Each source has its (child, parent) edges and its root, which may be C0000000 itself."""
        self._graph = nx.DiGraph()  # from child to parent
        self._graph.add_node(ROOT)
        tops = set(roots.values()) - {ROOT}
        self._graph.add_edges_from((top, ROOT) for top in tops)
        root_of: dict[str, str] = {}
        for source in sorted(edges):
            for child, parent in edges[source]:
                if child not in tops:
                    self._graph.add_edge(child, parent)
                root_of.setdefault(child, roots[source])
                root_of.setdefault(parent, roots[source])

        # A cycle has no longest way up, so its closing edge counts for paths but not for depth.
        closing = _edges_closing_cycles(self._graph)
        self._graph.remove_edges_from(closing)
        hung = [node for node in root_of if not self._graph.succ.get(node)]
        self._graph.add_edges_from((node, root_of[node]) for node in hung)
        self.longest_depth: dict[str, int] = {}
        for node in reversed(list(nx.topological_sort(self._graph))):
            depths = (self.longest_depth[parent] for parent in self._graph.succ[node])
            self.longest_depth[node] = 1 + max(depths, default=0)
        self._graph.add_edges_from(closing)

        self.roots_and_hung = {*tops, *hung}
        self.depth_in_edges = max(self.longest_depth.values()) - 1
        self.ancestors = lru_cache(50_000)(self._ancestors)

    def __contains__(self, node: str) -> bool:
        return node in self._graph

    def __len__(self) -> int:
        return len(self._graph)

    def _ancestors(self, node: str) -> dict[str, int]:
        """The node and all above it, each with the fewest edges up to it; none if it is outside."""
        if node not in self._graph:
            return {}
        return nx.single_source_shortest_path_length(self._graph, node)

    def descendants(self, node: str) -> set[str]:
        return nx.ancestors(self._graph, node)  # networkx's name, as the edges point up

    def child_count(self, node: str) -> int:
        return self._graph.in_degree(node)

    @cached_property
    def leaves(self) -> set[str]:
        return {node for node, children in self._graph.in_degree if not children}

    def shortest_depth(self, node: str) -> int:
        return self.ancestors(node)[ROOT] + 1

    def undirected_length(self, a: str, b: str) -> int:
        """Nodes on the shortest walk that leaves either end by going up, then turns freely."""
        undirected = self._graph.to_undirected(as_view=True)
        return 1 + min(
            len(nx.bidirectional_shortest_path(undirected, parent, end))
            for start, end in ((a, b), (b, a))
            for parent in self._graph.succ[start]
        )


def _edges_closing_cycles(graph: nx.DiGraph) -> list[tuple[str, str]]:
    keys = list(graph)
    numbers = {key: number for number, key in enumerate(keys)}
    ends = np.fromiter((numbers[end] for edge in graph.edges for end in edge), np.int64)
    closing = edges_closing_cycles(ends.reshape(-1, 2), keys)
    return [(keys[child], keys[parent]) for child, parent in closing]
