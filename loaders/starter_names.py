"""More names for the starter's MeSH, whose table lacks most entry terms: Neoplasms has no "cancer"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from loaders.mesh_tree import MeshRecord
from ontology_store.records import AltId, Concept, Edge, Rank, Record, name_key

_SALT = re.compile(
    r"(\w{6,}) (?:(?:di)?hydro(?:chlor|brom)ide|sulfate|mesylate|maleate|tartrate|besylate"
    r"|fumarate|succinate|citrate|sodium|potassium|calcium)",
    re.IGNORECASE,
)
_ACID = re.compile(r"(\S{3,})ic acid", re.IGNORECASE)
# WordNet lends only in anatomy, diseases, chemicals and mental disorders. Elsewhere one spelling
# too often has another meaning in MeSH.
_CLINICAL_BRANCHES = ("A", "C", "D", "F03")


class BorrowedNames:
    """A name goes to the first concept that it is offered to, and never displaces MeSH's own."""

    def __init__(self, records: Mapping[str, MeshRecord]) -> None:
        self.names: dict[str, list[tuple[str, Rank]]] = defaultdict(list)
        self.cuis: dict[str, str] = {}
        self._records = records
        self._own: dict[str, str] = {}
        for record in records.values():
            for name in (record.name, *(name for name, _ in record.synonyms)):
                self._own.setdefault(name_key(name), record.id)
        self._owner = dict(self._own)

    def offer(self, mesh_id: str | None, names: Iterable[str], rank: Rank = Rank.BORROWED) -> None:
        for name in names if mesh_id else ():
            if mesh_id and name_key(name) not in self._owner:
                self._owner[name_key(name)] = mesh_id
                self.names[mesh_id].append((name, rank))

    def from_ontology(self, entry: Mapping[str, Any], mapped: Sequence[str]) -> None:
        """An entry lends to the concept that has its name, or else to the only one it points to."""
        if not entry.get("name") or entry["name"].startswith("obsolete"):
            return
        synonyms = entry.get("synonyms", ())
        mesh_id = self._own.get(name_key(entry["name"]))
        if not mesh_id:
            targets = set(mapped or _references(entry, "MESH", "MSH")) & self._records.keys()
            if len(targets) > 1:
                targets &= {self._own.get(name_key(name), "") for name in synonyms}
            if len(targets) != 1:
                return
            mesh_id = targets.pop()
        self.offer(mesh_id, [entry["name"], *synonyms])
        for cui in _references(entry, "UMLS", "UMLS_CUI"):
            self.cuis.setdefault(cui, mesh_id)

    def from_synonym_set(self, names: Sequence[str]) -> None:
        owners = {self._own.get(name_key(name)) for name in names} - {None}
        if len(owners) == 1:
            self.offer(owners.pop(), names)

    def from_chemical_naming(self) -> None:
        """Text names a drug without its salt, and an acid by its anion: valproate."""
        for record in self._records.values():
            if salt := _SALT.fullmatch(record.name):
                self.offer(record.id, [salt[1]])
            elif record.tree_numbers and (acid := _ACID.fullmatch(record.name)):
                self.offer(record.id, [f"{acid[1]}ate"], Rank.SYNONYM)

    def from_wordnet(self, records: Iterable[Record]) -> None:
        """Trade and lay names, and adjectives: Lasix, renal. A word counts in its first sense only."""
        first_senses: dict[str, list[str]] = defaultdict(list)
        pertains_to = []
        spellings = {}
        for record in records:
            if isinstance(record, Concept):
                names = [record.name, *(n for n, rank in record.synonyms if rank == Rank.SYNONYM)]
                spellings = {name_key(name): name for name in names}
                record = AltId(record.id, record.id)
            if isinstance(record, AltId) and record.id.endswith((".n.01", ".a.01")):
                first_senses[record.concept].append(spellings[name_key(record.id[:-5])])
            elif isinstance(record, Edge) and record.relation == "pertains_to":
                pertains_to.append(record)
        anchors = {}
        for synset, names in first_senses.items():
            owners = {self._owner.get(name_key(name), "") for name in names if len(name) > 3} - {""}
            if ".n." in synset and len(owners) == 1 and self._is_clinical(mesh_id := owners.pop()):
                anchors[synset] = mesh_id
                self.offer(mesh_id, names)
        for edge in pertains_to:
            self.offer(anchors.get(edge.parent), first_senses.get(edge.child, ()))

    def _is_clinical(self, mesh_id: str) -> bool:
        record = self._records[mesh_id]
        headings = [self._records[id_] for id_ in record.mapped_to if id_ in self._records]
        numbers = [number for r in (record, *headings) for number in r.tree_numbers]
        return any(number.startswith(_CLINICAL_BRANCHES) for number in numbers)


def _references(entry: Mapping[str, Any], *namespaces: str) -> list[str]:
    return [x["id"] for x in entry.get("xrefs", ()) if x["namespace"].upper() in namespaces]
