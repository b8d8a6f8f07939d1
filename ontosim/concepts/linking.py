"""Choosing a mapper and its ontologies, and keeping what mappers have learnt within bounds."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ontology_store.errors import InputError, OntosimError, StoreError, unknown_choice
from ontology_store.reader import StoredOntology
from ontosim.support.limits import check_text
from ontosim.support.locations import cache_folder

if TYPE_CHECKING:
    from concept_mapper.dictionary import DictionaryMapper
    from concept_mapper.name_index import NameIndex

log = logging.getLogger("ontosim")

MAPPERS = ("scispacy", "dictionary")
# Past this many remembered tokens and mentions all is forgotten, so memory stays flat.
MAX_REMEMBERED = 1_200_000
T = TypeVar("T")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    ids: list[str]  # best first
    names: list[str]
    ontologies: list[str]
    match: str  # exact, normalised, broader, abbreviation or approximate
    score: float


class Setup(NamedTuple):
    ontologies: tuple[str, ...]
    mapper: str
    types: tuple[str, ...] = ()
    spacy_model: str | None = None


class Memory:
    """A vocabulary, and everything that is kept by its token numbers."""

    def __init__(self) -> None:
        from concept_mapper.text.vocabulary import Vocabulary

        self.vocabulary = Vocabulary()
        self.mappers: dict[Setup, DictionaryMapper] = {}
        self._kept: dict[object, Any] = {}

    def keep(self, key: object, make: Callable[[], T]) -> T:
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    @property
    def size(self) -> int:
        return self.vocabulary.size + sum(m.remembered for m in self.mappers.values())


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


class Linking:
    def __init__(self, ontologies: Mapping[str, StoredOntology]) -> None:
        self._ontologies = ontologies
        self._lock = threading.RLock()
        self._memory: Memory | None = None
        self._indexes: dict[tuple[str, ...], NameIndex] = {}
        self._told_of_fallback = False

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
    ) -> Setup:
        if mapper is not None and mapper not in MAPPERS:
            raise unknown_choice("mapper", mapper, MAPPERS)
        if mapper == "dictionary" and spacy_model:
            raise InputError("A spaCy model serves only the scispacy mapper. Leave one out.")
        if mapper != "dictionary" and not has_scispacy():
            missing = "scispaCy is not installed (it needs Python below 3.13)"
            if mapper or spacy_model:
                raise OntosimError(f"{missing}. Install it, or use --mapper dictionary.")
            if not self._told_of_fallback:
                log.warning("%s, so the dictionary mapper is used.", missing)
            self._told_of_fallback, mapper = True, "dictionary"
        names = tuple(dict.fromkeys(ontologies)) or self.default_ontologies()
        if not names:
            raise StoreError("The store has no ontology to link to. Run: ontosim build starter")
        types = (types,) if isinstance(types, str) else tuple(types)
        return Setup(names, mapper or "scispacy", types, spacy_model)

    @contextmanager
    def memory(self) -> Iterator[Memory]:
        """For one thread at a time. Token numbers hold only within the block."""
        with self._lock:
            if self._memory is None or self._memory.size > MAX_REMEMBERED:
                self._memory = Memory()
            try:
                yield self._memory
            except BaseException:
                self._memory = None  # it may be half updated
                raise

    def mapper(self, memory: Memory, setup: Setup) -> "DictionaryMapper":
        if setup not in memory.mappers:
            index = self._index(setup.ontologies)
            arguments = (index, memory.vocabulary, self._allowed(index, setup))
            if setup.mapper == "dictionary":
                from concept_mapper.dictionary import DictionaryMapper

                memory.mappers[setup] = DictionaryMapper(*arguments)
            else:
                from concept_mapper.scispacy_linker import ScispacyMapper

                memory.mappers[setup] = ScispacyMapper(*arguments, model=setup.spacy_model)
        return memory.mappers[setup]

    def prepare(self) -> None:
        """Build the default mapper's indexes now, so that no query waits for them."""
        with self.memory() as memory:
            self.mapper(memory, self.setup()).approximate_term("ontology", whole=True)

    def link(self, texts: Sequence[str], setup: Setup) -> list[list[Mention]]:
        from concept_mapper.text.vocabulary import token_spans

        for text in texts:
            check_text(text)
        with self.memory() as memory:
            mapper = self.mapper(memory, setup)
            tokens = memory.vocabulary.encode(texts)
            found = mapper.find(texts, tokens)
        readings = [mapper.readings[number] for number in found.readings]
        ontologies = mapper.index.ontologies
        concepts = [
            ontology.concepts({e.concept for r in readings for e in r.entries if e.ontology == i})
            for i, ontology in enumerate(ontologies)
        ]
        bounds = found.starts.searchsorted(tokens.offsets)
        linked: list[list[Mention]] = [[] for _ in texts]
        for row, text in enumerate(texts):
            spans, first = token_spans(text), tokens.offsets[row]
            for i in range(bounds[row], bounds[row + 1]):
                start, end = spans[found.starts[i] - first][0], spans[found.stops[i] - first - 1][1]
                entries, how, score = readings[i]
                rows = [concepts[entry.ontology][entry.concept] for entry in entries]
                ids, names = [row.id for row in rows], [row.name for row in rows]
                homes = [ontologies[entry.ontology].name for entry in entries]
                linked[row].append(
                    Mention(start, end, text[start:end], ids, names, homes, how, score)
                )
        return linked

    def _index(self, names: tuple[str, ...]) -> "NameIndex":
        from concept_mapper.name_index import NameIndex

        # The default index also serves each of its ontologies alone.
        if len(names) == 1 and names[0] in self.default_ontologies():
            names = self.default_ontologies()
        if names not in self._indexes:
            ontologies = [self._ontologies[name] for name in names]
            self._indexes[names] = NameIndex(ontologies, cache_folder() / "indexes")
        return self._indexes[names]

    def _allowed(self, index: "NameIndex", setup: Setup) -> list[Collection[int]] | None:
        if not setup.types and len(setup.ontologies) == len(index.ontologies):
            return None
        chosen = [self._ontologies[name] for name in setup.ontologies]
        members: Sequence[Collection[int]] = [range(o.concept_count) for o in chosen]
        if setup.types:
            members = type_members(chosen, setup.types)
        by_name = dict(zip(setup.ontologies, members, strict=True))
        return [by_name.get(ontology.name, ()) for ontology in index.ontologies]
