"""ChEBI's roles and chemical classes, as relations of the starter's MeSH."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain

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
    targets: dict[tuple[str, str], set[str]] = defaultdict(set)
    for id_, mesh_id in counterparts.items():
        if id_ in chebi:
            targets[mesh_id, CHEMICAL_CLASS] |= hierarchy.ancestors(id_) - {id_}
            targets[mesh_id, ROLE] |= hierarchy.roles(id_)
    members = Counter(chain.from_iterable(targets.values()))
    kept = {target for target, count in members.items() if count <= MOST_MEMBERS}
    for (mesh_id, relation), own in targets.items():
        for target in sorted(own & kept):
            yield Edge(mesh_id, target, relation, hierarchical=False, source="ChEBI")
    for target in sorted(kept & chebi.keys()):
        yield Label(target, chebi[target].name)


class _Hierarchy:
    def __init__(self, terms: Mapping[str, Term]) -> None:
        self._terms = terms
        self._ancestors: dict[str, frozenset[str]] = {}
        self._roles: dict[str, frozenset[str]] = {}

    def ancestors(self, id_: str) -> frozenset[str]:
        """With the term itself."""
        if id_ not in self._ancestors:
            self._ancestors[id_] = frozenset([id_]).union(*map(self.ancestors, self._parents(id_)))
        return self._ancestors[id_]

    def roles(self, id_: str) -> frozenset[str]:
        """Its own and its ancestors', each with the wider roles that it is a kind of."""
        if id_ not in self._roles:
            own = [self.ancestors(end) for name, end in self._terms[id_].relations if name == ROLE]
            kept = [roles for roles in own if not roles & _UNINFORMATIVE_ROLES]
            self._roles[id_] = frozenset().union(*kept, *map(self.roles, self._parents(id_)))
        return self._roles[id_]

    def _parents(self, id_: str) -> list[str]:
        return [parent for parent in self._terms[id_].parents if parent in self._terms]
