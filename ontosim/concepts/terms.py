"""From what a user typed, an id or a name, to concepts."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from concept_mapper.text import lemmas
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import UnknownTermError
from ontology_store.reader import NameRow, StoredOntology
from ontology_store.records import Rank, name_key
from ontosim.concepts.id_index import IdIndex
from ontosim.concepts.linker import Linker
from ontosim.support.limits import MAX_TERM_CHARACTERS, check_text
from ontosim.support.sequences import is_missing

_ID_PREFIX = re.compile(r"(?:mesh|msh|umls|umls_cui|cui|wn|wordnet):(.+)", re.IGNORECASE)
_OBO_ID = re.compile(r"(?:.*/obo/)?([A-Za-z]+)[_:](\d+)")
# An unknown id is never taken for a name that looks like it.
_ID_SHAPED = re.compile(r"[A-Za-z_]+[:_]\S*\d+|[A-Za-z]\d{6,}|\S+\.[nvars]\.\d+")
# From this many terms on, it pays to hold every id in memory.
_MANY_TERMS = 2_000


class Matches(NamedTuple):
    concepts: Ragged  # a row for each term, empty where it is unknown
    guessed: set[str]  # the terms that were taken for a near or broader name


class TermResolver:
    def __init__(self, stored: StoredOntology, linker: Linker) -> None:
        self._stored = stored
        self._linker = linker

    def match(self, terms: Sequence[str], approximate: bool) -> Matches:
        """Ids first, then names, then normalised names, and last the linker's near matches."""
        if len(terms) < _MANY_TERMS:
            numbers = np.full(len(terms), -1)
        else:
            numbers = self._ids.find(terms)
            if numbers.min() >= 0:
                return Matches(Ragged.singletons(numbers.view(np.uint32)), set())
        others = np.flatnonzero(numbers < 0).tolist()
        wanted = ["" if is_missing(terms[i]) else terms[i] for i in others]
        found = self.direct(list(dict.fromkeys(wanted)))
        guessed = self._match_loosely(found, approximate)
        count = self._stored.concept_count
        rows = {term: count + row for row, term in enumerate(found)}
        numbers[others] = [rows[term] for term in wanted]
        table = Ragged.singletons(np.arange(count)).extended(Ragged.from_lists([*found.values()]))
        return Matches(table.take(numbers), guessed)

    def direct(self, terms: Sequence[str]) -> dict[str, list[int]]:
        """What the store's own tables say of each term, which needs no index."""
        for term in terms:
            check_text(term, MAX_TERM_CHARACTERS)
        spellings = {term: list(_id_spellings(term)) for term in terms}
        ids = self._stored.find_ids({id_ for forms in spellings.values() for id_ in forms})
        found = {t: next((ids[id_] for id_ in spellings[t] if id_ in ids), []) for t in terms}
        names = [term for term in terms if not found[term]]
        keys = [name_key(term) for term in names]
        if self._stored.format == "wordnet":
            found.update(zip(names, lemmas.synsets(self._stored, keys), strict=True))
        else:
            rows = self._stored.find_names(keys)
            for term, key in zip(names, keys, strict=True):
                found[term] = _best_named(term.strip(), rows.get(key, []))
        return found

    def unknown(self, term: str) -> UnknownTermError:
        from rapidfuzz import fuzz, process

        key = name_key(term)
        near = self._stored.names_starting(key[:2], 60_000) if key else []
        names = {row.text.casefold(): row.text for row in near}
        best = process.extract(key, list(names), scorer=fuzz.ratio, limit=3, score_cutoff=65)
        return UnknownTermError(term, self._stored.name, [names[name] for name, _, _ in best])

    @cached_property
    def _ids(self) -> IdIndex:
        return IdIndex([row.id for row in self._stored.all_concepts()])

    def _match_loosely(self, found: dict[str, list[int]], approximate: bool) -> set[str]:
        guessed: set[str] = set()
        if self._stored.format == "wordnet":
            return guessed
        for term, concepts in found.items():
            if concepts or not term.strip() or _ID_SHAPED.fullmatch(term.strip()):
                continue
            concept, is_guess = self._read(term, approximate)
            if concept is not None and (approximate or not is_guess):
                concepts.append(concept)
                guessed.update([term] if is_guess else [])
        return guessed

    def _read(self, term: str, approximate: bool) -> tuple[int | None, bool]:
        with self._linker.cache.locked() as cached:
            setup = self._linker.setup([self._stored.name], "dictionary")
            if reading := self._linker.mapper(cached, setup).read_term(term):
                return reading.entries[0].concept, reading.how == "broader"
            # In text, a common word is not read as a narrower name. As a term, it is meant as one.
            for row in self._stored.find_names([name_key(term)]).get(name_key(term), ()):
                if row.rank == Rank.NARROWER or (term.isupper() and row.rank <= Rank.BORROWED):
                    return row.concept, True
            if not approximate:
                return None, True
            mapper = self._linker.mapper(cached, self._linker.setup([self._stored.name]))
            # From the surest guess to the loosest.
            if reading := mapper.approximate_term(term, whole=True):
                return reading.entries[0].concept, True
            if (concept := self._by_way_of_wordnet(term)) is not None:
                return concept, True
            reading = mapper.approximate_term(term, whole=False)
        return reading.entries[0].concept if reading else None, True

    def _by_way_of_wordnet(self, term: str) -> int | None:
        wordnet = self._linker.wordnet()
        if wordnet is None:
            return None
        for names in lemmas.names_upwards(wordnet, name_key(term)):
            if found := [concepts[0] for concepts in self.direct(names).values() if concepts]:
                # Of several senses, a disease is the likeliest in a medical term.
                types = self._stored.types(found)
                return min(found, key=lambda concept: "Disease" not in types[concept])
        return None


def _id_spellings(term: str) -> Iterator[str]:
    term = term.strip()
    yield term
    if prefixed := _ID_PREFIX.fullmatch(term):
        term = prefixed[1]
    if obo := _OBO_ID.fullmatch(term):
        term = f"{obo[1]}:{obo[2]}"
    if _ID_SHAPED.fullmatch(term):
        yield from (term, term.upper(), term.lower())


def _best_named(term: str, rows: list[NameRow]) -> list[int]:
    """Every concept with the name, but an acronym is kept apart from a word: AIDS, aids."""

    def is_acronym(text: str) -> bool:
        return len(text) <= 5 and text.isalpha() and text.isupper()

    rows = [r for r in rows if is_acronym(r.text) == is_acronym(term) and r.rank != Rank.NARROWER]
    trusted = max(min((row.rank for row in rows), default=0), Rank.SYNONYM)
    return sorted({row.concept for row in rows if row.rank <= trusted})
