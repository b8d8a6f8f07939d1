"""ChEBI's roles and chemical classes, as relations of the starter's MeSH."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from loaders.obo.terms import Term
from ontology_store.records import Edge, Label, Record

ROLE = "has_role"
CHEMICAL_CLASS = "chemical_class"
# A class with more members in MeSH, such as "organic compound", says next to nothing.
MOST_MEMBERS = 600
# These and their kinds are no actions of a drug: metabolite, xenobiotic, allergen, chemical role.
_UNINFORMATIVE_ROLES = {"CHEBI:25212", "CHEBI:35703", "CHEBI:50904", "CHEBI:51086"}


def records(chebi: Mapping[str, Term], counterparts: Mapping[str, str]) -> Iterator[Record]:
    """A chemical inherits its classes' roles. `counterparts` takes ChEBI's ids to MeSH's."""
    hierarchy = _Hierarchy(chebi)
    classes: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for id_, mesh_id in counterparts.items():
        if id_ in chebi:
            above = hierarchy.ancestors(id_)
            classes[mesh_id].update((CHEMICAL_CLASS, target) for target in above - {id_})
            classes[mesh_id].update((ROLE, target) for target in hierarchy.roles(above))
    members = Counter(target for own in classes.values() for _, target in own)
    kept = {target for target, count in members.items() if count <= MOST_MEMBERS}
    for mesh_id, own in classes.items():
        for relation, target in sorted(own):
            if target in kept:
                yield Edge(mesh_id, target, relation, hierarchical=False, source="ChEBI")
    for target in sorted(kept & chebi.keys()):
        yield Label(target, chebi[target].name)


class _Hierarchy:
    def __init__(self, terms: Mapping[str, Term]) -> None:
        self._terms = terms
        self._ancestors: dict[str, frozenset[str]] = {}

    def ancestors(self, id_: str) -> frozenset[str]:
        """With the term itself."""
        if id_ not in self._ancestors:
            parents = [parent for parent in self._terms[id_].parents if parent in self._terms]
            self._ancestors[id_] = frozenset([id_]).union(*map(self.ancestors, parents))
        return self._ancestors[id_]

    def roles(self, ids: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for id_ in ids:
            for relation, role in self._terms[id_].relations:
                if relation == ROLE and not self.ancestors(role) & _UNINFORMATIVE_ROLES:
                    found |= self.ancestors(role)
        return found
