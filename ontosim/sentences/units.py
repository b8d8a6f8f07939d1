"""Sentences as units: words in WordNet, or linked concepts and the words left over."""

import unicodedata
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from concept_mapper.mentions.dictionary import DictionaryMapper
from concept_mapper.mentions.scanning import Found
from concept_mapper.text import lemmas
from concept_mapper.text.frequency import informativeness, stem_informativeness
from concept_mapper.text.vocabulary import Vocabulary
from concept_mapper.text.words import STOP_WORDS, stem, words
from ontology_store.arrays.ragged import Ragged, distinct
from ontology_store.reader import StoredOntology
from ontosim.concepts.linker import Linker, LinkSetup
from ontosim.concepts.token_cache import Tokens

NO_UNIT = -1


class Units(NamedTuple):
    """Each text's distinct units. The tables that unit numbers index are shared by all texts."""

    rows: Ragged
    starts: np.ndarray  # of each of `rows.values`, in tokens from the start of its text
    stops: np.ndarray
    weights: np.ndarray  # by unit
    labels: Sequence[str]  # by unit: the word, or the concept's name
    concepts: dict[str, Ragged]  # by ontology, then by unit
    nodes: dict[str, Ragged]


class _UnitTable:
    """Numbers units as they are first met. Its arrays are replaced, never changed in place."""

    def __init__(self, ontologies: Sequence[StoredOntology]) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.labels: list[str] = []
        self.weights = np.empty(0)
        self._ontologies = ontologies
        self.concepts = {ontology.name: Ragged.from_lists([]) for ontology in ontologies}
        self.nodes = dict(self.concepts)

    def number_all(self, keys: Sequence[Hashable | None]) -> tuple[np.ndarray, list]:
        """Each key's unit, and the keys that are new, which `add` must be given next."""
        fresh = [key for key in dict.fromkeys(keys) if key is not None and key not in self.numbers]
        self.numbers.update(zip(fresh, range(len(self.numbers), 1 << 32), strict=False))
        return np.array([self.numbers.get(key, NO_UNIT) for key in keys], np.int64), fresh

    def add(self, labels: list[str], weights: list[float], concepts: Sequence[list]) -> None:
        self.labels += labels
        self.weights = np.concatenate([self.weights, weights])
        for ontology, lists in zip(self._ontologies, concepts, strict=True):
            more, name = Ragged.from_lists(lists), ontology.name
            nodes = ontology.taxonomy.concept_nodes.unite(more)
            self.concepts = {**self.concepts, name: self.concepts[name].extended(more)}
            self.nodes = {**self.nodes, name: self.nodes[name].extended(nodes)}

    def units(self, tokens: Ragged, unit_at: np.ndarray, stop_at: np.ndarray) -> Units:
        """`unit_at` has the unit that starts at each token of the batch, if any."""
        starts = np.flatnonzero(unit_at != NO_UNIT)
        texts = tokens.rows()[starts]
        first = distinct(texts << 32 | unit_at[starts])
        starts, texts = starts[first], texts[first]
        rows = Ragged.from_lengths(np.bincount(texts, minlength=tokens.size), unit_at[starts])
        base = tokens.offsets[texts]
        tables = (self.weights, self.labels, self.concepts, self.nodes)
        return Units(rows, starts - base, stop_at[starts] - base, *tables)


def _content_words(vocabulary: Vocabulary, start: int) -> list[str | None]:
    """Each token from `start` on, in lower case; None for punctuation and stop words."""
    found: list[str | None] = []
    for token, form in zip(vocabulary.tokens[start:], vocabulary.forms[start:], strict=True):
        word = (token if token.isascii() else unicodedata.normalize("NFKC", token)).lower()
        found.append(word if form and word not in STOP_WORDS else None)
    return found


