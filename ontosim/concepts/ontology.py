"""One ontology of a store, and the concept queries on it."""

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from measures import groups, information
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError, unknown_choice
from ontology_store.records import Rank, name_key
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.concepts.linker import type_members
from ontosim.concepts.resolved import Resolved, Terms, resolve
from ontosim.concepts.results import (
    Concept,
    ConceptDetails,
    ConceptExplanation,
    Neighbour,
)
from ontosim.concepts.terms import TermResolver
from ontosim.support.sequences import by_position, is_missing, listed

if TYPE_CHECKING:
    import networkx


class Ontology:
    """Terms are names or ids. `ic` names a table of information content, from `ic_names`."""

    def __init__(
        self, hierarchy: Hierarchy, resolver: TermResolver, store: Mapping[str, "Ontology"]
    ) -> None:
        stored = hierarchy.stored
        self.name, self.source = stored.name, stored.source
        self.version, self.licence = stored.version, stored.licence
        self._hierarchy, self._stored = hierarchy, stored
        self._resolver, self._store = resolver, store

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, (self._store, self.name)

    def __repr__(self) -> str:
        return f"<Ontology {self.name} {self.version}>"

    @property
    def ic_names(self) -> list[str]:
        return list(self._stored.ic_names)

    def resolve(
        self, terms: Terms, *, approximate: bool = False, allow_unknown: bool = False
    ) -> Resolved:
        """An unknown term is an error, or with `allow_unknown` scores NaN, as a missing value does.

        With `approximate`, the linker's near match is tried first.
        """
        if isinstance(terms, Resolved):
            if terms.stored.fingerprint != self._stored.fingerprint:
                raise InputError(
                    f"These terms were not resolved in {self.name}. Resolve them here."
                )
            return terms
        terms = [terms] if isinstance(terms, str) else list(by_position(terms))
        return resolve(
            self._stored,
            self._resolver,
            terms,
            approximate=approximate,
            allow_unknown=allow_unknown,
        )

    def similarity(
        self, a: str, b: str, measure: str = "path", *, ic: str = "seco", scaled: bool = False
    ) -> float:
        return float(self.pairs([a], [b], measure, ic=ic, scaled=scaled)[0])

    def pairs(
        self, a: Terms, b: Terms, measure: str = "path", *, ic: str = "seco", scaled: bool = False
    ) -> np.ndarray:
        """The score of each term of `a` with the term of `b` in the same place."""
        kernel, a, b = (
            self._hierarchy.measure(measure, ic, scaled),
            self.resolve(a),
            self.resolve(b),
        )
        if len(a) != len(b):
            raise InputError(
                f"pairs got {len(a)} and {len(b)} terms. Give equal numbers, or use matrix."
            )
        scores = kernel.pairs(a.nodes, b.nodes)
        scores[~a.known] = scores[~b.known] = np.nan
        return scores

    def matrix(
        self, a: Terms, b: Terms, measure: str = "path", *, ic: str = "seco", scaled: bool = False
    ) -> np.ndarray:
        kernel, a, b = (
            self._hierarchy.measure(measure, ic, scaled),
            self.resolve(a),
            self.resolve(b),
        )
        scores = kernel.matrix(a.nodes, b.nodes)
        scores[~a.known] = scores[:, ~b.known] = np.nan
        return scores

    def explain(
        self,
        a: str | Resolved,
        b: str | Resolved,
        measure: str = "path",
        *,
        ic: str = "seco",
        scaled: bool = False,
    ) -> ConceptExplanation:
        left, right = self._one(a), self._one(b)
        kernel = self._hierarchy.measure(measure, ic, scaled)
        score = float(kernel.pairs(left.nodes, right.nodes)[0])
        return ConceptExplanation(
            score, *self._hierarchy.route(kernel, left.nodes.values, right.nodes.values)
        )

    def nearest(
        self,
        term: str | Resolved,
        k: int = 10,
        measure: str = "path",
        *,
        within: str | None = None,
        types: Sequence[str] = (),
        ic: str = "seco",
    ) -> list[Neighbour]:
        """The k closest other concepts, from a scan of all. `within` names a branch's top."""
        if k < 1:
            raise InputError(f"k is {k}. Ask for 1 neighbour or more.")
        taxonomy, query = self._stored.taxonomy, self._one(term)
        wanted = np.ones(self._stored.concept_count, bool)
        if within is not None:
            is_top = np.zeros(taxonomy.size, bool)
            is_top[self._one(within).nodes.values] = True
            below = taxonomy.ancestors.where(is_top[taxonomy.ancestors.values]).lengths() > 0
            wanted &= np.isin(np.arange(len(wanted)), taxonomy.owner[below])
        if types:
            members = type_members([self._stored], listed(types))
            wanted &= np.isin(np.arange(len(wanted)), list(members[0]))
        wanted[query.numbers.values] = False
        candidates = np.flatnonzero(wanted)
        partners = Ragged.from_lengths(np.array([len(candidates)]), candidates)
        kernel = self._hierarchy.measure(measure, ic, False)
        scores = kernel.one_to_many(query.nodes, taxonomy.concept_nodes, partners)
        best = np.argsort(-scores, kind="stable")[:k]
        rows = self._stored.concepts(candidates[best])
        return [Neighbour(*rows[candidates[i]][:2], float(scores[i])) for i in best]

    def lookup(self, term: str | Resolved, *, ic: str = "seco") -> list[ConceptDetails]:
        """Every concept that the term may mean."""
        taxonomy, values = self._stored.taxonomy, self._stored.ic(ic)
        details = []
        for number in self._one(term).numbers.values.tolist():
            row, nodes = self._stored.concept(number), taxonomy.concept_nodes.row(number)
            names = self._stored.names_of(number)
            keys = [node.key for node in self._stored.nodes(nodes).values()]
            children = taxonomy.parents.rows()[np.isin(taxonomy.parents.values, nodes)]
            details.append(
                ConceptDetails(
                    row.id,
                    row.name,
                    [name.text for name in names if Rank.LABEL < name.rank < Rank.NARROWER],
                    [id_ for id_ in self._stored.alt_ids_of(number) if id_ not in keys],
                    row.types,
                    [] if keys == [row.id] else keys,
                    list(
                        dict.fromkeys(
                            self._hierarchy.concepts_at(taxonomy.parents.take(nodes).values)
                        )
                    ),
                    list(dict.fromkeys(self._hierarchy.concepts_at(children))),
                    int(taxonomy.depth[nodes].max()),
                    float(values[nodes].max()),
                )
            )
        return details

    def complete(self, prefix: str, limit: int = 10) -> list[Concept]:
        """Names that start with `prefix`, the shortest first, each with its concept's id."""
        rows = self._stored.names_starting(name_key(prefix), 2_000)
        rows = [row for row in rows if row.rank < Rank.NARROWER]
        rows.sort(key=lambda row: (row.rank >= Rank.ALIAS, len(row.text), row.rank))
        names = {row.concept: row.text for row in reversed(rows)}
        chosen = list(dict.fromkeys(row.concept for row in rows))[:limit]
        concepts = self._stored.concepts(chosen)
        return [Concept(concepts[number].id, names[number]) for number in chosen]

    def sets(
        self,
        a: Sequence[Terms],
        b: Sequence[Terms] | None = None,
        measure: str = "lin",
        *,
        aggregate: str = "bma",
        ic: str = "seco",
    ) -> np.ndarray:
        """Each set of terms in `a` against each in `b`, or in `a` again. An empty set scores NaN.

        With ic="cohort", information content is counted from these very sets.
        """
        if aggregate not in groups.AGGREGATES:
            raise unknown_choice("aggregate", aggregate, groups.AGGREGATES)
        a = by_position(a)
        all_sets = a if b is None else [*a, *by_position(b)]
        if any(isinstance(terms, str) for terms in all_sets):
            raise InputError("sets takes lists of sets. For one pair, pass [[...]], [[...]].")
        # A set holds a concept once, by whichever names or ids it is given.
        distinct: dict[tuple[int, ...], int] = {}
        members = []
        for terms in all_sets:
            concepts = self.resolve([] if is_missing(terms) else terms).numbers
            keys = {tuple(concepts.row(i).tolist()) for i in range(concepts.size)} - {()}
            members.append([distinct.setdefault(key, len(distinct)) for key in sorted(keys)])
        taxonomy, every = self._stored.taxonomy, Ragged.from_lists(members)
        nodes = taxonomy.concept_nodes.unite(Ragged.from_lists(list(distinct)))
        if ic == "cohort":
            counts = np.bincount(every.values, minlength=nodes.size).astype(float)
            values = information.from_counts(taxonomy, nodes, counts)
        else:
            values = self._stored.ic(ic)

        filled = every.lengths() > 0
        first_of_b = 0 if b is None else len(a)
        rows, columns = np.flatnonzero(filled[: len(a)]), np.flatnonzero(filled[first_of_b:])
        left, right = every.take(rows), every.take(columns + first_of_b)
        scores = np.full((len(a), every.size - first_of_b), np.nan)
        if left.size and right.size:
            kernel = self._hierarchy.measure_with(measure, values)
            scores[np.ix_(rows, columns)] = (
                groups.simgic_matrix(taxonomy, values, nodes.unite(left), nodes.unite(right))
                if aggregate == "simgic"
                else groups.best_match_matrix(kernel, nodes, left, right, aggregate)
            )
        return scores

    def to_networkx(self) -> "networkx.DiGraph":
        """The taxonomy as it is scored, with edges from child to parent.

        Nodes have `id`, `name`, `depth` and `ic`. A MeSH node is a tree position.
        """
        import networkx

        taxonomy, ic = self._stored.taxonomy, self._stored.ic("seco").tolist()
        nodes, depth = self._stored.nodes(range(taxonomy.size)), taxonomy.depth.tolist()
        graph = networkx.DiGraph(name=self.name)
        for number, (key, id_, name) in nodes.items():
            graph.add_node(key, id=id_, name=name, depth=depth[number], ic=ic[number])
        edges = zip(taxonomy.parents.rows().tolist(), taxonomy.parents.values.tolist(), strict=True)
        graph.add_edges_from((nodes[child].key, nodes[parent].key) for child, parent in edges)
        return graph

    def _one(self, term: str | Resolved) -> Resolved:
        resolved = self.resolve(term)
        if len(resolved) != 1 or not resolved.known[0]:
            raise InputError("This takes one known term. Resolve it alone.")
        return resolved
