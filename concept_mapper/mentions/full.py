"""The default mapper: the dictionary, then near names, defined abbreviations and context."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from concept_mapper.candidates import names
from concept_mapper.candidates.proposals import Wording
from concept_mapper.index.entries import Group
from concept_mapper.mentions import plausibility
from concept_mapper.mentions.context import Context
from concept_mapper.mentions.dictionary import DictionaryMapper
from concept_mapper.mentions.rankings import without_long_shots
from concept_mapper.mentions.scanning import NOTHING, Found, Scan, Spans
from concept_mapper.mentions.short_forms import ShortForms
from concept_mapper.ranking.ranker import Ranked
from concept_mapper.term_mapper import Query, TermMapper
from concept_mapper.text.vocabulary import Vocabulary, token_spans
from concept_mapper.text.word_forms import Word, word_forms
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError

_LEAST_GUESS_CONFIDENCE = 0.5
# A reworded name may hold these. "Hypertension and pulmonary edema" has no pulmonary hypertension.
_PASSED_OVER = frozenset(["of", "the", "in", "is", "are", "was", "were"])
_CONJUNCTIONS = ("and", "or", "/")
_LONGEST_LIST = 12  # in tokens
_IN_NO_NAME = 1  # as a root's hash


class FullMapper(DictionaryMapper):
    def __init__(self, terms: TermMapper, vocabulary: Vocabulary, model: str | None = None) -> None:
        """`model` names a spaCy pipeline, such as en_core_sci_sm, whose entities are tried."""
        super().__init__(terms, vocabulary)
        self._entity_model = _load(model) if model else None
        self._root_hashes = np.empty(0, np.uint64)
        self._corrected: dict[Word, Wording] = {}
        self._of_rewording: dict[tuple[int, ...], int] = {}
        self._short_forms = ShortForms(terms, vocabulary, self.rankings)
        self._context = Context(terms.stages, vocabulary, self.rankings)

    @property
    def remembered(self) -> int:
        return super().remembered + len(self._of_rewording) + self._short_forms.remembered

    def find(self, texts: Sequence[str], tokens: Ragged) -> Found:
        found = super().find(texts, tokens)
        self._context.choose_senses(tokens, found)
        return found

    def _add_guesses(self, texts: Sequence[str], tokens: Ragged, scan: Scan, spans: Spans) -> None:
        if self._entity_model is None:
            self._add_rewordings(tokens, scan, spans)
        else:
            self._add_entities(texts, tokens, spans)
        self._add_shared_heads(tokens, spans)
        self._short_forms.add(texts, tokens, spans)

    def _add_rewordings(self, tokens: Ragged, scan: Scan, spans: Spans) -> None:
        """Names with other endings, in another order, or with a slip of spelling."""
        fresh = self.vocabulary.tokens[len(self._root_hashes) :]
        words = list(map(word_forms, fresh))
        if doubtful := list(filter(plausibility.may_be_misspelt, words)):
            self._corrected |= self._terms.stages.spelling.with_one_slip(doubtful)
        hashes = np.array(list(map(self._root_hash, words)), np.uint64)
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

    def _root_hash(self, word: Word) -> int:
        if word.text in _PASSED_OVER:
            return 0
        if corrected := self._corrected.get(word):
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

    def _add_shared_heads(self, tokens: Ragged, spans: Spans) -> None:
        """In "breast, lung and ovarian cancer", breast and lung are cancers too."""
        found, numbers, spellings = spans.leftmost(), tokens.values, self.vocabulary.tokens
        is_inside, rows = _inside_a_mention(found, len(numbers)), tokens.rows()
        is_long = found.stops - found.starts > 1
        for start, stop, ranking in zip(*(c[is_long].tolist() for c in found), strict=True):
            if spellings[numbers[start - 1]] not in _CONJUNCTIONS:
                continue
            if self._group(ranking) != Group.DISORDER:
                continue
            # Organs are listed with organs: "alcohol and liver disease" has no alcohol disease.
            group = self._group(self._of_token[numbers[start]]) or Group.OTHER
            for place in _listed_before(spellings, numbers, start, tokens.offsets[rows[start]]):
                if self._group(self._of_token[numbers[place]]) != group or is_inside[place]:
                    break
                phrase = np.append(numbers[place], numbers[start + 1 : stop])
                (whole,) = self._rank_each(phrase[None], self._of_rewording, self._rank_rewording)
                if self._group(whole) == Group.DISORDER and spans.stops[place] == place + 1:
                    spans.rankings[place] = whole

    def _group(self, ranking: int) -> int | None:
        return None if ranking == NOTHING else self.rankings[ranking][0].entry.group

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
        rankings = [self.rankings.add(_if_likely(ranking)) for ranking in self._terms.map(phrases)]
        spans.add(*(np.array(column, np.int64) for column in (starts, stops, rankings)))


def _if_likely(ranking: list[Ranked]) -> list[Ranked]:
    if not ranking or ranking[0].confidence < _LEAST_GUESS_CONFIDENCE:
        return []
    return without_long_shots(ranking)


def _inside_a_mention(found: Found, token_count: int) -> np.ndarray:
    """For the gap before each token, and the one after the last: whether a mention crosses it."""
    edges = np.zeros(token_count + 1, np.int8)
    edges[found.starts + 1] += 1
    edges[found.stops] -= 1
    return np.cumsum(edges, dtype=np.int8) > 0


def _listed_before(
    spellings: Sequence[str], numbers: np.ndarray, start: int, text_start: int
) -> Iterator[int]:
    """The places of the single words that a list has before the one at `start`, nearest first."""
    follows_separator = False
    for place in range(start - 1, max(text_start, start - _LONGEST_LIST) - 1, -1):
        is_separator = spellings[numbers[place]] in (*_CONJUNCTIONS, ",")
        if not is_separator:
            if not follows_separator:
                return
            yield place
        follows_separator = is_separator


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
