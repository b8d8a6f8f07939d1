"""The frozen hierarchy that every score is computed from."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from ontology_store.arrays.ragged import Ragged

OUTSIDE = -1
NO_CONCEPT = -1


@dataclass(frozen=True)
class Taxonomy:
    """Nodes are numbered by depth, so every parent comes before its children."""

    parents: Ragged
    ancestors: Ragged  # of each node, ascending, the node itself last
    distances: np.ndarray  # the fewest edges up to each of `ancestors.values`
    depth: np.ndarray  # nodes on the longest way up; a root has 1
    component: np.ndarray  # which separate taxonomy holds the node, or OUTSIDE
    owner: np.ndarray  # the node's concept, or NO_CONCEPT
    concept_nodes: Ragged

    @property
    def size(self) -> int:
        return len(self.depth)

    def component_max(self, values: np.ndarray) -> np.ndarray:
        """For each node, the greatest value in its taxonomy; outside any, the greatest of all."""
        result = np.full(self.size, values.max(), np.float64)
        for component in range(self.component.max() + 1):
            inside = self.component == component
            result[inside] = values[inside].max()
        return result

    def way_up(self, node: int, ancestor: int) -> list[int]:
        """A shortest path from a node to one of its ancestors, both included."""
        path = [node]
        while path[-1] != ancestor:
            parents = self.parents.row(path[-1]).tolist()
            path.append(min(parents, key=lambda parent: self._edges_up(parent, ancestor)))
        return path

    def _edges_up(self, node: int, ancestor: int) -> float:
        found = np.flatnonzero(self.ancestors.row(node) == ancestor)
        return self.distances[self.ancestors.offsets[node] + found[0]] if len(found) else np.inf

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays = {}
        for name, value in vars(self).items():
            if isinstance(value, Ragged):
                arrays[f"{name}.offsets"] = value.offsets
                arrays[f"{name}.values"] = value.values
            else:
                arrays[name] = value
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Taxonomy":
        parts: dict = {
            field.name: Ragged(arrays[f"{field.name}.offsets"], arrays[f"{field.name}.values"])
            if field.type is Ragged
            else arrays[field.name]
            for field in fields(cls)
        }
        return cls(**parts)
