"""One stored ontology with its measures: what concept queries and sentence methods both use."""

import numpy as np

from measures.concepts import Measure, check_measure
from ontology_store.reader import StoredOntology
from ontosim.concepts.results import Concept


class Hierarchy:
    def __init__(self, stored: StoredOntology) -> None:
        self.stored = stored
        self._measures: dict[tuple[str, str, bool, float], Measure] = {}

    def measure(self, name: str, ic: str, scaled: bool, floor: float = 0) -> Measure:
        key = (name, ic, scaled, floor)
        if key not in self._measures:
            check_measure(name)
            values = self.stored.ic(ic)
            self._measures[key] = Measure(name, self.stored.taxonomy, values, scaled, floor)
        return self._measures[key]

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
