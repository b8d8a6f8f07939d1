"""What WordNet lends to the starter's MeSH: trade and lay names, adjectives and definitions."""

from collections import defaultdict
from collections.abc import Iterable

from loaders.starter.borrowed_names import CHEMICALS, DISEASES, BorrowedNames
from ontology_store.records import AltId, Concept, Edge, Rank, Record, name_key

# Outside anatomy, chemicals and diseases, one spelling too often has another meaning in MeSH.
_CLINICAL = ("A", *CHEMICALS, *DISEASES)


class FirstSenses:
    """Only a word's first sense counts."""

    def __init__(self, wordnet: Iterable[Record]) -> None:
        self._synsets: dict[str, Concept] = {}
        self._words: dict[str, list[str]] = defaultdict(list)  # whose first sense a synset is
        self._pertaining: list[Edge] = []
        self._with_several_senses: set[str] = set()  # nouns
        for record in wordnet:
            if isinstance(record, Concept):
                self._synsets[record.id] = record
                self._note_sense(record.id, record)
            elif isinstance(record, AltId):
                self._note_sense(record.id, self._synsets[record.concept])
            elif isinstance(record, Edge) and record.relation == "pertains_to":
                self._pertaining.append(record)

    def lend_to(self, names: BorrowedNames) -> None:
        """Lasix, renal."""
        mesh_ids = {}
        for synset, words in self._words.items():
            owners = {names.owner(word) or "" for word in words if len(word) > 3} - {""}
            if ".n." not in synset or len(owners) != 1:
                continue
            mesh_id = owners.pop()
            if names.lies_in(mesh_id, _CLINICAL):
                mesh_ids[synset] = mesh_id
                names.add(mesh_id, words, "WordNet")
        for synset, mesh_id in mesh_ids.items():
            if self._defines(synset, mesh_id, names):
                names.definitions.setdefault(mesh_id, self._synsets[synset].definition)
        for edge in self._pertaining:
            if edge.parent in mesh_ids:
                names.add(mesh_ids[edge.parent], self._words.get(edge.child, ()), "WordNet")

    def adjectives(self) -> set[str]:
        """The words that are nothing else."""
        words: dict[bool, set[str]] = {True: set(), False: set()}
        for synset in self._synsets.values():
            words["adj" in synset.types].update(_words_of(synset))
        return words[True] - words[False]

    def nouns_by_adjective(self) -> dict[str, str]:
        """Such as "kidney" by "renal"."""
        return {
            word: self._synsets[edge.parent].name
            for edge in self._pertaining
            for word in self._words.get(edge.child, ())
            if " " not in self._synsets[edge.parent].name
        }

    def _defines(self, synset: str, mesh_id: str, names: BorrowedNames) -> bool:
        """The first sense of "eructation" is a volcano's, so such a word needs a second witness."""
        heading = name_key(names.records[mesh_id].name)
        if heading not in map(name_key, self._words[synset]):
            return False
        if heading not in self._with_several_senses:
            return True
        words = _words_of(self._synsets[synset])
        return sum(names.named_by_mesh(word) == mesh_id for word in words) > 1

    def _note_sense(self, sense: str, synset: Concept) -> None:
        if sense.endswith(".n.02"):
            self._with_several_senses.add(name_key(sense.removesuffix(".n.02")))
        if sense.endswith((".n.01", ".a.01")):
            key = name_key(sense.rsplit(".", 2)[0])
            self._words[synset.id] += [word for word in _words_of(synset) if name_key(word) == key]


def _words_of(synset: Concept) -> list[str]:
    return [synset.name, *(name.text for name in synset.synonyms if name.rank == Rank.SYNONYM)]
