"""The default mapper: the dictionary first, then scispaCy's abbreviations and near matches."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from concept_mapper.abbreviations import Abbreviations
from concept_mapper.agreement import is_head_of, one_holds_the_other, same_words
from concept_mapper.candidates import Candidates
from concept_mapper.dictionary import NOTHING, DictionaryMapper, Found
from concept_mapper.frequency import frequency
from concept_mapper.name_index import name_words
from concept_mapper.readings import Reading
from concept_mapper.vocabulary import token_spans
from concept_mapper.words import STOP_WORDS, TOKEN
from ontology_store.errors import InputError
from ontology_store.ragged import Ragged
from ontology_store.records import Rank

# With no entity model, a near match is tried for words rarer than this.
TECHNICAL_WORD_FREQUENCY = 3e-6
# The least trigram similarity for a name that differs from the phrase by whole words.
PARTIAL_SIMILARITY = 0.7
# A drug's salt is the drug.
_SALTS = {"hydrochloride", "hydrobromide", "sulfate", "sulphate", "mesylate", "maleate", "tartrate"}
_Mention = tuple[int, int, int]  # first token, the token past the last, reading


class ScispacyMapper(DictionaryMapper):
    def __init__(self, *dictionary_arguments: Any, model: str | None = None) -> None:
        """`model` names a spaCy pipeline, such as en_core_sci_sm, whose entities are tried."""
        super().__init__(*dictionary_arguments)
        self._entity_model = _load(model) if model else None
        self._abbreviations = Abbreviations()
        self._near: dict[str, int] = {}
        self._long_forms: dict[str, int] = {}

    @property
    def remembered(self) -> int:
        return super().remembered + len(self._near) + len(self._long_forms)

    @cached_property
    def candidates(self) -> Candidates:
        def concepts_named(alias: str) -> list[str]:
            reading = self.read_term(alias)
            return [f"{e.ontology}:{e.concept}" for e in reading.entries] if reading else []

        return Candidates(self.index, concepts_named)

    def find(self, texts: Sequence[str], tokens: Ragged) -> Found:
        exact = super().find(texts, tokens)
        mentions: list[_Mention] = list(zip(*(part.tolist() for part in exact), strict=True))
        words = [self.vocabulary.tokens[number] for number in tokens.values.tolist()]
        # Which mention holds each token, by its place in `mentions`.
        holder = [NOTHING] * len(words)
        for place, (start, stop, _) in enumerate(mentions):
            holder[start:stop] = [place] * (stop - start)

        def claim(start: int, stop: int, reading: int) -> None:
            """Take the tokens, unless that would cut into a longer mention."""
            held = [mentions[place] for place in set(holder[start:stop]) - {NOTHING}]
            if all(start <= first and last <= stop for first, last, _ in held):
                holder[start:stop] = [len(mentions)] * (stop - start)
                mentions.append((start, stop, reading))

        bounds = tokens.offsets.tolist()
        for text, first, last in zip(texts, bounds, bounds[1:], strict=False):
            for start, stop, long_form in self._short_forms(text, words, first, last):
                reading = self._read_long_form(long_form)
                known = holder[start] != NOTHING and mentions[holder[start]][2] != NOTHING
                official = known and self._rank(mentions[holder[start]][2]) <= Rank.SYNONYM
                official = official and len("".join(words[start:stop])) > 3
                if reading != NOTHING or not official:
                    claim(start, stop, reading)

        text_starts = set(bounds)
        for start, stop, reading in list(mentions):
            is_salt = stop not in text_starts and words[stop].lower() in _SALTS
            if is_salt and reading != NOTHING and words[start].isalpha():
                claim(start, stop + 1, reading)

        spans = [
            span
            for text, first, last in zip(texts, bounds, bounds[1:], strict=False)
            for span in self._spans_to_try(text, words, holder, first, last)
        ]
        phrases = [" ".join(words[start:stop]) for start, stop in spans]
        self._look_near(phrases)
        for (start, stop), phrase in zip(spans, phrases, strict=True):
            if self._near[phrase] != NOTHING and NOTHING in holder[start:stop]:
                claim(start, stop, self._near[phrase])
        kept = sorted(mentions[place] for place in set(holder) - {NOTHING})
        table = np.array([m for m in kept if m[2] != NOTHING], np.int64).reshape(-1, 3)
        return Found(*table.T)

    def approximate_term(self, term: str) -> Reading | None:
        nearest = self.candidates.near([term])[0]
        return self._choose(term, nearest, same_words) or self._choose(
            term, nearest, one_holds_the_other, PARTIAL_SIMILARITY
        )

    def _rank(self, reading: int) -> int:
        return self.readings[reading].entries[0].rank

    def _short_forms(
        self, text: str, words: list[str], first: int, last: int
    ) -> Iterator[tuple[int, int, str]]:
        if "(" not in text:
            return
        by_first_token: dict[str, list[tuple[list[str], str]]] = {}
        for short, long_form in self._abbreviations.defined_in(text).items():
            singular = short.removesuffix("s") if len(short) > 2 else short
            for variant in (singular, singular + "s"):
                pieces = TOKEN.findall(variant)
                by_first_token.setdefault(pieces[0], []).append((pieces, long_form))
        for start in range(first, last) if by_first_token else ():
            for pieces, long_form in by_first_token.get(words[start], ()):
                if words[start : min(start + len(pieces), last)] == pieces:
                    yield start, start + len(pieces), long_form

    def _read_long_form(self, long_form: str) -> int:
        if long_form not in self._long_forms:
            reading = self.read_term(long_form)
            if reading is None:
                reading = self._choose(long_form, self.candidates.near([long_form])[0], same_words)
            parts = name_words(long_form)
            for dropped in range(1, min(len(parts) - 1, 3)):  # "acute renal failure"
                reading = reading or self.read_term(" ".join(parts[dropped:]))
            defined = reading and reading._replace(how="abbreviation")
            self._long_forms[long_form] = self.remember(defined)
        return self._long_forms[long_form]

    def _spans_to_try(
        self, text: str, words: list[str], holder: list[int], first: int, last: int
    ) -> Iterator[tuple[int, int]]:
        """Longer spans come before the shorter ones in them."""
        if self._entity_model is not None:
            starts = [start for start, _ in token_spans(text)]
            for entity in self._entity_model(text.encode(errors="replace").decode()).ents:
                start, stop = np.searchsorted(starts, [entity.start_char, entity.end_char]) + first
                if NOTHING in holder[start:stop]:
                    yield int(start), int(stop)
            return
        for place in range(first, last):
            word = words[place]
            if holder[place] != NOTHING or len(word) < 6 or not word.isalpha():
                continue
            if frequency(word.lower()) < TECHNICAL_WORD_FREQUENCY:
                if place + 1 < last and _is_content(words[place + 1]):
                    yield place, place + 2
                if place > first and _is_content(words[place - 1]):
                    yield place - 1, place + 1
                yield place, place + 1

    def _look_near(self, phrases: Sequence[str]) -> None:
        fresh = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._near]
        for phrase, nearest in zip(fresh, self.candidates.near(fresh) if fresh else (), strict=True):
            reading = self._choose(phrase, nearest, same_words)
            reading = reading or self._choose(phrase, nearest, is_head_of, PARTIAL_SIMILARITY)
            self._near[phrase] = self.remember(reading)

    def _choose(
        self,
        phrase: str,
        nearest: list[tuple[float, str]],
        agree: Callable[[str, str], bool],
        least: float = 0,
    ) -> Reading | None:
        options = [
            Reading(reading.entries, "approximate", round(min(similarity, 1.0), 4))
            for similarity, alias in nearest
            if similarity >= least and agree(phrase, alias) and (reading := self.read_term(alias))
        ]
        return options[0] if options else None


def _load(model: str) -> Any:
    import spacy

    try:
        return spacy.load(model)
    except OSError as error:
        raise InputError(
            f"spaCy cannot load the model {model!r}. Install it, or name its folder."
        ) from error


def _is_content(token: str) -> bool:
    return token.isalpha() and token.lower() not in STOP_WORDS
