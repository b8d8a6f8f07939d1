"""Abbreviations and lay terms, spelt out from the shipped tables.

A sense is words and no id, so the tables serve any ontology.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from concept_mapper.candidates.proposals import Wording
from concept_mapper.tables import read_table
from concept_mapper.text.frequency import frequency
from concept_mapper.text.word_forms import Word, split_name, words_of
from concept_mapper.text.words import STOP_WORDS

# In the wrong case, a word this common is as likely to be itself as an abbreviation: "cap".
_EVEN_ODDS_FREQUENCY = 3e-5
_LONGEST_PHRASE = 6
_MOST_WORDINGS = 5
_LEAST_PRIOR = 0.02
Rows = Iterable[Sequence[str]]


class Sense(NamedTuple):
    text: str
    prior: float


class UsualSenses:
    def __init__(self, abbreviations: Rows = (), lay_terms: Rows = ()) -> None:
        """Each row has a phrase, a sense and its prior."""
        self._abbreviations: dict[str, dict[str, list[Sense]]] = {}
        for abbreviation, sense, prior in abbreviations:
            letters = _letters(abbreviation)
            by_case = self._abbreviations.setdefault(letters.lower(), {})
            by_case.setdefault(letters, []).append(Sense(sense, float(prior)))
        self._lay_terms: dict[tuple[str, ...], list[Sense]] = {}
        for term, sense, prior in lay_terms:
            senses = self._lay_terms.setdefault(_in_any_order(words_of(term)), [])
            if all(other.text != sense for other in senses):
                senses.append(Sense(sense, float(prior)))

    @classmethod
    def from_tables(cls, users_names: Iterable[str] = ()) -> "UsualSenses":
        """The shipped tables, less whatever the user has defined."""
        own = {_letters(name).lower() for name in users_names}
        tables = map(read_table, ("abbreviations", "lay_terms"))
        return cls(*([r for r in rows if _letters(r[0]).lower() not in own] for rows in tables))

    def of_abbreviation(self, words: Sequence[Word]) -> list[Sense]:
        """The priors leave a share for senses that are not listed."""
        letters = "".join([word.text for word in words])
        if len(words) > 1 and not _is_split_abbreviation(words):
            return []
        if letters.lower() not in self._abbreviations and letters.endswith("s"):
            letters = letters[:-1]
            if len(letters) < 3 and not letters.isupper():
                return []
        by_case = self._abbreviations.get(letters.lower())
        if by_case is None:
            return []
        if letters in by_case:
            return by_case[letters]
        senses = by_case.get(letters.upper()) or next(iter(by_case.values()))
        written = "".join([word.folded for word in words])
        if written in by_case or (len(written) < 3 and written not in STOP_WORDS):
            return senses
        share = _EVEN_ODDS_FREQUENCY / (_EVEN_ODDS_FREQUENCY + frequency(written))
        return [
            Sense(text, prior * share) for text, prior in senses if prior * share > _LEAST_PRIOR
        ]

    def is_as_listed(self, words: Sequence[Word]) -> bool:
        """Whether an abbreviation, or its singular, is in the case that the table has."""
        letters = "".join([word.text for word in words])
        forms = (letters, letters.removesuffix("s"))
        return any(form in self._abbreviations.get(form.lower(), ()) for form in forms)

    def of_lay_term(self, words: Sequence[Word]) -> list[Sense]:
        return self._lay_terms.get(_in_any_order(words), [])

    def spelt_out(self, wording: Wording) -> list[Wording]:
        """The likeliest ways to spell out what the wording holds, or to leave it as it is."""
        wordings = [wording._replace(words=())]
        start = 0
        while start < len(wording.words):
            stop, choices = self._choices_at(wording.words, start)
            wordings = [
                so_far._replace(
                    words=so_far.words + choice.words,
                    prior=so_far.prior * choice.prior,
                    match=so_far.match or choice.match,
                )
                for so_far in wordings
                for choice in choices
            ]
            wordings = sorted(wordings, key=lambda w: -w.prior)[:_MOST_WORDINGS]
            start = stop
        return wordings

    def _choices_at(self, words: tuple[Word, ...], start: int) -> tuple[int, list[Wording]]:
        """The end of the longest listed phrase that starts here, and the ways to read it."""
        for stop in range(min(start + _LONGEST_PHRASE, len(words)), start, -1):
            phrase = words[start:stop]
            if senses := self.of_abbreviation(phrase):
                left_over = 1 - sum(sense.prior for sense in senses)
                return stop, [*_wordings(senses, "abbreviation"), Wording(phrase, left_over)]
            if phrase[0].root and phrase[-1].root and (senses := self.of_lay_term(phrase)):
                # Lay words mean what they say, so an ontology's own use of them loses nothing.
                return stop, [Wording(phrase), *_wordings(senses, "lay")]
        return start + 1, [Wording(words[start : start + 1])]


def _letters(phrase: str) -> str:
    return "".join(split_name(phrase))


def _in_any_order(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(sorted([word.normal for word in words if word.root]))


def _is_split_abbreviation(words: Sequence[Word]) -> bool:
    """As in "a-fib", "C.O.P.D." and "T2 DM", but not "is a"."""
    return all(word.text not in STOP_WORDS or len(word.text) == 1 for word in words)


def _wordings(senses: Sequence[Sense], match: str) -> list[Wording]:
    return [Wording(words_of(sense.text), sense.prior, match) for sense in senses]
