"""The quick mapper: the leftmost, longest names, usual abbreviations and lay terms."""

from collections.abc import Callable, Sequence

import numpy as np

from concept_mapper.candidates import names
from concept_mapper.candidates.proposals import Wording
from concept_mapper.index.entries import Group
from concept_mapper.mentions import plausibility
from concept_mapper.mentions.rankings import Rankings, without_long_shots
from concept_mapper.mentions.scanning import NOTHING, Found, Scan, Spans
from concept_mapper.ranking.ranker import Ranked
from concept_mapper.term_mapper import Query, TermMapper
from concept_mapper.text.qualifiers import ROLES
from concept_mapper.text.vocabulary import Vocabulary
from concept_mapper.text.word_forms import Word, word_forms, words_of
from ontology_store.arrays.ragged import Ragged


class DictionaryMapper:
    """It ranks each distinct mention once and keeps it, so its owner renews it now and then."""

    def __init__(self, terms: TermMapper, vocabulary: Vocabulary) -> None:
        self.index, self.vocabulary = terms.index, vocabulary
        self.rankings = Rankings()
        self._terms = terms
        self._of_token = np.empty(0, np.int64)
        self._follows_drug = np.empty(0, bool)  # by token: a salt, a form or a schedule
        self._of_phrase: dict[tuple[int, ...], int] = {}

    @property
    def remembered(self) -> int:
        return len(self._of_phrase) + len(self.rankings)

    def find(self, texts: Sequence[str], tokens: Ragged) -> Found:
        self._learn_tokens()
        scan, spans = Scan(self.index, self.vocabulary, tokens), Spans(len(tokens.values))
        spans.add(scan.places, scan.places + 1, self._of_token[scan.words])
        for positions in scan.spelt_as_names():
            rankings = self._rank_each(tokens.values[positions], self._of_phrase, self._rank_name)
            spans.add(positions[:, 0], positions[:, -1] + 1, rankings)
        self._add_guesses(texts, tokens, scan, spans)
        self._join_salts_to_drugs(tokens, scan, spans)
        return spans.leftmost()

    def _add_guesses(self, texts: Sequence[str], tokens: Ragged, scan: Scan, spans: Spans) -> None:
        """The dictionary alone makes none."""

    def _learn_tokens(self) -> None:
        known = len(self._of_token)
        fresh = self.vocabulary.tokens[known:]
        if not fresh:
            return
        rankings = np.full(len(fresh), NOTHING)
        for place in self.index.spellings.present(self.vocabulary.hashes[known:]).tolist():
            rankings[place] = self.rankings.add(self._rank_name((word_forms(fresh[place]),)))
        self._of_token = np.concatenate([self._of_token, rankings])
        follows_drug = [ROLES.get(token.lower()) in ("salt", "dosing") for token in fresh]
        self._follows_drug = np.concatenate([self._follows_drug, follows_drug])

    def _rank_each(
        self,
        phrases: np.ndarray,
        ranked: dict[tuple[int, ...], int],
        rank: Callable[[tuple[Word, ...]], list[Ranked]],
    ) -> np.ndarray:
        """The number of the ranking of each row of token numbers. `ranked` has those so far."""
        numbers = []
        for phrase in map(tuple, phrases.tolist()):
            if phrase not in ranked:
                tokens = [self.vocabulary.tokens[n] for n in phrase if self.vocabulary.forms[n]]
                ranked[phrase] = self.rankings.add(rank(tuple(map(word_forms, tokens))))
            numbers.append(ranked[phrase])
        return np.array(numbers, np.int64)

    def _rank_name(self, words: tuple[Word, ...]) -> list[Ranked]:
        if not plausibility.may_be_mention(words):
            return []
        terms, usual = self._terms, self._terms.senses
        senses = usual.of_abbreviation(words)
        if senses and plausibility.may_be_abbreviation(words, senses, usual.is_as_listed(words)):
            queries = terms.abbreviation_queries(words)
            for query in queries:
                terms.add_parts(query)
            return without_long_shots(terms.rank(queries))
        proposals = names.same_spelling(self.index, Wording(words))
        proposals = [p for p in proposals if plausibility.may_be_name(words, p.entry)]
        if (senses := usual.of_lay_term(words)) and plausibility.may_be_lay_term(words, senses):
            for text, prior in senses:
                proposals += names.same_words(self.index, Wording(words_of(text), prior, "lay"))
        return terms.rank([Query(1, terms.allowed(proposals))]) if proposals else []

    def _join_salts_to_drugs(self, tokens: Ragged, scan: Scan, spans: Spans) -> None:
        """ "Metoprolol succinate ER" is one mention, with no succinate and no emergency room."""
        found = spans.leftmost()
        # The last place stands for the end of the batch.
        follows_drug = np.append(self._follows_drug[tokens.values], False)
        follows_drug[1:-1] &= np.diff(scan.stretches) == 0
        for i in np.flatnonzero(follows_drug[found.stops]).tolist():
            start, place = found.starts[i], found.stops[i]
            first = word_forms(self.vocabulary.tokens[tokens.values[start]])
            is_chemical = self.rankings[found.rankings[i]][0].entry.group == Group.CHEMICAL
            if not is_chemical or first.folded in ROLES or not plausibility.is_technical(first):
                continue
            while follows_drug[place] and spans.stops[place] <= place + 1:
                token = self.vocabulary.tokens[tokens.values[place]]
                if ROLES[token.lower()] == "salt" and spans.stops[start] == place:
                    spans.stops[start] += 1
                elif token.isupper():
                    spans.rankings[place] = NOTHING
                place += 1
