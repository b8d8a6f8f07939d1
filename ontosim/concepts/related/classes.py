"""The classes that concepts belong to outside the hierarchy, such as a drug's actions."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from ontology_store.arrays.ragged import Ragged
from ontology_store.reader import StoredOntology

RELATIONS = ("pharmacological_action", "has_role", "chemical_class", "part_of")


class Classes:
    """A class weighs its inverse frequency, so "xenobiotic" counts for little beside "statin"."""

    def __init__(self, stored: StoredOntology) -> None:
        self._stored = stored
        links = {(row.subject, row.object) for row in stored.relations_named(RELATIONS)}
        self._ids = sorted({class_id for _, class_id in links})
        # A class that is itself a concept is its own member, and so is close to its drugs.
        links.update((class_id, class_id) for class_id in self._ids)
        numbers = stored.find_ids({member for member, _ in links})
        column_of = {class_id: column for column, class_id in enumerate(self._ids)}
        cells = sorted({(numbers[m][0], column_of[c]) for m, c in links if m in numbers})
        rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
        members = len(np.unique(rows))
        weights = np.log((members + 1) / np.bincount(columns)[columns])
        weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
        shape = (stored.concept_count, len(self._ids))
        self.vectors = csr_array((weights, (rows, columns)), shape)  # by concept, at unit length

    def vectors_of(self, concepts: Ragged) -> csr_array:
        """Of each row's first concept; zeros where it has none."""
        lengths = np.minimum(concepts.lengths(), 1)
        firsts = Ragged.from_lengths(lengths, concepts.values[concepts.offsets[:-1][lengths > 0]])
        shape = (concepts.size, self.vectors.shape[0])
        chosen = csr_array((np.ones(len(firsts.values)), firsts.values, firsts.offsets), shape)
        return chosen @ self.vectors

    def shared(self, a: csr_array, b: csr_array, count: int) -> list[str]:
        """The names of the rarest classes that two vectors have in common."""
        both = csr_array(a * b)
        return self._names(both.indices[np.argsort(-both.data, kind="stable")[:count]])

    def _names(self, columns: Iterable[int]) -> list[str]:
        ids = [self._ids[column] for column in columns]
        labels = self._stored.labels(ids)
        return [labels.get(id_, id_) for id_ in ids]
