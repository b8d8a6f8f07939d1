"""The evidence for a name that lacks some of a term's words, or has others."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from concept_mapper.index.entries import Entry
from concept_mapper.ranking.aspects import Evidence
from concept_mapper.ranking.same_words import of_case
from concept_mapper.text.frequency import informativeness
from concept_mapper.text.qualifiers import GENERIC_ROOTS, needed_words
from concept_mapper.text.word_forms import Word, head

_OPTIONAL_WEIGHT = 0.2
_NEGATIONS = frozenset(["no", "not", "non", "without"])
_OPPOSITE_PREFIXES = [("hyper", "hypo"), ("tachy", "brady"), ("micro", "macro"), ("", "non")]
_OPPOSITE_PREFIXES += [("incr", "decr"), ("high", "low"), ("upper", "lower"), ("left", "right")]
_OPPOSITE_PREFIXES += [(other, prefix) for prefix, other in _OPPOSITE_PREFIXES]


class Term:
    """A wording, with what its comparison to each name needs."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = [word for word in words if word.root]
        self.roots = {word.root for word in self.words}
        self.needed = set(needed_words(words))
        self.head = head([word for word in words if word in self.needed or not word.root] or words)
        self.weights = {
            word: informativeness(word.folded) * (1 if word in self.needed else _OPTIONAL_WEIGHT)
            for word in self.words
        }
        self.sorted_text = _sorted_text(self.words)


class Difference(NamedTuple):
    term: Term
    name: list[Word]
    missing: list[Word]  # from the name
    added: list[Word]  # by the name

    @classmethod
    def between(cls, term: Term, name: Sequence[Word]) -> "Difference":
        roots = {word.root for word in name}
        words = [word for word in name if word.root]
        missing = [word for word in term.words if word.root not in roots]
        return cls(term, words, missing, [word for word in words if word.root not in term.roots])

    @property
    def is_loose(self) -> bool:
        """Whether they differ by more than qualifiers and generic words."""
        if not self.term.needed or not self.term.needed.isdisjoint(self.missing):
            return True
        return any(word.root not in GENERIC_ROOTS for word in self.added)

    @property
    def shared(self) -> frozenset[str]:
        return frozenset([word.root for word in self.name if word.root in self.term.roots])


def of_difference(difference: Difference, entry: Entry) -> Evidence:
    term, name, missing, added = difference
    needed = [word for word in missing if word in term.needed]
    aspects: Evidence = {
        "share_missing": _share(missing, term.weights),
        "negation": any(word.folded in _NEGATIONS for word in (*needed, *added)),
        "contradiction": _contradicts(missing, added),
    }
    shared = [word for word in term.words if word not in missing]
    if shared and not added:
        aspects["other_word_forms"] = {w.normal for w in shared} != {w.normal for w in name}
        aspects |= of_case(shared, name, entry)
    if not difference.is_loose:
        return aspects | {"adds_generic_word" if added else "lacks_qualifiers": 1}
    return aspects | {
        "has_other_words" if added else "lacks_words": 1,
        "share_added": _share(added, {word: informativeness(word.folded) for word in name}),
        "unknown_word_missing": not added and any(term.weights[word] == 1 for word in needed),
        "string_similarity": Indel.normalized_similarity(term.sorted_text, _sorted_text(name)),
    }


def _share(words: Sequence[Word], weights: dict[Word, float]) -> float:
    return sum([weights[word] for word in words]) / sum(weights.values()) if words else 0


def _sorted_text(words: Sequence[Word]) -> str:
    return " ".join(sorted([word.normal for word in words]))


def _contradicts(missing: Sequence[Word], added: Sequence[Word]) -> bool:
    if any(len(word.root) == 1 or word.root[0].isdigit() for word in added):
        return True
    return not _opposites(missing).isdisjoint([word.root for word in added])


def _opposites(words: Sequence[Word]) -> set[str]:
    return {
        other + word.root.removeprefix(prefix)
        for word in words
        for prefix, other in _OPPOSITE_PREFIXES
        if word.root.startswith(prefix)
    }