class _WordUnits:
    def __init__(self, wordnet: StoredOntology, vocabulary: Vocabulary) -> None:
        self._wordnet, self._vocabulary = wordnet, vocabulary
        self._table = _UnitTable([wordnet])
        self._of_token = np.empty(0, np.int64)

    def read(self, tokens: Ragged) -> tuple[Units, Ragged]:
        numbers, fresh = self._table.number_all(
            _content_words(self._vocabulary, len(self._of_token))
        )
        self._of_token = np.concatenate([self._of_token, numbers])
        if fresh:
            weights = [informativeness(word) for word in fresh]
            self._table.add(fresh, weights, [lemmas.synsets(self._wordnet, fresh)])
        unit_at = self._of_token[tokens.values]
        units = self._table.units(tokens, unit_at, np.arange(1, len(unit_at) + 1))
        return units, Ragged(tokens.offsets, unit_at + 1)


class _ConceptUnits:
    def __init__(self, mapper: DictionaryMapper) -> None:
        self._mapper = mapper
        self._table = _UnitTable(mapper.index.ontologies)
        self._of_token = np.empty(0, np.int64)
        self._of_ranking = np.empty(0, np.int64)

    def read(self, texts: Sequence[str], tokens: Ragged) -> Units:
        found = self._mapper.find(texts, tokens)
        self._add_new_words()
        self._add_new_mentions()
        unit_at, stop_at = self._of_token[tokens.values], np.arange(1, len(tokens.values) + 1)
        unit_at[_covered(found, len(unit_at))] = NO_UNIT
        unit_at[found.starts], stop_at[found.starts] = self._of_ranking[found.rankings], found.stops
        return self._table.units(tokens, unit_at, stop_at)

    def _add_new_words(self) -> None:
        """A leftover word goes by its stem, so that "activates" is "activated"."""
        vocabulary, start = self._mapper.vocabulary, len(self._of_token)
        stems = [word and stem(word) for word in _content_words(vocabulary, start)]
        numbers, fresh = self._table.number_all(stems)
        self._of_token = np.concatenate([self._of_token, numbers])
        if fresh:
            nothing = [[()] * len(fresh)] * len(self._mapper.index.ontologies)
            self._table.add(fresh, list(map(stem_informativeness, fresh)), nothing)

    def _add_new_mentions(self) -> None:
        """A mention stands for its best concept in each ontology."""
        index = self._mapper.index
        labels, keys = {}, []
        for ranking in self._mapper.rankings[len(self._of_ranking) :]:
            entries = [ranked.entry for ranked in ranking]
            best = {entry.ontology: entry.concept for entry in reversed(entries)}
            keys.append(tuple(best.get(place) for place in range(len(index.ontologies))))
            labels[keys[-1]] = min(entries, key=lambda entry: entry.ontology).label
        numbers, fresh = self._table.number_all(keys)
        self._of_ranking = np.concatenate([self._of_ranking, numbers])
        if fresh:
            names = [index.names[labels[key]] for key in fresh]
            weights = [max(map(informativeness, words(name)), default=1.0) for name in names]
            columns = zip(*fresh, strict=True)
            concepts = [[() if c is None else (c,) for c in column] for column in columns]
            self._table.add(names, weights, concepts)


def _covered(found: Found, size: int) -> np.ndarray:
    edges = np.zeros(size + 1, np.int8)
    edges[found.starts] += 1
    edges[found.stops] -= 1
    return np.cumsum(edges[:-1], dtype=np.int8) > 0


def read_words(linker: Linker, wordnet: StoredOntology, texts: list[str]) -> tuple[Units, Ragged]:
    """The units, and the unit of every token, plus one so that 0 is none."""
    key = ("words", wordnet.name)
    with linker.cache.locked() as cached:
        reader = cached.table(key, lambda: _WordUnits(wordnet, cached.vocabulary))
        return cached.of_batch(texts, key, reader.read)


def read_concepts(linker: Linker, setup: LinkSetup, texts: list[str]) -> Units:
    with linker.cache.locked() as cached:
        return concept_units(linker, cached, setup, texts)


def concept_units(linker: Linker, cached: Tokens, setup: LinkSetup, texts: list[str]) -> Units:
    key = ("concepts", setup)
    reader = cached.table(key, lambda: _ConceptUnits(linker.mapper(cached, setup)))
    return cached.of_batch(texts, key, lambda tokens: reader.read(texts, tokens))
