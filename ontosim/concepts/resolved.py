"""Terms with the concepts that they stand for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ontology_store.arrays.ragged import Ragged
from ontology_store.reader import StoredOntology
from ontosim.concepts.mapping import GUESSES, Candidate
from ontosim.concepts.results import Concept, taken_notice, without_concept_notices
from ontosim.concepts.terms import TermResolver
from ontosim.support.sequences import is_missing

_WORD = re.compile(r"[^\W\d_]{2}")
_ID = re.compile(r"\S*(\d{3}|[:_.]\d)\S*")


@dataclass(frozen=True, eq=False)
class Resolved:
    """Terms that are ready to be scored, any number of times."""

    stored: StoredOntology = field(repr=False)
    numbers: Ragged = field(repr=False)  # of each term's concepts
    nodes: Ragged = field(repr=False)
    _terms: Sequence[Any] = field(repr=False)
    _positions: np.ndarray | None = field(default=None, repr=False)  # in `_terms`, if not all
    # The concept taken for each term that the mapper guessed.
    approximate: dict[str, Concept] = field(default_factory=dict)
    # For a term that is not plainly its concept's name: that concept, then its close rivals.
    candidates: dict[str, list[Candidate]] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)  # the distinct terms that name nothing
    without_concept: list[str] = field(default_factory=list)  # those that were kept as words

    @classmethod
    def of_concepts(
        cls, stored: StoredOntology, numbers: Ragged, terms: Sequence[Any] | None = None
    ) -> "Resolved":
        nodes = stored.taxonomy.concept_nodes.unite(numbers)
        return cls(stored, numbers, nodes, [""] * numbers.size if terms is None else terms)

    def __len__(self) -> int:
        return self.numbers.size

    def __getitem__(self, index: int | slice | Sequence[int] | np.ndarray) -> "Resolved":
        """Some of the terms, chosen as from a numpy array."""
        if isinstance(index, slice):
            index = range(len(self))[index]
        rows = np.atleast_1d(index) if np.size(index) else np.empty(0, int)
        if rows.dtype == bool:
            rows = np.flatnonzero(rows)
        return replace(
            self,
            numbers=self.numbers.take(rows),
            nodes=self.nodes.take(rows),
            _positions=rows if self._positions is None else self._positions[rows],
        )

    @property
    def taken(self) -> dict[str, dict[str, Any]]:
        """`candidates` as plain JSON values."""
        return {
            term: {**asdict(best), "rivals": list(map(asdict, rivals))}
            for term, (best, *rivals) in self.candidates.items()
        }

    @property
    def notices(self) -> list[str]:
        notices = [taken_notice(term, concept) for term, concept in self.taken.items()]
        notices += without_concept_notices(self.without_concept)
        if self.unknown:
            names = ", ".join(map(repr, self.unknown))
            notices.append(f"Not in {self.stored.name}, so left out: {names}.")
        return notices

    @cached_property
    def known(self) -> np.ndarray:
        return self.numbers.offsets[1:] > self.numbers.offsets[:-1]

    @cached_property
    def terms(self) -> list[str]:
        """As they were given. A missing value is ""."""
        positions = range(len(self)) if self._positions is None else self._positions.tolist()
        return ["" if is_missing(self._terms[i]) else self._terms[i] for i in positions]

    def scorable(self, by_words: bool) -> np.ndarray:
        """Which terms have a score, under a measure that reads words or one that does not."""
        if not by_words:
            return self.known
        return self.known | np.fromiter(map(is_words, self.terms), bool, len(self))

    def concepts(self, index: int) -> list[Concept]:
        """What one of the terms stands for."""
        numbers = self.numbers.row(range(len(self))[index]).tolist()
        rows = self.stored.concepts(numbers)
        return [Concept(rows[number].id, rows[number].name) for number in numbers]


Terms = Resolved | Iterable[str]


def resolve(
    stored: StoredOntology,
    resolver: TermResolver,
    terms: Sequence[Any],
    *,
    approximate: bool = False,
    allow_unknown: bool = False,
    allow_words: bool = False,
) -> Resolved:
    """The result keeps `terms`, which must not change afterwards."""
    numbers, candidates = resolver.match(terms, approximate)
    resolved = Resolved.of_concepts(stored, numbers, terms)
    unmatched = (terms[index] for index in np.flatnonzero(~resolved.known))
    for term in dict.fromkeys(term for term in unmatched if not is_missing(term)):
        if allow_words and is_words(term):
            resolved.without_concept.append(term)
        elif allow_unknown:
            resolved.unknown.append(term)
        else:
            raise resolver.unknown(term)
    resolved.candidates.update(candidates)
    for term, (best, *_) in candidates.items():
        if best.match in GUESSES:
            resolved.approximate[term] = Concept(best.id, best.name)
    return resolved


def is_words(term: str) -> bool:
    """Whether it means something with no ontology, as an id, a code or a blank does not."""
    return bool(_WORD.search(term)) and not _ID.fullmatch(term.strip())
