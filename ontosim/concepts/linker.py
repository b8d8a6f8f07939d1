"""Choosing a mapper and the ontologies that it links to."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ontology_store.errors import InputError, StoreError, unknown_choice
from ontology_store.reader import StoredOntology
from ontosim.concepts.token_cache import TokenCache, Tokens
from ontosim.support.locations import cache_folder

if TYPE_CHECKING:
    from concept_mapper.candidates.usual_senses import UsualSenses
    from concept_mapper.index.entries import Entry
    from concept_mapper.mentions.dictionary import DictionaryMapper
    from concept_mapper.term_mapper import Stages, TermMapper

MAPPERS = ("scispacy", "dictionary")


class LinkSetup(NamedTuple):
    ontologies: tuple[str, ...]
    mapper: str
    types: tuple[str, ...] = ()
    spacy_model: str | None = None


def type_members(ontologies: Sequence[StoredOntology], types: Sequence[str]) -> list[set[int]]:
    """For each ontology, its concepts that have any of these semantic types."""
    tables = [ontology.concepts_by_type for ontology in ontologies]
    known = {name.casefold(): name for table in tables for name in table}
    for name in types:
        if name.casefold() not in known:
            raise unknown_choice("semantic type", name, sorted(known.values()) or ["(none here)"])
    wanted = [known[name.casefold()] for name in types]
    return [{concept for name in wanted for concept in table.get(name, ())} for table in tables]


class Linker:
    def __init__(self, ontologies: Mapping[str, StoredOntology], cache: TokenCache) -> None:
        self._ontologies, self.cache = ontologies, cache
        self._stages: dict[tuple[str, ...], Stages] = {}
        self._senses: dict[tuple[str, ...], UsualSenses] = {}

    def default_ontologies(self) -> tuple[str, ...]:
        """The user's UMLS, else MeSH, with the genes; else all but WordNet."""
        for format in ("umls", "mesh"):
            if names := self._of_format(format):
                return (names[0], "genes") if "genes" in self._ontologies else (names[0],)
        return tuple(name for name, o in self._ontologies.items() if o.format != "wordnet")

    def _of_format(self, format: str) -> list[str]:
        names = [name for name, ontology in self._ontologies.items() if ontology.format == format]
        return sorted(names, key=lambda name: name != format)

    def wordnet(self) -> StoredOntology | None:
        return next(map(self._ontologies.__getitem__, self._of_format("wordnet")), None)

    def setup(
        self,
        ontologies: Sequence[str] = (),
        mapper: str | None = None,
        types: Sequence[str] = (),
        spacy_model: str | None = None,
    ) -> LinkSetup:
        if mapper is not None and mapper not in MAPPERS:
            raise unknown_choice("mapper", mapper, MAPPERS)
        if mapper == "dictionary" and spacy_model:
            raise InputError("A spaCy model serves only the scispacy mapper. Leave one out.")
        names = tuple(dict.fromkeys(ontologies)) or self.default_ontologies()
        if not names:
            raise StoreError("The store has no ontology to link to. Run: ontosim build starter")
        return LinkSetup(names, mapper or "scispacy", tuple(types), spacy_model)

    def mapper(self, cached: Tokens, setup: LinkSetup) -> "DictionaryMapper":
        return cached.table(("mapper", setup), lambda: self._new_mapper(cached, setup))

    def term_mapper(self, names: Sequence[str], types: Sequence[str] = ()) -> "TermMapper":
        """It keeps nothing of the terms that it is given, so threads may share it."""
        from concept_mapper.term_mapper import TermMapper

        stages = self._stages_for(tuple(names))
        allows = self._filter(stages.index.ontologies, names, types)
        return TermMapper(stages, self.usual_senses(names), allows)

    def usual_senses(self, names: Sequence[str]) -> "UsualSenses":
        """None where only genes are wanted: there, CAD is the gene."""
        from concept_mapper.candidates.usual_senses import UsualSenses

        key, chosen = tuple(names), [self._ontologies[name] for name in names]
        if key not in self._senses and all(o.format == "genes" for o in chosen):
            self._senses[key] = UsualSenses()
        elif key not in self._senses:
            own = [name.text for ontology in chosen for name in ontology.user_names]
            self._senses[key] = UsualSenses.from_tables(own)
        return self._senses[key]

    def prepare(self) -> None:
        """Build the index of names. The others wait until a spelling slip or a term needs them."""
        self.term_mapper(self.setup().ontologies).map(["ontology"], guess=False, search=False)

    def _new_mapper(self, cached: Tokens, setup: LinkSetup) -> "DictionaryMapper":
        terms = self.term_mapper(setup.ontologies, setup.types)
        if setup.mapper == "dictionary":
            from concept_mapper.mentions.dictionary import DictionaryMapper

            return DictionaryMapper(terms, cached.vocabulary)
        from concept_mapper.mentions.full import FullMapper

        return FullMapper(terms, cached.vocabulary, setup.spacy_model)

    def _stages_for(self, names: tuple[str, ...]) -> "Stages":
        from concept_mapper.index.names import NameIndex
        from concept_mapper.term_mapper import Stages

        # The default index also serves its main ontology alone.
        if names == self.default_ontologies()[:1]:
            names = self.default_ontologies()
        if names not in self._stages:
            ontologies = [self._ontologies[name] for name in names]
            icd = next(map(self._ontologies.__getitem__, self._of_format("icd10cm")), None)
            self._stages[names] = Stages(NameIndex(ontologies, cache_folder() / "indexes"), icd)
        return self._stages[names]

    def _filter(
        self, indexed: Sequence[StoredOntology], names: Sequence[str], types: Sequence[str]
    ) -> "Callable[[Entry], bool] | None":
        if not types and len(names) == len(indexed):
            return None
        chosen = [self._ontologies[name] for name in names]
        members: Sequence[Collection[int]] = [range(o.concept_count) for o in chosen]
        if types:
            members = type_members(chosen, types)
        by_name = dict(zip(names, members, strict=True))
        allowed = [by_name.get(ontology.name, ()) for ontology in indexed]
        return lambda entry: entry.concept in allowed[entry.ontology]
