"""The way in: texts to statements, and pairs of texts to conflicts and proofs."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ontosim.statements.alignment import Alignment
from ontosim.statements.concepts import Concepts, NoConcepts
from ontosim.statements.conflicts.finder import find_conflicts
from ontosim.statements.conflicts.setting import share_a_subject
from ontosim.statements.description import describe
from ontosim.statements.duplicates import Equivalence, prove_duplicates
from ontosim.statements.reading.context import mention_contexts
from ontosim.statements.reading.lexicon import markers
from ontosim.statements.reading.passage import read_passage
from ontosim.statements.records import Conflict, Passage
from ontosim.support.cue import Cue
from ontosim.support.limits import check_text
from ontosim.support.slices import checkpoint

Pair = tuple[str, str]


class Comparison(NamedTuple):
    conflicts: list[Conflict]
    proof: list[Equivalence] | None  # None unless the two are duplicates


class StatementReader:
    """It keeps nothing of what it reads, so threads may share it."""

    def __init__(self, concepts: Concepts | None = None, cues: Iterable[Cue] = ()) -> None:
        self._concepts = concepts or NoConcepts()
        self._markers = markers(tuple(cues))

    def read(self, texts: Sequence[str]) -> list[Passage]:
        for text in texts:
            check_text(text)
        linked = zip(texts, self._concepts.mentions(texts), strict=True)
        return [read_passage(text, self._markers, mentions) for text, mentions in linked]

    def contexts(self, text: str, spans: Sequence[tuple[int, int]]) -> list[list[str]]:
        """For each span: negated, uncertain, historical, hypothetical, other_person, or none."""
        return mention_contexts(read_passage(text, self._markers), spans) if spans else []

    def conflicts(self, pairs: Sequence[Pair]) -> list[list[Conflict]]:
        return [comparison.conflicts for comparison in self.compare(pairs)]

    def compare(self, pairs: Sequence[Pair]) -> list[Comparison]:
        """Each distinct text is read once."""
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        passages = dict(zip(texts, self.read(texts), strict=True))
        return [self.compare_passages(passages[a], passages[b]) for a, b in pairs]

    def compare_passages(self, a: Passage, b: Passage) -> Comparison:
        if a.text == b.text:
            return Comparison([], [] if any(map(str.isalnum, a.text)) else None)
        if not share_a_subject(a, b):
            return Comparison([], None)
        return _compare(self._align(a, b), a)

    def prove(self, a: Passage, b: Passage) -> list[Equivalence] | None:
        """The proof of `compare_passages`, with no search for conflicts."""
        alignment = self._align(a, b)
        return _starting_with(a, alignment, Comparison([], prove_duplicates(alignment))).proof

    def explain(self, a: str, b: str) -> dict[str, Any]:
        """The comparison and what lies behind it, as plain JSON values."""
        first, second = self.read([a, b])
        alignment = self._align(first, second)
        is_compared = share_a_subject(first, second)
        conflicts, proof = _compare(alignment, first) if is_compared else Comparison([], None)
        return {
            **describe(alignment, first),
            "conflicts": [conflict._asdict() for conflict in conflicts],
            "duplicates": proof is not None,
            "equivalences": [equivalence._asdict() for equivalence in proof or ()],
        }

    def _align(self, a: Passage, b: Passage) -> Alignment:
        """In the order of their texts, so that the order of a pair changes nothing."""
        checkpoint()
        return Alignment(*((a, b) if a.text <= b.text else (b, a)), self._concepts)


def _compare(alignment: Alignment, first: Passage) -> Comparison:
    proof = prove_duplicates(alignment)
    checkpoint()
    conflicts = find_conflicts(alignment) if proof is None else []
    return _starting_with(first, alignment, Comparison(conflicts, proof))


def _starting_with(first: Passage, alignment: Alignment, comparison: Comparison) -> Comparison:
    if alignment.a.passage is first:
        return comparison
    conflicts = [Conflict(kind, y, x) for kind, x, y in comparison.conflicts]
    return Comparison(
        conflicts, comparison.proof and [Equivalence(y, x) for x, y in comparison.proof]
    )
