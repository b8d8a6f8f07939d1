"""Walking one ontology. Ancestors and descendants are concepts, never headings or virtual roots."""

from typing import TYPE_CHECKING

import numpy as np

from ontology_store.graph.taxonomy import NO_CONCEPT, Taxonomy
from ontology_store.reader import StoredOntology
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import Relation, Relative

if TYPE_CHECKING:
    import networkx

_CONCEPTS_AT_ONCE = 20_000


def ancestors(term: Resolved) -> list[Relative]:
    taxonomy = term.stored.taxonomy
    _, links = taxonomy.ancestors.locate(term.nodes.values)
    return _relatives(term, taxonomy.ancestors.values[links], taxonomy.distances[links])


def descendants(term: Resolved) -> list[Relative]:
    taxonomy = term.stored.taxonomy
    nodes, links = _below(taxonomy, term.nodes.values)
    return _relatives(term, nodes, taxonomy.distances[links])


def branch(term: Resolved) -> np.ndarray:
    """For each node, whether it is the term's or lies under it."""
    is_inside = np.zeros(term.stored.taxonomy.size, bool)
    is_inside[_below(term.stored.taxonomy, term.nodes.values)[0]] = True
    return is_inside


def concepts_of(taxonomy: Taxonomy, is_chosen: np.ndarray) -> np.ndarray:
    """For each concept, whether one of its nodes is chosen."""
    return taxonomy.concept_nodes.where(is_chosen[taxonomy.concept_nodes.values]).lengths() > 0


def is_a(a: Resolved, b: Resolved) -> bool:
    above = a.stored.taxonomy.ancestors.take(a.nodes.values)
    return bool(np.isin(b.nodes.values, above.values).any())


def relations(stored: StoredOntology, ids: list[str]) -> dict[str, list[Relation]]:
    """Each concept's typed edges, from it and then to it, but for its parents and children."""
    ends = [(row.subject, row, row.object, False) for row in stored.relations_from(ids)]
    ends += [(row.object, row, row.subject, True) for row in stored.relations_to(ids)]
    # Only OBO puts relations in the hierarchy that are not names for is-a.
    is_obo = stored.format == "obo"
    ends = [
        end for end in ends if not end[1].hierarchical or (is_obo and end[1].relation != "is_a")
    ]
    labels = stored.labels({other for _, _, other, _ in ends})
    found: dict[str, list[Relation]] = {id_: [] for id_ in ids}
    for own, row, other, inverse in ends:
        found[own].append(Relation(row.relation, other, labels.get(other, other), inverse))
    for own_relations in found.values():
        own_relations.sort(key=lambda one: (one.inverse, one.relation, one.name))
    return found


def to_networkx(stored: StoredOntology) -> "networkx.DiGraph":
    import networkx

    taxonomy, ic = stored.taxonomy, stored.ic("seco").tolist()
    nodes, depth = stored.nodes(range(taxonomy.size)), taxonomy.depth.tolist()
    graph = networkx.DiGraph(name=stored.name)
    for number, (key, id_, name) in nodes.items():
        graph.add_node(key, id=id_, name=name, depth=depth[number], ic=ic[number])
    edges = zip(taxonomy.parents.rows().tolist(), taxonomy.parents.values.tolist(), strict=True)
    graph.add_edges_from((nodes[child].key, nodes[parent].key) for child, parent in edges)
    return graph


def _below(taxonomy: Taxonomy, tops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes at or under any of `tops`, each with its link to that top."""
    is_top = np.zeros(taxonomy.size, bool)
    is_top[tops] = True
    links = np.flatnonzero(is_top[taxonomy.ancestors.values])
    return np.searchsorted(taxonomy.ancestors.offsets, links, "right") - 1, links


def _relatives(term: Resolved, nodes: np.ndarray, distances: np.ndarray) -> list[Relative]:
    """Nearest first, and then in the order of the source."""
    owners = term.stored.taxonomy.owner[nodes]
    is_other = (owners != NO_CONCEPT) & ~np.isin(owners, term.numbers.values)
    owners, distances = owners[is_other], distances[is_other]
    order = np.lexsort((owners, distances))
    nearest: dict[int, int] = {}
    for number, distance in zip(owners[order].tolist(), distances[order].tolist(), strict=True):
        nearest.setdefault(number, distance)
    numbers, found = list(nearest), []
    for start in range(0, len(numbers), _CONCEPTS_AT_ONCE):
        part = numbers[start : start + _CONCEPTS_AT_ONCE]
        rows = term.stored.concepts(part)
        found += [Relative(rows[n].id, rows[n].name, nearest[n]) for n in part]
    return found
