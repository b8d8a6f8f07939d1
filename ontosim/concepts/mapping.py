"""Terms with their ranked candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ontology_store.errors import InputError
from ontology_store.reader import StoredOntology
from ontosim.support.limits import MAX_TERM_CHARACTERS, check_text
from ontosim.support.slices import slices

if TYPE_CHECKING:
    from concept_mapper.ranking.ranker import Ranked
    from concept_mapper.term_mapper import TermMapper

DEFAULT_K = 5
DEFAULT_MIN_CONFIDENCE = 0.3
GUESSES = ("approximate", "broader")  # of the kinds of match
_LEAST_LISTED_CONFIDENCE = 0.001


@dataclass(frozen=True)
class Candidate:
    id: str
    name: str
    ontology: str
    confidence: float  # the chance that it is right
    match: str  # exact, normalised, abbreviation, lay, code, broader or approximate


@dataclass(frozen=True)
class TermMapping:
    term: str
    best: Candidate | None  # None where no candidate is likely enough
    candidates: list[Candidate]  # best first


def map_terms(
    mapper: "TermMapper", terms: Sequence[str], k: int, min_confidence: float
) -> list[TermMapping]:
    if k < 1:
        raise InputError(f"k is {k}. Ask for 1 candidate or more.")
    if not 0 <= min_confidence <= 1:
        raise InputError(f"The least confidence is {min_confidence}. Give a chance, from 0 to 1.")
    distinct = list(dict.fromkeys(terms))
    for term in distinct:
        check_text(term, MAX_TERM_CHARACTERS)
    rankings = [
        [ranked for ranked in ranking[:k] if ranked.confidence >= _LEAST_LISTED_CONFIDENCE]
        for part in slices(distinct)
        for ranking in mapper.map(part)
    ]
    mappings = {}
    for term, found in zip(distinct, candidates_of(mapper.index.ontologies, rankings), strict=True):
        best = found[0] if found and found[0].confidence >= min_confidence else None
        mappings[term] = TermMapping(term, best, found)
    return [mappings[term] for term in terms]


def candidates_of(
    ontologies: Sequence[StoredOntology], rankings: Sequence[Sequence["Ranked"]]
) -> list[list[Candidate]]:
    """With the concepts' ids and names, which are read from the store in one go."""
    entries = [ranked.entry for ranking in rankings for ranked in ranking]
    rows = [
        ontology.concepts({entry.concept for entry in entries if entry.ontology == place})
        for place, ontology in enumerate(ontologies)
    ]

    def candidates(ranking: Iterable["Ranked"]) -> Iterable[Candidate]:
        for entry, confidence, match in ranking:
            row, ontology = rows[entry.ontology][entry.concept], ontologies[entry.ontology]
            yield Candidate(row.id, row.name, ontology.name, round(confidence, 4), match)

    return [list(candidates(ranking)) for ranking in rankings]
