"""Choosing a mapper and the ontologies that it links to."""

import logging
from collections.abc import Collection, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

from ontology_store.errors import InputError, OntosimError, StoreError, unknown_choice
from ontology_store.reader import StoredOntology
from ontosim.concepts.token_cache import TokenCache, Tokens
from ontosim.support.locations import cache_folder

if TYPE_CHECKING:
    from concept_mapper.dictionary import DictionaryMapper
    from concept_mapper.name_index import NameIndex

log = logging.getLogger("ontosim")

MAPPERS = ("scispacy", "dictionary")


class LinkSetup(NamedTuple):
    ontologies: tuple[str, ...]
    mapper: str
    types: tuple[str, ...] = ()
    spacy_model: str | None = None


def has_scispacy() -> bool:
    return find_spec("scispacy") is not None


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
    def __init__(self, ontologies: Mapping[str, StoredOntology]) -> None:
        self._ontologies = ontologies
        self.cache = TokenCache()
        self._indexes: dict[tuple[str, ...], NameIndex] = {}
        self._has_warned = False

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
        if mapper != "dictionary" and not has_scispacy():
            missing = "scispaCy is not installed (it needs Python below 3.13)"
            if mapper or spacy_model:
                raise OntosimError(f"{missing}. Install it, or use --mapper dictionary.")
            if not self._has_warned:
                log.warning("%s, so the dictionary mapper is used.", missing)
            self._has_warned, mapper = True, "dictionary"
        names = tuple(dict.fromkeys(ontologies)) or self.default_ontologies()
        if not names:
            raise StoreError("The store has no ontology to link to. Run: ontosim build starter")
        return LinkSetup(names, mapper or "scispacy", tuple(types), spacy_model)

    def mapper(self, cached: Tokens, setup: LinkSetup) -> "DictionaryMapper":
        return cached.table(("mapper", setup), lambda: self._new_mapper(cached, setup))

    def prepare(self) -> None:
        """Build the default mapper's indexes now, so that no query waits for them."""
        with self.cache.locked() as cached:
            self.mapper(cached, self.setup()).approximate_term("ontology", whole=True)

    def _new_mapper(self, cached: Tokens, setup: LinkSetup) -> "DictionaryMapper":
        index = self._index(setup.ontologies)
        arguments = (index, cached.vocabulary, self._allowed(index, setup))
        if setup.mapper == "dictionary":
            from concept_mapper.dictionary import DictionaryMapper

            return DictionaryMapper(*arguments)
        from concept_mapper.scispacy_linker import ScispacyMapper

        return ScispacyMapper(*arguments, model=setup.spacy_model)

    def _index(self, names: tuple[str, ...]) -> "NameIndex":
        from concept_mapper.name_index import NameIndex

        # The default index also serves each of its ontologies alone.
        if len(names) == 1 and names[0] in self.default_ontologies():
            names = self.default_ontologies()
        if names not in self._indexes:
            ontologies = [self._ontologies[name] for name in names]
            self._indexes[names] = NameIndex(ontologies, cache_folder() / "indexes")
        return self._indexes[names]

    def _allowed(self, index: "NameIndex", setup: LinkSetup) -> list[Collection[int]] | None:
        if not setup.types and len(setup.ontologies) == len(index.ontologies):
            return None
        chosen = [self._ontologies[name] for name in setup.ontologies]
        members: Sequence[Collection[int]] = [range(o.concept_count) for o in chosen]
        if setup.types:
            members = type_members(chosen, setup.types)
        by_name = dict(zip(setup.ontologies, members, strict=True))
        return [by_name.get(ontology.name, ()) for ontology in index.ontologies]
