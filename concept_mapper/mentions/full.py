"""The default mapper: the dictionary, then near names, defined abbreviations and context."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from concept_mapper.candidates import names
from concept_mapper.candidates.definitions import definitions
from concept_mapper.candidates.proposals import Wording
from concept_mapper.index.entries import Trust
from concept_mapper.mentions import plausibility
from concept_mapper.mentions.context import Context
from concept_mapper.mentions.dictionary import LEAST_RIVAL_CONFIDENCE, DictionaryMapper
from concept_mapper.mentions.scanning import NOTHING, Found, Scan, Spans
from concept_mapper.ranking.ranker import Ranked
from concept_mapper.term_mapper import Query, TermMapper
from concept_mapper.text.vocabulary import Vocabulary, token_spans
from concept_mapper.text.word_forms import Word, word_forms, words_of
from concept_mapper.text.words import STOP_WORDS, TOKEN
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError

_LEAST_GUESS_CONFIDENCE = 0.5
# The chance that an acronym stands for a name with its initials in the same text.
_INITIALS_CHANCE = 0.9
# A reworded name may hold these. "Hypertension and pulmonary edema" has no pulmonary hypertension.
_PASSED_OVER = frozenset(["of", "the", "in", "is", "are", "was", "were"])
_IN_NO_NAME = 1  # as a root's hash


class FullMapper(DictionaryMapper):
    def __init__(self, terms: TermMapper, vocabulary: Vocabulary, model: str | None = None) -> None:
        """`model` names a spaCy pipeline, such as en_core_sci_sm, whose entities are tried."""
        super().__init__(terms, vocabulary)
        self._entity_model = _load(model) if model else None
        self._root_hashes = np.empty(0, np.uint64)
        self._corrected: dict[Word, Wording] = {}
        self._of_rewording: dict[tuple[int, ...], int] = {}
        self._of_long_form: dict[str, int] = {}
        self._of_initials: dict[int, int] = {}
        self._is_acronym = np.empty(0, bool)  # by token
        self._context = Context(terms.stages, vocabulary, self.rankings)

    @property
    def remembered(self) -> int:
        return super().remembered + len(self._of_rewording) + len(self._of_long_form)

    def find(self, texts: Sequence[str], tokens: Ragged) -> Found:
        found = super().find(texts, tokens)
        self._context.choose_senses(tokens, found)
        return found

    def _add_guesses(self, texts: Sequence[str], tokens: Ragged, scan: Scan, spans: Spans) -> None:
        if self._entity_model is None:
            self._add_rewordings(tokens, scan, spans)
        else:
            self._add_entities(texts, tokens, spans)
        self._add_initials(tokens, spans)
        for row, text in enumerate(texts):
            if "(" in text or "[" in text:
                self._add_defined_abbreviations(text, tokens.offsets[row], tokens.row(row), spans)

    def _add_rewordings(self, tokens: Ragged, scan: Scan, spans: Spans) -> None:
        """Names with other endings, in another order, or with a slip of spelling."""
        fresh = self.vocabulary.tokens[len(self._root_hashes) :]
        hashes = np.array(list(map(self._root_hash, fresh)), np.uint64)
        self._root_hashes = np.concatenate([self._root_hashes, hashes])
        is_inside = _inside_a_mention(spans.leftmost(), len(tokens.values))
        for positions in scan.with_roots_of_names(self._root_hashes):
            starts, stops = positions[:, 0], positions[:, -1] + 1
            is_new = ~is_inside[starts] & ~is_inside[stops] & (stops > spans.stops[starts])
            starts, lengths = starts[is_new], (stops - starts)[is_new]
            for length in np.unique(lengths).tolist():
                alike = starts[lengths == length]
                phrases = tokens.values[alike[:, None] + np.arange(length)]
                rankings = self._rank_each(phrases, self._of_rewording, self._rank_rewording)
                spans.add(alike, alike + length, rankings)

    def _root_hash(self, token: str) -> int:
        if token in _PASSED_OVER:
            return 0
        word = word_forms(token)
        may_be_slip = plausibility.may_be_misspelt(word)
        if may_be_slip and (corrected := self._terms.stages.spelling.with_one_slip(word)):
            self._corrected[word] = corrected
            return corrected.words[0].root_hash
        return word.root_hash or _IN_NO_NAME

    def _rank_rewording(self, words: tuple[Word, ...]) -> list[Ranked]:
        wording = Wording(words)
        for place, word in enumerate(words):
            if corrected := self._corrected.get(word):
                meant = (*wording.words[:place], *corrected.words, *wording.words[place + 1 :])
                wording = corrected._replace(words=meant, slips=wording.slips + corrected.slips)
        proposals = names.same_words(self.index, wording)
        proposals = [p for p in proposals if plausibility.may_be_reworded_name(words, p.entry)]
        ranking = self._terms.rank([Query(1, self._terms.allowed(proposals))])
        return _if_likely([ranked._replace(match="approximate") for ranked in ranking])

    def _add_entities(self, texts: Sequence[str], tokens: Ragged, spans: Spans) -> None:
        is_inside = _inside_a_mention(spans.leftmost(), len(tokens.values))
        starts, stops, phrases = [], [], []
        for text, first in zip(texts, tokens.offsets.tolist(), strict=False):
            characters = [start for start, _ in token_spans(text)]
            for entity in self._entity_model(text.encode(errors="replace").decode()).ents:  # type: ignore[misc]
                start, stop = (
                    np.searchsorted(characters, [entity.start_char, entity.end_char]) + first
                )
                if start < stop > spans.stops[start] and not (is_inside[start] or is_inside[stop]):
                    starts.append(start)
                    stops.append(stop)
                    phrases.append(entity.text)
        rankings = [self._remember(_if_likely(ranking)) for ranking in self._terms.map(phrases)]
        spans.add(*(np.array(column, np.int64) for column in (starts, stops, rankings)))

    def _add_initials(self, tokens: Ragged, spans: Spans) -> None:
        """Texts often use an acronym and its name with no brackets to join them."""
        spellings = self.vocabulary.tokens
        fresh = [
            t.isalpha() and t.isupper() and len(t) > 1 for t in spellings[len(self._is_acronym) :]
        ]
        self._is_acronym = np.append(self._is_acronym, np.array(fresh, bool))
        acronyms = np.flatnonzero(self._is_acronym[tokens.values])
        found, rows = spans.leftmost(), tokens.rows()
        has_acronym = np.isin(rows[found.starts], rows[acronyms])
        by_initials = {}
        for i in np.flatnonzero(has_acronym & (found.stops - found.starts > 1)).tolist():
            words = [spellings[n] for n in tokens.values[found.starts[i] : found.stops[i]].tolist()]
            initials = "".join(w[0] for w in words if w[0].isalpha() and w not in _PASSED_OVER)
            by_initials[rows[found.starts[i]], initials.upper()] = int(found.rankings[i])
        for place in acronyms.tolist() if by_initials else ():
            name = by_initials.get((rows[place], spellings[tokens.values[place]]))
            if name is not None and spans.stops[place] <= place + 1:
                spans.stops[place], spans.rankings[place] = place + 1, self._as_acronym(name)

    def _as_acronym(self, name: int) -> int:
        if name not in self._of_initials:
            self._of_initials[name] = self._remember(
                [
                    Ranked(r.entry, r.confidence * _INITIALS_CHANCE, "abbreviation")
                    for r in self.rankings[name]
                ]
            )
        return self._of_initials[name]

    def _add_defined_abbreviations(
        self, text: str, first: int, numbers: np.ndarray, spans: Spans
    ) -> None:
        long_forms: dict[str, str] = {}
        for definition in definitions(text):
            long_forms.setdefault(*definition)
        if not long_forms:
            return
        words = [self.vocabulary.tokens[number] for number in numbers.tolist()]
        for start, stop, long_form in _uses(long_forms, words):
            ranking = self._rank_long_form(long_form)
            if words[stop : stop + 1] != [")"]:
                ranking, stop = self._with_next_word(long_form, words, stop) or (ranking, stop)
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
                self._terms.add_corrections(query)
                self._terms.add_parts(query)
            ranking = [
                ranked._replace(match="abbreviation")
                for ranked in self._terms.rank(queries)
                if ranked.confidence >= LEAST_RIVAL_CONFIDENCE
            ]
            self._of_long_form[long_form] = self._remember(ranking)
        return self._of_long_form[long_form]

    def _with_next_word(
        self, long_form: str, words: list[str], stop: int
    ) -> tuple[int, int] | None:
        """The ranking and end of a name that goes on past the short form: "G6PD deficiency"."""
        if stop < len(words) and words[stop].islower() and words[stop] not in STOP_WORDS:
            longer = f"{long_form} {words[stop]}"
            if self.index.with_roots(words_of(longer)):
                ranking = self._rank_long_form(longer)
                return None if ranking == NOTHING else (ranking, stop + 1)
        return None

    def _is_official_symbol(self, ranking: int) -> bool:
        """Such a symbol outlasts a definition that names no concept."""
        if ranking == NOTHING:
            return False
        best = self.rankings[ranking][0]
        is_own = best.entry.trust <= Trust.SYNONYM and best.match != "abbreviation"
        return is_own and len(best.entry.name) > 3


def _if_likely(ranking: list[Ranked]) -> list[Ranked]:
    if not ranking or ranking[0].confidence < _LEAST_GUESS_CONFIDENCE:
        return []
    return [ranked for ranked in ranking if ranked.confidence >= LEAST_RIVAL_CONFIDENCE]


def _inside_a_mention(found: Found, token_count: int) -> np.ndarray:
    """For the gap before each token, and the one after the last: whether a mention crosses it."""
    edges = np.zeros(token_count + 1, np.int8)
    edges[found.starts + 1] += 1
    edges[found.stops] -= 1
    return np.cumsum(edges, dtype=np.int8) > 0


def _uses(long_forms: dict[str, str], words: list[str]) -> Iterator[tuple[int, int, str]]:
    """Where each short form, or its plural, stands among a text's tokens."""
    by_first_token: dict[str, list[tuple[list[str], str]]] = {}
    for short_form, long_form in long_forms.items():
        singular = short_form.removesuffix("s") if len(short_form) > 2 else short_form
        for variant in (singular, singular + "s"):
            pieces = TOKEN.findall(variant)
            by_first_token.setdefault(pieces[0], []).append((pieces, long_form))
    for start, word in enumerate(words):
        for pieces, long_form in by_first_token.get(word, ()):
            if words[start : start + len(pieces)] == pieces:
                yield start, start + len(pieces), long_form


def _load(model: str) -> Any:
    try:
        import spacy

        return spacy.load(model)
    except ImportError as error:
        raise InputError(
            f"The model {model!r} needs spaCy. Install it, or name no model."
        ) from error
    except OSError as error:
        raise InputError(
            f"spaCy cannot load the model {model!r}. Install it, or name its folder."
        ) from error
