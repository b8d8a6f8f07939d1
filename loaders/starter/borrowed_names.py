"""More names for the starter's MeSH, which lacks most entry terms: Neoplasms has no "cancer"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from loaders.mesh.tree import MeshRecord
from ontology_store.records import AltId, Concept, Edge, Rank, Record, name_key

_SALT = re.compile(
    r"(\w{6,}) (?:(?:di)?hydro(?:chlor|brom)ide|sulfate|mesylate|maleate|tartrate|besylate"
    r"|fumarate|succinate|citrate|sodium|potassium|calcium)",
    re.IGNORECASE,
)
_ACID = re.compile(r"(\S{3,})ic acid", re.IGNORECASE)
# MeSH files any harm to an organ under its diseases: "renal damage", "nephrotoxicity".
_DISEASE_OF = re.compile(r"([a-z]+) diseases?|([a-z]+o)pathy")
_HARMS = ("injury", "damage", "dysfunction", "impairment", "toxicity", "lesion")
# WordNet lends only in anatomy, diseases, chemicals and mental disorders. Elsewhere one spelling
# too often has another meaning in MeSH.
_DISEASES = ("C", "F03")
_CLINICAL = ("A", "D", *_DISEASES)
Entry = Mapping[str, Any]


class BorrowedNames:
    """A name goes to the first concept that it is offered to, and never displaces MeSH's own."""

    def __init__(self, records: Mapping[str, MeshRecord]) -> None:
        self.names: dict[str, list[tuple[str, Rank]]] = defaultdict(list)
        self.cuis: dict[str, str] = {}
        self._records = records
        self._narrower: list[tuple[str, list[str]]] = []
        self._own: dict[str, str] = {}
        for record in records.values():
            for name in (record.name, *(name for name, _ in record.synonyms)):
                self._own.setdefault(name_key(name), record.id)
        self._owner = dict(self._own)

    def offer(self, mesh_id: str, names: Iterable[str], rank: Rank = Rank.BORROWED) -> None:
        for name in names:
            # Na is sodium, whoever has NA.
            key = name if len(name) == 2 and name.istitle() else name_key(name)
            if key not in self._owner:
                self._owner[key] = mesh_id
                self.names[mesh_id].append((name, rank))

    def from_ontology(self, entries: Sequence[Entry], mapped: Mapping[str, Sequence[str]]) -> None:
        """`mapped` has curated MeSH ids, by an entry's id less its prefix."""
        equivalents = {}
        for entry in entries:
            if mesh_id := self._equivalent(entry, mapped.get(entry["id"].rpartition(":")[2], ())):
                equivalents[entry["id"]] = mesh_id
                self.offer(mesh_id, _names(entry))
                for cui in _references(entry, "UMLS", "UMLS_CUI"):
                    self.cuis.setdefault(cui, mesh_id)
        for entry in entries:
            parents = entry.get("relations", {}).get("is_a", ())
            broader = [equivalents[parent] for parent in parents if parent in equivalents]
            if broader and entry["id"] not in equivalents and self._lies_in(broader[0], _DISEASES):
                self._narrower.append((broader[0], _names(entry)))

    def _equivalent(self, entry: Entry, mapped: Sequence[str]) -> str | None:
        """The concept that has the entry's name, or else the only one that it points to."""
        if not _names(entry):
            return None
        if same_name := self._own.get(name_key(entry["name"])):
            return same_name
        targets = set(mapped or _references(entry, "MESH", "MSH")) & self._records.keys()
        named = {self._own.get(name_key(name), "") for name in _names(entry)}
        if len(targets) > 1:
            targets &= named
        return targets.pop() if len(targets) == 1 else None

    def add_narrower(self) -> None:
        """Last of all, so that a true synonym from any source comes first."""
        for name, mesh_id in list(self._owner.items()):
            site = _DISEASE_OF.fullmatch(name)
            if site and self._records[mesh_id].tree_numbers and self._lies_in(mesh_id, _DISEASES):
                harms = (
                    [f"{site[1]} {harm}" for harm in _HARMS] if site[1] else [f"{site[2]}toxicity"]
                )
                self.offer(mesh_id, harms, Rank.NARROWER)
        for mesh_id, names in self._narrower:
            # Two or three capitals have too many meanings to stand for a neighbour.
            self.offer(mesh_id, [name for name in names if len(name) > 5], Rank.NARROWER)

    def from_synonym_set(self, names: Sequence[str]) -> None:
        owners = {self._own.get(name_key(name), "") for name in names} - {""}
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
        """Trade and lay names, and adjectives: Lasix, renal. Only a word's first sense counts."""
        words: dict[str, list[str]] = {}
        first_senses: dict[str, list[str]] = defaultdict(list)
        pertaining = []
        for record in records:
            if isinstance(record, Concept):
                others = [name for name, rank in record.synonyms if rank == Rank.SYNONYM]
                words[record.id] = [record.name, *others]
                record = AltId(record.id, record.id)
            if isinstance(record, AltId) and record.id.endswith((".n.01", ".a.01")):
                key = name_key(record.id[:-5])
                first_senses[record.concept] += [
                    w for w in words[record.concept] if name_key(w) == key
                ]
            elif isinstance(record, Edge) and record.relation == "pertains_to":
                pertaining.append(record)
        anchors = {}
        for synset, names in first_senses.items():
            owners = {self._owner.get(name_key(name), "") for name in names if len(name) > 3} - {""}
            if (
                ".n." in synset
                and len(owners) == 1
                and self._lies_in(id_ := owners.pop(), _CLINICAL)
            ):
                anchors[synset] = id_
                self.offer(id_, names)
        for edge in pertaining:
            if edge.parent in anchors:
                self.offer(anchors[edge.parent], first_senses.get(edge.child, ()))

    def _lies_in(self, mesh_id: str, branches: tuple[str, ...]) -> bool:
        record = self._records[mesh_id]
        headings = [self._records[id_] for id_ in record.mapped_to if id_ in self._records]
        return any(n.startswith(branches) for r in (record, *headings) for n in r.tree_numbers)


def _names(entry: Entry) -> list[str]:
    is_live = entry.get("name") and not entry["name"].startswith("obsolete")
    return [entry["name"], *entry.get("synonyms", ())] if is_live else []


def _references(entry: Entry, *namespaces: str) -> list[str]:
    return [x["id"] for x in entry.get("xrefs", ()) if x["namespace"].upper() in namespaces]
