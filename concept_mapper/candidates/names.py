"""Names that have a wording's words: as they stand, in another order, or only some of them."""

from collections.abc import Sequence
from itertools import combinations

from concept_mapper.candidates.proposals import Proposal, Wording
from concept_mapper.index.entries import Entry
from concept_mapper.index.names import NameIndex
from concept_mapper.text.qualifiers import GENERIC_ROOTS, GENERIC_WORDS, needed_words
from concept_mapper.text.word_forms import Word, words_of

# Every choice among this many words is looked up, so the cost doubles with each.
_MOST_WORDS_TO_CHOOSE_FROM = 8
_MOST_PARTS = 12


def same_spelling(index: NameIndex, wording: Wording) -> list[Proposal]:
    return [Proposal(wording, entry) for entry in index.spelt_as(wording.words)]


def same_words(index: NameIndex, wording: Wording) -> list[Proposal]:
    entries = dict.fromkeys(index.spelt_as(wording.words) + index.with_roots(wording.words))
    return [Proposal(wording, entry) for entry in entries]


def some_words(index: NameIndex, wording: Wording) -> list[Proposal]:
    """The longest first. Qualifiers alone name nothing: "acute gout" is no acute disease."""
    needed = {word for word in needed_words(wording.words) if word.root not in GENERIC_ROOTS}
    content = [word for word in wording.words if word.root]
    words = content[:_MOST_WORDS_TO_CHOOSE_FROM]
    parts = []
    for size in range(min(len(content) - 1, len(words)), 0, -1):
        for chosen in combinations(words, size):
            entries = index.with_roots(chosen)
            if entries and not needed.isdisjoint(chosen):
                parts.append(_best_for_each_concept(entries, chosen))
    return [Proposal(wording, entry) for entries in parts[:_MOST_PARTS] for entry in entries]


def with_generic_word(index: NameIndex, wording: Wording) -> list[Proposal]:
    """People say "Crohn's" for Crohn disease."""
    words = [word for word in wording.words if word.root]
    needed = needed_words(wording.words)
    proposals = []
    for chosen in (words, needed) if needed else ():
        for generic in GENERIC_WORDS:
            longer = [*chosen, generic]
            entries = _best_for_each_concept(index.with_roots(longer), longer)
            proposals += [Proposal(wording, entry) for entry in entries]
    return proposals


def named(index: NameIndex, wording: Wording, name: str) -> list[Proposal]:
    """The concepts of a name that a search has found."""
    words = words_of(name)
    return [Proposal(wording, e) for e in _best_for_each_concept(index.with_roots(words), words)]


def _best_for_each_concept(entries: Sequence[Entry], words: Sequence[Word]) -> list[Entry]:
    """MeSH has most names in several orders and numbers, which would all be compared in turn."""
    normal_forms = {word.normal for word in words}

    def demerit(entry: Entry) -> tuple[bool, int]:
        return any(
            w.root and w.normal not in normal_forms for w in words_of(entry.name)
        ), entry.trust

    best: dict[tuple[int, int], Entry] = {}
    for entry in sorted(entries, key=demerit) if len(entries) > 1 else entries:
        best.setdefault(entry.key, entry)
    return list(best.values())
