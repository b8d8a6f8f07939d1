"""From loose nodes and edges to a checked, frozen taxonomy."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ontology_store.arrays.ragged import Ragged, offsets_of
from ontology_store.errors import InputError
from ontology_store.graph.cycles import edges_closing_cycles
from ontology_store.graph.taxonomy import NO_CONCEPT, OUTSIDE, Taxonomy
from ontology_store.records import Concept, Heading

MAX_DEPTH = 10_000
MAX_ANCESTOR_LINKS = 200_000_000
VIRTUAL_ROOT = "(root)"


@dataclass(frozen=True)
class Frozen:
    taxonomy: Taxonomy
    keys: list[str]  # by node number
    labels: dict[str, str]  # of the nodes that are no concept
    dropped: list[tuple[str, str]]  # (child, parent) edges that closed a cycle


class Hierarchy:
    """Collects a hierarchy in any order, and freezes it once."""

    def __init__(self) -> None:
        self.concepts: dict[str, int] = {}
        self._nodes: dict[str, int] = {}
        self._positions: dict[str, list[int]] = {}
        self._owners: list[int] = []
        self._taxonomies: list[str | None] = []
        self._labels: dict[str, str] = {}
        self._edges: list[tuple[str, str]] = []

    def add_concept(self, concept: Concept) -> int:
        known = concept.id in self.concepts
        number = self.concepts.setdefault(concept.id, len(self.concepts))
        if not concept.positions and not known:
            self._add_node(concept.id, number, concept.taxonomy)
        for position in concept.positions:
            if position not in self._nodes:
                node = self._add_node(position, number, concept.taxonomy)
                self._positions.setdefault(concept.id, []).append(node)
            elif self._owners[self._nodes[position]] != number:
                raise InputError(
                    f"Position {position} belongs to {concept.id} and to another concept. "
                    "Build from the files of one release, in one format."
                )
        return number

    def add_heading(self, heading: Heading) -> None:
        self._labels[heading.key] = heading.label
        self._add_node(heading.key, NO_CONCEPT, "")

    def add_edge(self, child: str, parent: str) -> None:
        self._edges.append((child, parent))

    def dangling(self) -> list[Concept]:
        """A bare concept for each end of an edge that no record describes."""
        found = {}
        for edge in self._edges:
            for end, other in (edge, edge[::-1]):
                if end not in self._nodes and end not in self._positions:
                    taxonomy = self._taxonomies[self._nodes[other]] if other in self._nodes else ""
                    found[end] = Concept(end, end, taxonomy=taxonomy)
        return list(found.values())

    def freeze(self) -> Frozen:
        edges = self._numbered_edges()
        for node in np.unique(edges).tolist():
            self._taxonomies[node] = self._taxonomies[node] or ""
        keys = list(self._nodes)
        dropped = edges_closing_cycles(edges, keys)
        if dropped:
            edges = edges[~np.isin(_packed(edges), _packed(np.array(dropped)))]
        names = sorted({name for name in self._taxonomies if name is not None})
        edges = self._join_roots(edges, names)
        keys = list(self._nodes)

        depth = _depths(edges, keys)
        order = np.argsort(depth, kind="stable")
        edges = np.argsort(order)[edges]
        parents = Ragged.from_pairs(edges[:, 0], edges[:, 1], len(keys))
        component = [OUTSIDE if name is None else names.index(name) for name in self._taxonomies]
        owner = np.array(self._owners, np.int32)[order]
        owned = np.flatnonzero(owner != NO_CONCEPT)
        taxonomy = Taxonomy(
            parents,
            *_ancestors(parents, depth[order]),
            depth=depth[order],
            component=np.array(component, np.int32)[order],
            owner=owner,
            concept_nodes=Ragged.from_pairs(owner[owned], owned, len(self.concepts)),
        )
        return Frozen(
            taxonomy,
            [keys[node] for node in order.tolist()],
            self._labels,
            [(keys[child], keys[parent]) for child, parent in dropped],
        )

    def _add_node(self, key: str, owner: int, taxonomy: str | None) -> int:
        if key in self._nodes:
            raise InputError(f"The id {key!r} is in use for something else. Give it another id.")
        self._nodes[key] = len(self._owners)
        self._owners.append(owner)
        self._taxonomies.append(taxonomy)
        return self._nodes[key]

    def _numbered_edges(self) -> np.ndarray:
        nodes, positions = self._nodes, self._positions
        packed = np.fromiter(
            (
                low << 32 | high
                for child, parent in self._edges
                for low in ((nodes[child],) if child in nodes else positions[child])
                for high in ((nodes[parent],) if parent in nodes else positions[parent])
            ),
            np.int64,
        )
        packed = np.unique(packed)
        return np.stack([packed >> 32, packed & 0xFFFFFFFF], axis=1)

    def _join_roots(self, edges: np.ndarray, names: list[str]) -> np.ndarray:
        parentless = np.flatnonzero(np.bincount(edges[:, 0], minlength=len(self._nodes)) == 0)
        for name in names:
            roots = [node for node in parentless.tolist() if self._taxonomies[node] == name]
            if len(roots) > 1:
                key = f"{name} {VIRTUAL_ROOT}".strip()
                self._labels[key] = key
                top = self._add_node(key, NO_CONCEPT, name)
                edges = np.concatenate([edges, [(root, top) for root in roots]])
        return edges


def _packed(edges: np.ndarray) -> np.ndarray:
    return edges[:, 0].astype(np.int64) << 32 | edges[:, 1]


def _depths(edges: np.ndarray, keys: list[str]) -> np.ndarray:
    children = Ragged.from_pairs(edges[:, 1], edges[:, 0], len(keys))
    waiting = np.bincount(edges[:, 0], minlength=len(keys))
    depth = np.zeros(len(keys), np.int32)
    frontier = np.flatnonzero(waiting == 0)
    level = 0
    while len(frontier):
        level += 1
        if level > MAX_DEPTH:
            raise InputError(
                f"{keys[frontier[0]]} lies more than {MAX_DEPTH:,} levels deep, which is the "
                "limit. Check that the file's links are parent links."
            )
        depth[frontier] = level
        reached, times = np.unique(children.take(frontier).values, return_counts=True)
        waiting[reached] -= times
        frontier = reached[waiting[reached] == 0]
    return depth


def _ancestors(parents: Ragged, depth: np.ndarray) -> tuple[Ragged, np.ndarray]:
    """Each node's ancestors are its parents', one edge farther. It goes level by level."""
    size = len(depth)
    offsets = np.zeros(size + 1, np.int64)
    values, distances = np.empty(size, np.uint32), np.empty(size, np.uint16)
    cuts = np.union1d(np.flatnonzero(np.diff(depth)) + 1, [*range(0, size, 8192), size])
    for start, stop in pairwise(cuts.tolist()):
        nodes = np.arange(start, stop)
        above = parents.take(nodes)
        spans, places = Ragged(offsets, values).locate(above.values)
        child = np.repeat(above.rows(), np.diff(spans))
        # One sort of (child, ancestor, distance) puts each shortest distance first.
        inherited = child << 48 | values[places].astype(np.int64) << 16 | distances[places] + 1
        links = np.sort(np.concatenate([inherited, (nodes - start) << 48 | nodes << 16]))
        links = links[np.diff(links >> 16, prepend=-1) != 0]
        offsets[start : stop + 1] = offsets[start] + offsets_of(np.bincount(links >> 48))
        if offsets[stop] > MAX_ANCESTOR_LINKS:
            raise InputError(
                f"The hierarchy has over {MAX_ANCESTOR_LINKS:,} links from a node to an ancestor, "
                "which is the limit. Build from fewer sources or relations."
            )
        if offsets[stop] > len(values):
            room = offsets[stop] * 3 // 2
            values, distances = np.resize(values, room), np.resize(distances, room)
        values[offsets[start] : offsets[stop]] = links >> 16 & 0xFFFFFFFF
        distances[offsets[start] : offsets[stop]] = links & 0xFFFF
    return Ragged(offsets, values[: offsets[-1]]), distances[: offsets[-1]]
