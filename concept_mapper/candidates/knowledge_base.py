"""scispaCy's knowledge base, as a view of the store. Its own would hold all of UMLS in memory."""

from collections.abc import Iterator, Mapping

from scispacy.linking_utils import Entity, KnowledgeBase

from concept_mapper.index.names import NameIndex
from concept_mapper.text.word_forms import words_of


class StoreKnowledgeBase(KnowledgeBase):
    def __init__(self, index: NameIndex) -> None:
        self.cui_to_entity = _Entities(index)
        self.alias_to_cuis = _IdsByAlias(index)


class _Entities(Mapping[str, Entity]):
    def __init__(self, index: NameIndex) -> None:
        self._ontologies = index.ontologies

    def __getitem__(self, id_: str) -> Entity:
        for ontology in self._ontologies:
            for number in ontology.find_ids([id_]).get(id_, ()):
                concept = ontology.concept(number)
                if concept.id == id_:
                    aliases = [name.text for name in ontology.names_of(number)]
                    definition = ontology.definitions([number]).get(number)
                    return Entity(id_, concept.name, aliases, concept.types, definition)
        raise KeyError(id_)

    def __iter__(self) -> Iterator[str]:
        return (concept.id for o in self._ontologies for concept in o.all_concepts())

    def __len__(self) -> int:
        return sum(ontology.concept_count for ontology in self._ontologies)


class _IdsByAlias(Mapping[str, set[str]]):
    def __init__(self, index: NameIndex) -> None:
        self._index = index

    def __getitem__(self, alias: str) -> set[str]:
        entries = [e for e in self._index.spelt_as(words_of(alias)) if e.name == alias]
        if not entries:
            raise KeyError(alias)
        return {self._index.ontologies[e.ontology].concept(e.concept).id for e in entries}

    def __iter__(self) -> Iterator[str]:
        entries = self._index.entries(range(len(self._index.names)))
        return iter(dict.fromkeys(entry.name for entry in entries))

    def __len__(self) -> int:
        return sum(1 for _ in self)
