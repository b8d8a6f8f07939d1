"""From what a user typed, an id or a name, to concepts."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from concept_mapper.index.entries import Group
from concept_mapper.text import lemmas
from concept_mapper.text.ids import ID_SHAPED, id_spellings
from concept_mapper.text.word_forms import words_of
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import UnknownTermError
from ontology_store.reader import NameRow, StoredOntology
from ontology_store.records import NameKind, Rank, name_key
from ontosim.concepts.id_index import IdIndex
from ontosim.concepts.linker import Linker
from ontosim.concepts.mapping import (
    DEFAULT_MIN_CONFIDENCE,
    GUESSES,
    Candidate,
    TermMapping,
    candidates_of,
    map_terms,
)
from ontosim.concepts.results import Concept
from ontosim.support.limits import MAX_TERM_CHARACTERS, check_text
from ontosim.support.sequences import is_missing
from ontosim.support.slices import slices

# From this many terms on, it pays to hold every id in memory.
_MANY_TERMS = 2_000
_LONGEST_ABBREVIATION = 10
_RIVAL_SHARE = 0.2  # of the best candidate's confidence
_LEAST_HINT_CONFIDENCE = 0.02


class Matches(NamedTuple):
    concepts: Ragged  # a row for each term, empty where it is unknown
    # For a term that is not plainly its concept's name: that concept, then its close rivals.
    taken: dict[str, list[Candidate]]


class TermResolver:
    def __init__(self, stored: StoredOntology, linker: Linker) -> None:
        self._stored = stored
        self._linker = linker

    def match(self, terms: Sequence[str], approximate: bool) -> Matches:
        """Ids first, then the ontology's own names, and then whatever the mapper finds."""
        if len(terms) < _MANY_TERMS:
            numbers = np.full(len(terms), -1)
        else:
            numbers = self._ids.find(terms)
            if numbers.min() >= 0:
                return Matches(Ragged.singletons(numbers.view(np.uint32)), {})
        others = np.flatnonzero(numbers < 0).tolist()
        wanted = ["" if is_missing(terms[i]) else terms[i] for i in others]
        found, taken = self._find(list(dict.fromkeys(wanted)), approximate)
        count = self._stored.concept_count
        rows = {term: count + row for row, term in enumerate(found)}
        numbers[others] = [rows[term] for term in wanted]
        table = Ragged.singletons(np.arange(count)).extended(Ragged.from_lists([*found.values()]))
        return Matches(table.take(numbers), taken)

    def direct(
        self, terms: Sequence[str], worst_rank: Rank = Rank.BORROWED_ALIAS
    ) -> dict[str, list[int]]:
        """What the store's own tables say of each term, which needs no index."""
        for term in terms:
            check_text(term, MAX_TERM_CHARACTERS)
        found = self._with_ids(terms)
        names = [term for term in terms if not found[term]]
        keys = [name_key(term) for term in names]
        if self._stored.format == "wordnet":
            found.update(zip(names, lemmas.synsets(self._stored, keys), strict=True))
        else:
            rows = self._stored.find_names(keys)
            for term, key in zip(names, keys, strict=True):
                trusted = [row for row in rows.get(key, ()) if row.rank <= worst_rank]
                found[term] = _best_named(term.strip(), trusted)
        return found

    def map(
        self, terms: Sequence[str], k: int, min_confidence: float, types: Sequence[str]
    ) -> list[TermMapping]:
        mapper = self._linker.term_mapper([self._stored.name], types)
        return map_terms(mapper, terms, k, min_confidence)

    def complete(self, prefix: str, limit: int) -> list[Concept]:
        from ontosim.concepts.completion import complete

        return complete(self._stored, self._linker, prefix, limit)

    def is_abbreviation(self, term: str) -> bool:
        """Whether the table of usual senses has it, in this very case."""
        if len(term) > _LONGEST_ABBREVIATION:
            return False
        return self._linker.usual_senses([self._stored.name]).is_as_listed(words_of(term))

    def recognised(self, terms: Sequence[str]) -> set[str]:
        """Those that are a form of some name here, or may be a slip for a disorder or a drug."""
        if not terms:
            return set()
        mapper = self._linker.term_mapper([self._stored.name])
        rankings = [ranking for part in slices(terms) for ranking in mapper.map(part, search=False)]
        found = set()
        for term, ranking in zip(terms, rankings, strict=True):
            for entry, confidence, match in ranking[:1]:
                is_clinical = entry.group <= Group.CHEMICAL and confidence >= _LEAST_HINT_CONFIDENCE
                if is_clinical or (match not in GUESSES and confidence >= DEFAULT_MIN_CONFIDENCE):
                    found.add(term)
        return found

    def unknown(self, term: str) -> UnknownTermError:
        """It suggests the mapper's unlikely candidates, or else names that are spelt alike."""
        from rapidfuzz import fuzz, process

        suggestions = []
        if self._stored.format != "wordnet":
            candidates = self.map([term], 3, 0, ())[0].candidates
            suggestions = [c.name for c in candidates if c.confidence >= _LEAST_HINT_CONFIDENCE]
        if not suggestions and (key := name_key(term)) and not ID_SHAPED.fullmatch(term):
            names = {
                r.text.casefold(): r.text for r in self._stored.names_starting(key[:2], 60_000)
            }
            best = process.extract(key, list(names), scorer=fuzz.ratio, limit=3, score_cutoff=65)
            suggestions = [names[name] for name, _, _ in best]
        return UnknownTermError(term, self._stored.name, suggestions)

    @cached_property
    def _ids(self) -> IdIndex:
        return IdIndex([row.id for row in self._stored.all_concepts()])

    def _with_ids(self, terms: Sequence[str]) -> dict[str, list[int]]:
        spellings = {term: list(id_spellings(term)) for term in terms}
        ids = self._stored.find_ids({id_ for forms in spellings.values() for id_ in forms})
        return {t: next((ids[id_] for id_ in spellings[t] if id_ in ids), []) for t in terms}

    def _find(
        self, terms: Sequence[str], approximate: bool
    ) -> tuple[dict[str, list[int]], dict[str, list[Candidate]]]:
        found = self.direct(terms, Rank.SYNONYM)
        if self._stored.format == "wordnet":
            return found, {}
        with_id = self._with_ids(
            [term for term in terms if found[term] and self.is_abbreviation(term)]
        )
        doubtful = [t for t in terms if t.strip() and (not found[t] or with_id.get(t) == [])]
        if not doubtful:
            return found, {}
        mapper = self._linker.term_mapper([self._stored.name])
        rankings = [
            ranking
            for part in slices(doubtful)
            for ranking in mapper.map(part, guess=approximate, search=approximate)
        ]
        close = {}
        for term, ranking in zip(doubtful, rankings, strict=True):
            if not approximate:
                ranking = [ranked for ranked in ranking if ranked.match not in GUESSES]
            if ranking and ranking[0].confidence >= DEFAULT_MIN_CONFIDENCE:
                best = ranking[0]
                found[term] = [best.entry.concept]
                rivals = [r for r in ranking[1:4] if r.confidence >= _RIVAL_SHARE * best.confidence]
                if rivals or best.match not in ("exact", "normalised"):
                    close[term] = [best, *rivals]
        described = candidates_of(mapper.index.ontologies, list(close.values()))
        return found, dict(zip(close, described, strict=True))


def _best_named(term: str, rows: list[NameRow]) -> list[int]:
    """Every concept with the name, but an acronym is kept apart from a word: AIDS, aids."""

    def is_acronym(text: str) -> bool:
        return len(text) <= 5 and text.isalpha() and text.isupper()

    rows = [row for row in rows if is_acronym(row.text) == is_acronym(term)]
    rows = [row for row in rows if row.kind == NameKind.USER] or rows
    trusted = max(min((row.rank for row in rows), default=0), Rank.SYNONYM)
    return sorted({row.concept for row in rows if row.rank <= trusted})
