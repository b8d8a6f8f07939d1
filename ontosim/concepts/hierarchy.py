"""One stored ontology with its measures: what concept queries and sentence methods both use."""

from functools import cached_property

import numpy as np

from measures.concepts import build_measure
from measures.protocol import Measure, MeasureInputs, TypedEdges
from ontology_store.arrays.ragged import Ragged
from ontology_store.reader import StoredOntology
from ontosim.concepts.results import Concept


class Hierarchy:
    def __init__(self, stored: StoredOntology) -> None:
        self.stored = stored
        self._measures: dict[tuple[str, str, bool, float], Measure] = {}

    def measure(self, name: str, ic: str, scaled: bool, floor: float = 0) -> Measure:
        key = (name, ic, scaled, floor)
        if key not in self._measures:
            self._measures[key] = self.measure_with(name, self.stored.ic(ic), scaled, floor)
        return self._measures[key]

    def measure_with(
        self, name: str, ic: np.ndarray, scaled: bool = False, floor: float = 0
    ) -> Measure:
        """With information content that is not in the store."""
        inputs = MeasureInputs(self.stored.taxonomy, ic, scaled, floor, lambda: self._typed_edges)
        return build_measure(name, inputs)

    def route(
        self, measure: Measure, a: np.ndarray, b: np.ndarray
    ) -> tuple[Concept | None, list[Concept]]:
        """The common ancestor behind the score of two sets of nodes, and the path through it."""
        route = measure.route(a, b)
        if route is None:
            return None, []
        path = self.concepts_at(np.array(route.path))
        return path[route.path.index(route.ancestor)], path

    def concepts_at(self, nodes: np.ndarray) -> list[Concept]:
        rows = self.stored.nodes(nodes)
        return [Concept(rows[node].id, rows[node].name) for node in nodes.tolist()]

    @cached_property
    def _typed_edges(self) -> TypedEdges | None:
        """Any other relation that a build put in the hierarchy counts as part-of does."""
        stored = self.stored
        if stored.format != "obo":  # elsewhere, the hierarchy's relations are names for is-a
            return None
        rows = stored.relations_named({"is_a", "part_of", *stored.relation_counts(True)})
        if all(row.relation == "is_a" and row.hierarchical for row in rows):
            return None
        numbers = stored.concept_numbers
        rows = [row for row in rows if row.subject in numbers and row.object in numbers]
        node_of = stored.taxonomy.concept_nodes.values  # an OBO term is one node
        children = node_of[[numbers[row.subject] for row in rows]]
        parents = node_of[[numbers[row.object] for row in rows]]
        is_a = np.array([row.relation == "is_a" for row in rows], bool)
        by_child = Ragged.from_pairs(children, np.arange(len(rows)), stored.taxonomy.size)
        return TypedEdges(Ragged(by_child.offsets, parents[by_child.values]), is_a[by_child.values])
