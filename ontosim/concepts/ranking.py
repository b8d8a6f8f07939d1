"""Ranking annotated sets, such as diseases, by how well each matches a query's terms."""

import numpy as np

from measures import information
from ontology_store.arrays.ragged import Ragged, distinct
from ontology_store.errors import InputError
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import Concept, RankedSet, TermMatch
from ontosim.concepts.term_measure import best_of

# A patient shows a few of a disease's signs, so the signs that go unseen count for less.
QUERY_WEIGHT = 0.75


class Ranker:
    """Each term takes its best match by Resnik's measure, with IC counted from the sets.

    The score is a weighted mean of two shares: of the query's information that the set holds, and
    of the set's that the query holds.
    """

    def __init__(self, hierarchy: Hierarchy, collection: str) -> None:
        stored, taxonomy = hierarchy.stored, hierarchy.stored.taxonomy
        sets = stored.annotations(collection)
        numbers = stored.find_ids({id_ for one in sets for id_ in one.members})
        # A rebuild may have dropped some of the concepts, and will have said so.
        lists = [[numbers[id_][0] for id_ in one.members if id_ in numbers] for one in sets]
        self._names = [(one.id, one.name) for one, own in zip(sets, lists, strict=True) if own]
        if not self._names:
            raise InputError(f"No concept of {collection} is in {stored.name} now. Annotate again.")
        concepts = Ragged.from_lists([own for own in lists if own])
        used, columns = np.unique(concepts.values, return_inverse=True)
        rows = stored.concepts(used)
        self._concepts = [Concept(rows[number].id, rows[number].name) for number in used.tolist()]
        self._members = Ragged(concepts.offsets, columns)  # of places in `_concepts`

        set_nodes = taxonomy.concept_nodes.unite(concepts)
        member_nodes = taxonomy.concept_nodes.take(used)
        self._ic = information.from_counts(taxonomy, set_nodes, np.ones(set_nodes.size))
        resnik = hierarchy.measure_with("res", self._ic)
        self._to_sets, self._to_members = resnik.against(set_nodes), resnik.against(member_nodes)
        self._member_ic = self._information(member_nodes)
        self._set_ic = self._sum_by_set(self._member_ic)

    def rank(self, query: Resolved, k: int) -> list[RankedSet]:
        query = query[query.known]
        if not len(query):
            raise InputError("There is no known term to rank by. Give at least one.")
        query = query[distinct(query.numbers.values[query.numbers.offsets[:-1]])]
        term_ic, to_members = self._information(query.nodes), self._to_members(query.nodes)
        of_query = _share(self._to_sets(query.nodes).sum(axis=0), term_ic.sum())
        of_set = _share(self._sum_by_set(to_members.max(axis=0)), self._set_ic)
        scores = QUERY_WEIGHT * of_query + (1 - QUERY_WEIGHT) * of_set

        firsts = query.numbers.values[query.numbers.offsets[:-1]].tolist()
        rows = query.stored.concepts(firsts)
        terms = [Concept(rows[number].id, rows[number].name) for number in firsts]
        held = _share(to_members, term_ic[:, None])
        return [
            RankedSet(*self._names[row], score, self._matches(terms, held, row))
            for row, score in best_of(np.arange(len(scores)), scores, k).items()
        ]

    def _matches(self, terms: list[Concept], held: np.ndarray, row: int) -> list[TermMatch]:
        """Of members that hold as much of a term, the most general is the closest to it."""
        members = self._members.row(row)
        members = members[np.argsort(self._member_ic[members], kind="stable")]
        shares = held[:, members]
        best, scores = members[shares.argmax(axis=1)].tolist(), shares.max(axis=1).tolist()
        return [
            TermMatch(term, self._concepts[member] if score else None, score)
            for term, member, score in zip(terms, best, scores, strict=True)
        ]

    def _information(self, nodes: Ragged) -> np.ndarray:
        return np.maximum.reduceat(self._ic[nodes.values], nodes.offsets[:-1])

    def _sum_by_set(self, by_member: np.ndarray) -> np.ndarray:
        return np.add.reduceat(by_member.take(self._members.values), self._members.offsets[:-1])


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Only a root has no information, and no share of it is held."""
    return np.minimum(part / np.where(whole > 0, whole, 1), 1)
