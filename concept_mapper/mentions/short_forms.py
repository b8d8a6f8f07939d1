"""Abbreviations whose meaning is given by the text that uses them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from concept_mapper.candidates.definitions import definitions, is_short_form
from concept_mapper.index.entries import Group, Trust
from concept_mapper.mentions.rankings import Rankings, without_long_shots
from concept_mapper.mentions.scanning import NOTHING, Found, Spans
from concept_mapper.ranking.ranker import Ranked
from concept_mapper.term_mapper import TermMapper
from concept_mapper.text.qualifiers import GENERIC_ROOTS
from concept_mapper.text.vocabulary import Vocabulary
from concept_mapper.text.word_forms import word_forms, words_of
from concept_mapper.text.words import STOP_WORDS, TOKEN
from ontology_store.arrays.ragged import Ragged

# The chance that a short form stands for a mention that does not spell it out in brackets.
_INITIALS_CHANCE = 0.9
_NEIGHBOUR_CHANCE = 0.7
_LONGEST_ACRONYM = 5


class _Mention(NamedTuple):
    start: int
    stop: int
    ranking: int


class ShortForms:
    def __init__(self, terms: TermMapper, vocabulary: Vocabulary, rankings: Rankings) -> None:
        self._terms, self._tokens, self._rankings = terms, vocabulary.tokens, rankings
        self._of_long_form: dict[str, int] = {}
        self._of_mention: dict[tuple[int, float], int] = {}
        self._is_acronym = np.empty(0, bool)  # by token

    @property
    def remembered(self) -> int:
        return len(self._of_long_form)

    def add(self, texts: Sequence[str], tokens: Ragged, spans: Spans) -> None:
        found = spans.leftmost()
        self._add_initials(tokens, found, spans)
        start_by_stop = dict(zip(found.stops.tolist(), found.starts.tolist(), strict=True))
        for row, text in enumerate(texts):
            if "(" in text or "[" in text:
                first = int(tokens.offsets[row])
                words = [self._tokens[number] for number in tokens.row(row).tolist()]
                long_forms = dict(reversed(list(definitions(text))))
                neighbours = dict(self._neighbours(words, first, start_by_stop, spans, long_forms))
                self._add_defined(words, first, long_forms, neighbours, spans)

    def _add_initials(self, tokens: Ragged, found: Found, spans: Spans) -> None:
        """Texts often use an acronym and its name with no brackets to join them."""
        fresh = self._tokens[len(self._is_acronym) :]
        are_acronyms = [token.isalpha() and token.isupper() and len(token) > 1 for token in fresh]
        self._is_acronym = np.append(self._is_acronym, np.array(are_acronyms, bool))
        acronyms, rows = np.flatnonzero(self._is_acronym[tokens.values]), tokens.rows()
        has_acronym = np.isin(rows[found.starts], rows[acronyms])
        by_initials = {}
        for i in np.flatnonzero(has_acronym & (found.stops - found.starts > 1)).tolist():
            numbers = tokens.values[found.starts[i] : found.stops[i]].tolist()
            words = [self._tokens[number] for number in numbers]
            initials = "".join(w[0] for w in words if w[0].isalpha() and word_forms(w).root)
            by_initials[rows[found.starts[i]], initials.upper()] = int(found.rankings[i])
        for place in acronyms.tolist() if by_initials else ():
            name = by_initials.get((rows[place], self._tokens[tokens.values[place]]))
            if name is not None and spans.stops[place] <= place + 1:
                spans.stops[place] = place + 1
                spans.rankings[place] = self._standing_for(name, _INITIALS_CHANCE)

    def _neighbours(
        self,
        words: list[str],
        first: int,
        start_by_stop: dict[int, int],
        spans: Spans,
        long_forms: dict[str, str],
    ) -> Iterator[tuple[str, int]]:
        """Short forms in brackets just after a mention, where no long form names a concept.

        As in "ifosfamide (IFX)", and "transplant glomerulopathy (TG)" for a glomerulopathy.
        """
        for place in range(1, len(words) - 2):
            if words[place] != " (" or words[place + 2] != ")":
                continue
            short_form, start = words[place + 1], start_by_stop.get(first + place)
            if start is None or spans.rankings[start] == NOTHING or not is_short_form(short_form):
                continue
            name, name_words = int(spans.rankings[start]), words[start - first : place]
            group = self._rankings[name][0].entry.group
            if short_form in long_forms:
                is_generic = word_forms(name_words[0]).root in GENERIC_ROOTS
                is_unknown = self._rank_long_form(long_forms[short_form]) == NOTHING
                stands_for_it = group == Group.DISORDER and is_unknown and not is_generic
            else:
                own = spans.rankings[first + place + 1]
                starts_alike = short_form[0].lower() == name_words[0][0].lower()
                is_acronym = short_form.isupper() and short_form.isalpha()
                stands_for_it = (
                    group <= Group.CHEMICAL
                    and is_acronym
                    and len(short_form) <= _LONGEST_ACRONYM
                    and (own == NOTHING or (starts_alike and group == Group.CHEMICAL))
                    and short_form[0].lower() in "".join(name_words).lower()
                )
            if stands_for_it:
                yield short_form, self._standing_for(name, _NEIGHBOUR_CHANCE)

    def _standing_for(self, name: int, chance: float) -> int:
        if (name, chance) not in self._of_mention:
            self._of_mention[name, chance] = self._rankings.add(
                [
                    Ranked(entry, confidence * chance, "abbreviation")
                    for entry, confidence, _ in self._rankings[name]
                ]
            )
        return self._of_mention[name, chance]

    def _add_defined(
        self,
        words: list[str],
        first: int,
        long_forms: dict[str, str],
        neighbours: dict[str, int],
        spans: Spans,
    ) -> None:
        for start, stop, short_form in _uses([*long_forms | neighbours], words):
            if short_form in neighbours:
                ranking = neighbours[short_form]
            else:
                start, stop, ranking = self._longest_name(
                    long_forms[short_form], words, start, stop
                )
            start, stop = first + start, first + stop
            if spans.stops[start] <= stop and (
                ranking != NOTHING or not self._is_official_symbol(spans.rankings[start])
            ):
                spans.stops[start:stop], spans.rankings[start:stop] = stop, NOTHING
                spans.rankings[start] = ranking

    def _rank_long_form(self, long_form: str) -> int:
        if long_form not in self._of_long_form:
            queries = self._terms.queries(long_form)
            for query in queries:
                self._terms.add_corrections(query, of_known_words=False)
                self._terms.add_parts(query)
            ranking = without_long_shots(self._terms.rank(queries))
            self._of_long_form[long_form] = self._rankings.add(
                [ranked._replace(match="abbreviation") for ranked in ranking]
            )
        return self._of_long_form[long_form]

    def _longest_name(self, long_form: str, words: list[str], start: int, stop: int) -> _Mention:
        """A name may go on past a short form: "G6PD deficiency", "gastrointestinal (GI) bleed"."""
        first, last = start, stop
        if words[stop : stop + 1] == [")"]:
            spelt = [*TOKEN.findall(long_form), " ("]
            if words[max(start - len(spelt), 0) : start] == spelt:
                first, last = start - len(spelt), stop + 1
        if last < len(words) and words[last].islower() and words[last] not in STOP_WORDS:
            longer = f"{long_form} {words[last]}"
            is_name = self._terms.index.with_roots(words_of(longer))
            if is_name and (ranking := self._rank_long_form(longer)) != NOTHING:
                return _Mention(first, last + 1, ranking)
        return _Mention(start, stop, self._rank_long_form(long_form))

    def _is_official_symbol(self, ranking: int) -> bool:
        """Such a symbol outlasts a definition that names no concept."""
        if ranking == NOTHING:
            return False
        best = self._rankings[ranking][0]
        is_own = best.entry.trust <= Trust.SYNONYM and best.match != "abbreviation"
        return is_own and len(best.entry.name) > 3


def _uses(short_forms: list[str], words: list[str]) -> Iterator[tuple[int, int, str]]:
    """Where each short form, or its plural, stands among a text's tokens."""
    by_first_token: dict[str, list[tuple[list[str], str]]] = {}
    for short_form in short_forms:
        singular = short_form.removesuffix("s") if len(short_form) > 2 else short_form
        for variant in (singular, singular + "s"):
            pieces = TOKEN.findall(variant)
            by_first_token.setdefault(pieces[0], []).append((pieces, short_form))
    for start, word in enumerate(words if short_forms else ()):
        for pieces, short_form in by_first_token.get(word, ()):
            if words[start : start + len(pieces)] == pieces:
                yield start, start + len(pieces), short_form
