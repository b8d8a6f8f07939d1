"""Pairs of texts that should lie close together, made from ontologies and running text."""

import random
from collections import Counter, defaultdict
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
import wordfreq
from training_text import Entry

from concept_mapper.text.word_pieces import plain_words
from concept_mapper.text.words import STOP_WORDS
from ontology_store.arrays.ragged import Ragged

# How often an entry is drawn, by its source. MeSH's are drawn by their branch.
SOURCE_WEIGHTS = {
    "drug": 1.0, "hpo": 1.0, "icd": 0.5, "mondo": 0.7, "doid": 0.7, "efo": 0.5, "go": 0.25,
    "gene": 0.6, "gene family": 1.0, "rare disease": 0.5, "substance": 0.5, "chebi": 1.0,
    "hpoa": 0.5, "wordnet": 0.5, "wordnet life": 0.15,
}  # fmt: skip
BRANCH_WEIGHTS = {"A": 2.0, "B": 0.4, "C": 4.0, "D": 1.2, "E": 1.5, "F": 2.0, "G": 1.5}
OTHER_BRANCHES = 0.5
LONGEST_NAME = 10  # in words; longer ones are mostly chemical formulae
LONGEST_MENTION = 4
MOST_CONTEXTS = 60  # for each concept, so that common ones do not crowd out the rest
Words = tuple[str, ...]


class Pairs(NamedTuple):
    """Each side is a group of texts, of which training draws one."""

    left: np.ndarray
    right: np.ndarray
    weights: np.ndarray


class TrainingPairs(NamedTuple):
    """`tasks` hold numbers of groups, `groups` those of texts, and `texts` those of `words`."""

    tasks: dict[str, Pairs]
    groups: Ragged
    texts: Ragged
    words: list[str]
    corpus_counts: Counter[str]


def make_pairs(entries: dict[str, Entry], paragraphs: list[list[str]]) -> TrainingPairs:
    made = _PairMaker(entries, paragraphs)
    tasks = {n: Pairs(*map(np.array, zip(*rows, strict=True))) for n, rows in made.tasks.items()}
    groups, texts = Ragged.from_lists(made.groups), Ragged.from_lists(made.texts)
    return TrainingPairs(tasks, groups, texts, list(made.words), made.corpus_counts)


class _PairMaker:
    def __init__(self, entries: dict[str, Entry], paragraphs: list[list[str]]) -> None:
        self.words: dict[str, int] = defaultdict(count().__next__)
        self.texts: list[list[int]] = []
        self.groups: list[list[int]] = []
        self.tasks: dict[str, list[tuple[int, int, float]]] = defaultdict(list)
        split = [[tuple(plain_words(sentence)) for sentence in own] for own in paragraphs]
        self.corpus_counts = Counter(word for own in split for words in own for word in words)
        self._known = set(wordfreq.get_frequency_dict("en")) | set(self.corpus_counts)
        self._mentions: dict[Words, int] = {}
        self._add_ontologies(entries)
        self._add_corpus(split)

    def _add(self, task: str, left: int, right: int, weight: float) -> None:
        self.tasks[task].append((left, right, weight))

    def _group(self, texts: list[Words]) -> int:
        self.groups.append(list(range(len(self.texts), len(self.texts) + len(texts))))
        self.texts += [[self.words[word] for word in words] for words in texts]
        return len(self.groups) - 1

    def _names(self, entry: Entry, entries: dict[str, Entry]) -> list[Words]:
        """Its distinct names, and for a drug the brand names that occur in ordinary text."""
        names = entry.names
        if drug := entries.get(f"drug {names[0].lower()}"):
            names = names + [name for name in drug.names if name in self._known]
        distinct: dict[frozenset[str], Words] = {}
        for words in map(plain_words, names):
            if 0 < len(words) <= LONGEST_NAME:
                distinct.setdefault(frozenset(words), tuple(words))
        return list(distinct.values())

    def _weight(self, entry: Entry, names: list[Words]) -> float:
        """Entries that people write about count more, and obscure chemicals not at all."""
        is_familiar = any(len(n) == 1 and len(n[0]) > 3 and n[0] in self._known for n in names)
        if entry.source in ("substance", "chebi") and not is_familiar:
            return 0.0
        weight = SOURCE_WEIGHTS.get(entry.source) or BRANCH_WEIGHTS.get(entry.place[:1])
        return (weight or OTHER_BRANCHES) * (2 if is_familiar else 1)

    def _add_ontologies(self, entries: dict[str, Entry]) -> None:
        groups: dict[str, int] = {}

        def group_of(id_: str) -> int:
            if id_ not in groups:
                names = self._names(entries[id_], entries)
                groups[id_] = self._group(names or [tuple(plain_words(entries[id_].names[0]))])
            return groups[id_]

        for id_, entry in sorted(entries.items(), key=lambda item: item[1].place):
            names = self._names(entry, entries)
            weight = self._weight(entry, names)
            if not names or not weight:
                continue
            group = group_of(id_)
            if len(names) > 1:
                self._add("synonym", group, group, weight * min(len(names) - 1, 9) ** 0.5)
            for parent in entry.parents:
                self._add("parent", group, group_of(parent), weight / len(entry.parents) ** 0.5)
            for finding in entry.findings:
                self._add("finding", group, group_of(finding), weight / len(entry.findings))
            if entry.definition:
                definition = self._group([tuple(plain_words(entry.definition))])
                self._add("definition", group, definition, weight)
            is_clinical = entry.source == "mesh" and entry.place.startswith(tuple("ACDEFG"))
            if is_clinical or entry.source in ("drug", "hpo"):
                for name in names:
                    if len("".join(name)) > 3 and not STOP_WORDS.issuperset(name):
                        self._mentions.setdefault(name, group)

    def _add_corpus(self, paragraphs: list[list[Words]]) -> None:
        contexts = defaultdict(list)
        together: Counter[tuple[int, int]] = Counter()
        for sentences in paragraphs:
            sentences = [words for words in sentences if 6 <= len(words) <= 60]
            for left, right in pairwise([self._group([words]) for words in sentences]):
                self._add("next sentence", left, right, 1.0)
            concepts = set()
            for words in sentences:
                for concept, start, stop in self._find_mentions(words):
                    contexts[concept].append((words, start, stop))
                    concepts.add(concept)
            together.update((a, b) for a in concepts for b in concepts if a < b)

        chance = random.Random(0)
        for concept, own in contexts.items():
            for words, start, stop in chance.sample(own, min(len(own), MOST_CONTEXTS)):
                around = self._group([words[:start] + words[stop:]])
                self._add("context", concept, around, min(len(own), MOST_CONTEXTS) ** -0.3)
        for (a, b), times in together.items():
            weight = times / (len(contexts[a]) * len(contexts[b])) ** 0.35
            self._add("same paragraph", a, b, weight)

    def _find_mentions(self, words: Words) -> list[tuple[int, int, int]]:
        found, start = [], 0
        while start < len(words):
            for stop in range(min(start + LONGEST_MENTION, len(words)), start, -1):
                if words[start:stop] in self._mentions:
                    found.append((self._mentions[words[start:stop]], start, stop))
                    break
            start = stop
        return found
