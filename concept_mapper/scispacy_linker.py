"""The default mapper: the dictionary first, then scispaCy's abbreviations and near matches."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from concept_mapper.agreement import one_holds_the_other, same_words
from concept_mapper.candidates.defined_abbreviations import Abbreviations
from concept_mapper.candidates.trigrams import Candidates
from concept_mapper.dictionary import NOTHING, DictionaryMapper, Found
from concept_mapper.name_index import name_words
from concept_mapper.readings import TECHNICAL_WORD_FREQUENCY, Reading
from concept_mapper.text.frequency import frequency
from concept_mapper.text.vocabulary import token_spans
from concept_mapper.text.words import STOP_WORDS, TOKEN
from ontology_store.arrays.ragged import Ragged
from ontology_store.errors import InputError
from ontology_store.records import Rank

# A term that the user typed is known to be one, so a name this near may differ by whole words.
PARTIAL_SIMILARITY = 0.7
# A drug's salt is the drug.
_METALS = {"sodium", "potassium"}
_SALTS = {"hydrochloride", "hydrobromide", "chloride", "bromide", "sulfate", "sulphate", *_METALS}
_SALTS |= {"mesylate", "maleate", "tartrate", "citrate", "besylate", "fumarate", "succinate"}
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
        return Candidates(self.index)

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
            if reading == NOTHING or stop - start > 1 or not _is_technical(words[start]):
                continue
            if stop not in text_starts and words[stop].lower() in _SALTS:
                claim(start, stop + 1, reading)
            elif (
                start not in text_starts
                and words[start - 1].lower() in _METALS
                and words[start].endswith(("ate", "ide"))
            ):
                claim(start - 1, stop, reading)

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

    def approximate_term(self, term: str, whole: bool) -> Reading | None:
        """With `whole`, a name must have the term's words and no others."""
        nearest = self.candidates.near([term])[0]
        if whole:
            return self._choose(term, nearest)
        if (parts := name_words(term))[1:] and parts[-1].lower() in _SALTS:
            nearest.insert(0, (1.0, " ".join(parts[:-1])))
        near = [
            (s, alias)
            for s, alias in nearest
            if s >= PARTIAL_SIMILARITY and one_holds_the_other(term, alias)
        ]
        # If names add words to the term, the most general of their concepts assumes the least.
        longer = [n for n in near if len(name_words(n[1])) > len(name_words(term))]
        if near and near[0] in longer:
            general = (r for r in self._readings(longer) if self._information(r) < 1)
            return min(general, key=self._information, default=None)
        return next(self._readings(near), None)

    def _information(self, reading: Reading) -> float:
        best = reading.entries[0]
        ontology = self.index.ontologies[best.ontology]
        return ontology.ic("seco")[ontology.taxonomy.concept_nodes.row(best.concept)].min()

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
                reading = self._choose(long_form, self.candidates.near([long_form])[0])
            parts = name_words(long_form)
            for dropped in range(1, min(len(parts), 3)):  # "heparin-induced thrombocytopenia"
                if (
                    len(parts) - dropped > 1
                    or frequency(parts[-1].lower()) < TECHNICAL_WORD_FREQUENCY
                ):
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
            if holder[place] == NOTHING and _is_technical(words[place]):
                if place + 1 < last and _is_content(words[place + 1]):
                    yield place, place + 2
                if (
                    place > first
                    and _is_content(words[place - 1])
                    and words[place - 1][-2:] != "ed"
                ):
                    yield place - 1, place + 1
                yield place, place + 1

    def _look_near(self, phrases: Sequence[str]) -> None:
        fresh = [phrase for phrase in dict.fromkeys(phrases) if phrase not in self._near]
        for phrase, nearest in zip(
            fresh, self.candidates.near(fresh) if fresh else (), strict=True
        ):
            self._near[phrase] = self.remember(self._choose(phrase, nearest))

    def _choose(self, phrase: str, nearest: list[tuple[float, str]]) -> Reading | None:
        return next(self._readings(n for n in nearest if same_words(phrase, n[1])), None)

    def _readings(self, names: Iterable[tuple[float, str]]) -> Iterator[Reading]:
        for similarity, alias in names:
            if reading := self.read_term(alias):
                yield Reading(reading.entries, "approximate", round(min(similarity, 1.0), 4))


def _load(model: str) -> Any:
    import spacy

    try:
        return spacy.load(model)
    except OSError as error:
        raise InputError(
            f"spaCy cannot load the model {model!r}. Install it, or name its folder."
        ) from error


def _is_technical(token: str) -> bool:
    return (
        token.isalpha() and len(token) > 5 and frequency(token.lower()) < TECHNICAL_WORD_FREQUENCY
    )


def _is_content(token: str) -> bool:
    return token.isalpha() and token.lower() not in STOP_WORDS
