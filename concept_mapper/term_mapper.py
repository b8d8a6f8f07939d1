"""A term to its ranked concepts: the stages propose, the cheap ones first, and the ranker ranks."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from concept_mapper.candidates import codes, names
from concept_mapper.candidates.proposals import Proposal, Wording
from concept_mapper.candidates.spelling import Spelling
from concept_mapper.candidates.usual_senses import UsualSenses
from concept_mapper.candidates.vectors import VectorSearch
from concept_mapper.index.entries import Entry, Group, Trust
from concept_mapper.index.names import NameIndex
from concept_mapper.ranking.aspects import Evidence
from concept_mapper.ranking.evidence import gather
from concept_mapper.ranking.ranker import Ranked, Ranker
from concept_mapper.text.ids import looks_like_code, looks_like_icd_code
from concept_mapper.text.piece_vectors import PieceVectors
from concept_mapper.text.qualifiers import (
    is_placeholder,
    may_not_be_present,
    needed_words,
    without_doses_and_status,
)
from concept_mapper.text.word_forms import Word, is_symbol, joined, words_of
from ontology_store.reader import StoredOntology

if TYPE_CHECKING:
    from concept_mapper.candidates.trigrams import TrigramSearch

log = logging.getLogger("ontosim")

_TERMS_AT_ONCE = 32
_MOST_WORDS = 30
_MOST_SEARCHES = 3
# Whoever maps "family history of gout" may well not want Gout.
_MAY_NOT_BE_PRESENT_CHANCE = 0.6


def has_scispacy() -> bool:
    return find_spec("scispacy") is not None


@dataclass
class Query:
    """A term, or one sense of an abbreviation, and what has been proposed for it so far."""

    chance: float  # that the term has this sense
    proposals: list[Proposal] = field(default_factory=list)
    unmatched: list[Wording] = field(default_factory=list)  # what the later stages start from
    match: str = ""  # if the kind of match does not follow from the name


class Stages:
    """The stages' tables and indexes. Each is opened when a term first needs it."""

    def __init__(self, index: NameIndex, icd: StoredOntology | None = None) -> None:
        self.index, self.icd = index, icd
        self.ranker = Ranker()

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.index)

    @cached_property
    def vectors(self) -> PieceVectors:
        return PieceVectors.load()

    @cached_property
    def searches(self) -> "list[VectorSearch | TrigramSearch]":
        if not has_scispacy():
            log.warning(
                "scispaCy is not installed (it needs Python below 3.13), so near names are "
                "searched for by vector alone."
            )
            return [VectorSearch(self.index, self.vectors)]
        from concept_mapper.candidates.trigrams import TrigramSearch

        return [VectorSearch(self.index, self.vectors), TrigramSearch(self.index)]

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return self.vectors.embed(texts)


class TermMapper:
    def __init__(
        self, stages: Stages, senses: UsualSenses, allows: Callable[[Entry], bool] | None = None
    ) -> None:
        """`allows` tells which names may be proposed."""
        self.stages, self.index, self.senses = stages, stages.index, senses
        self._allows = allows

    def map(
        self, terms: Sequence[str], *, guess: bool = True, search: bool = True
    ) -> list[list[Ranked]]:
        """`guess` tries corrections and parts of a term, and `search` names with other words."""
        rankings = []
        for start in range(0, len(terms), _TERMS_AT_ONCE):
            batch = terms[start : start + _TERMS_AT_ONCE]
            by_id = [self._by_id(term) for term in batch]
            queries = [
                [] if found else self.queries(t) for t, found in zip(batch, by_id, strict=True)
            ]
            every_query = [query for of_term in queries for query in of_term]
            if guess:
                for query in every_query:
                    self.add_corrections(query)
                    self.add_parts(query)
            if search:
                self.add_near_names(every_query)
            rankings += [found or self.rank(q) for found, q in zip(by_id, queries, strict=True)]
        return rankings

    def queries(self, term: str) -> list[Query]:
        """With the proposals of the stages that do not guess."""
        if is_placeholder(term):
            named = self._same_words([Wording(words_of(term))])
            return [Query(1, [p for p in named if p.entry.trust == Trust.USER])]
        code = self.stages.icd and codes.read_icd_code(self.index, self.stages.icd, term)
        if code:
            query = self._code_query(code)
            if not looks_like_icd_code(term):
                query.proposals += self._same_words([Wording(words_of(term))])
            return [query]
        written = words_of(term)
        if not any(word.text.isalpha() or word.text[0].isalpha() for word in written[:_MOST_WORDS]):
            return [Query(1, self._same_words([Wording(written)]))] if written else []
        if looks_like_code(term):
            return [Query(1, self.allowed(names.same_spelling(self.index, Wording(written))))]
        if self.senses.of_abbreviation(written):
            return self.abbreviation_queries(written)
        query = self._query([Wording(written)])
        bare = without_doses_and_status(_in_usual_case(codes.without_icd_code(term)))[:_MOST_WORDS]
        if not query.unmatched or bare == written:
            return [query]
        if self.senses.of_abbreviation(bare):
            queries = self.abbreviation_queries(bare)
        else:
            queries = [self._query([Wording(bare, is_stripped=True)] if bare else [])]
            queries[0].proposals += query.proposals
        for query in queries:
            if may_not_be_present(term):
                query.chance *= _MAY_NOT_BE_PRESENT_CHANCE
                query.match = "approximate"
        return queries

    def abbreviation_queries(self, words: tuple[Word, ...]) -> list[Query]:
        """Senses do not compete, so one that the ontology lacks still keeps its share."""
        senses = self.senses.of_abbreviation(words)
        queries = []
        for sense in senses:
            wording = Wording(words_of(sense.text), match="abbreviation")
            queries.append(self._query([wording], sense.prior))
        left_over = 1 - sum(sense.prior for sense in senses)
        return [*queries, Query(left_over, self._same_words([Wording(words)]))]

    def add_near_names(self, queries: Sequence[Query]) -> None:
        searched = [
            (query, wording)
            for query in queries
            if not any(map(_is_good_guess, query.proposals))
            for wording in query.unmatched[:_MOST_SEARCHES]
            if wording.prior * query.chance > 0.1 and needed_words(wording.words)
        ]
        for search in self.stages.searches if searched else ():
            nearest = search.nearest([joined(wording.words) for _, wording in searched])
            for (query, wording), found in zip(searched, nearest, strict=True):
                for name in found:
                    query.proposals += self.allowed(names.named(self.index, wording, name))

    def add_corrections(self, query: Query, *, of_known_words: bool = True) -> None:
        spelling, spelt_out = self.stages.spelling, self.senses.spelt_out
        for wording in query.unmatched[:1]:
            corrected = spelling.corrected(wording)
            changed = dict.fromkeys(corrected)
            if of_known_words:
                changed |= dict.fromkeys(spelling.with_one_word_changed(wording))
            # A correction may complete a lay phrase, but "graves" is no slip for GAVE.
            lay = [w for one in changed for w in spelt_out(one) if w.match == "lay"]
            query.proposals += self._same_words([*changed, *lay])
            query.unmatched[1:1] = corrected[:1]

    def add_parts(self, query: Query) -> None:
        for wording in query.unmatched:
            query.proposals += self.allowed(names.some_words(self.index, wording))
            query.proposals += self.allowed(names.with_generic_word(self.index, wording))

    def evidence(self, query: Query) -> tuple[list[Proposal], list[Evidence]]:
        proposals = list(dict.fromkeys(query.proposals))
        return proposals, gather(proposals, self.stages.embed)

    def rank(self, queries: Sequence[Query]) -> list[Ranked]:
        """A concept's chance is summed over the senses."""
        if len(queries) == 1 and queries[0].chance == 1:
            return self.stages.ranker.rank(*self.evidence(queries[0]))
        by_concept: dict[tuple[int, int], Ranked] = {}
        for query in queries:
            for ranked in self.stages.ranker.rank(*self.evidence(query)):
                key = ranked.entry.key
                first = by_concept.get(key) or ranked._replace(confidence=0)
                confidence = first.confidence + query.chance * ranked.confidence
                by_concept[key] = first._replace(
                    confidence=confidence, match=query.match or first.match
                )
        return sorted(by_concept.values(), key=lambda ranked: -ranked.confidence)

    def allowed(self, proposals: Iterable[Proposal]) -> list[Proposal]:
        if self._allows is None:
            return list(proposals)
        return [proposal for proposal in proposals if self._allows(proposal.entry)]

    def _by_id(self, term: str) -> list[Ranked]:
        if " " in term.strip() and not looks_like_icd_code(term):
            return []
        entries = list(filter(self._allows, codes.with_id(self.index, term)))
        entries = [entry for entry in entries if entry.ontology == entries[0].ontology]
        return [Ranked(entry, 1 / len(entries), "code") for entry in entries]

    def _query(self, wordings: Collection[Wording], chance: float = 1) -> Query:
        spelt_out = [w for wording in wordings for w in self.senses.spelt_out(wording)]
        proposals = self._same_words(dict.fromkeys([*wordings, *spelt_out]))
        return Query(chance, proposals, [] if any(map(_is_match, proposals)) else spelt_out)

    def _code_query(self, code: codes.Code) -> Query:
        """A cross-reference tells whether its concept is broader, which a title's words may not."""
        referred = self.allowed(code.cross_references)
        concepts = {proposal.entry.key for proposal in referred}
        titled = [p for p in self._same_words(code.titles[:1]) if p.entry.key not in concepts]
        if referred or any(map(_is_match, titled)):
            return Query(1, referred + titled)
        return Query(1, self._same_words(code.titles), code.titles[:1])

    def _same_words(self, wordings: Iterable[Wording]) -> list[Proposal]:
        return self.allowed(
            p for wording in wordings for p in names.same_words(self.index, wording)
        )


def _is_match(proposal: Proposal) -> bool:
    """Whether the name is good enough that no guess is needed."""
    words, entry = proposal.wording.words, proposal.entry
    if entry.trust >= Trust.ALIAS or proposal.wording.prior < 0.5:
        return False
    if len(words) == 1 and is_symbol(entry.name):
        return words[0].text == entry.name
    return {w.normal for w in words if w.root} == {w.normal for w in words_of(entry.name) if w.root}


def _is_good_guess(proposal: Proposal) -> bool:
    """A drug or disorder, but for qualifiers or a slip. The searches take seconds to load."""
    wording, entry = proposal
    words, slips = wording.words, wording.slips
    if entry.trust > Trust.BRAND or entry.group > Group.CHEMICAL or wording.prior < 0.5:
        return False
    if any(slip.is_known or slip.edits > 1 for slip in slips) or is_symbol(entry.name):
        return False
    name = {word.normal for word in words_of(entry.name) if word.root}
    return {word.normal for word in needed_words(words)} <= name <= {w.normal for w in words}


def _in_usual_case(term: str) -> str:
    """In a phrase typed all in capitals, GAS is a word."""
    parts = term.split()
    is_phrase = len(parts) > 1 and any(part.isalpha() and len(part) > 5 for part in parts)
    return term.lower() if is_phrase and term.isupper() else term
