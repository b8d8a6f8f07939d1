"""How common a word is in general text, from wordfreq."""

import math
from functools import cache
from itertools import islice

from concept_mapper.text.words import stem
from ontology_store.errors import unknown_choice

RAREST = 1e-8  # wordfreq's lists end here
_STEMMED_WORDS = 40_000


@cache
def _table(language: str) -> dict[str, float]:
    import wordfreq

    if language not in wordfreq.available_languages():
        raise unknown_choice("language", language, sorted(wordfreq.available_languages()))
    return wordfreq.get_frequency_dict(language)


def frequency(word: str, language: str = "en") -> float:
    """The share of running words that this lower-case word makes up; 0 if it is not listed."""
    if word[:1].isdigit() and word[-1].isdigit():
        # wordfreq lists numbers by shape, so each gets an even part of its shape's share.
        digits = sum(character.isdigit() for character in word)
        if 1 < digits < 10:
            shape = "".join("0" if character.isdigit() else character for character in word)
            return _table(language).get(shape, 0.0) / 10**digits
    return _table(language).get(word, 0.0)


def informativeness(word: str) -> float:
    """As in Li et al. (2006), on a corpus of 1 / RAREST words: near 0 for "the", 1 if unlisted."""
    return _information(frequency(word))


def commonness(word: str) -> float:
    """0 for a word that few would know, about 0.5 for "stoke", and 1 for "cat" or commoner."""
    return min(max(math.log10(frequency(word) / 1e-7 + 1e-9) / 3, 0.0), 1.0)


def stem_informativeness(word_stem: str) -> float:
    """The same for all the words with one stem, taken together."""
    return _information(_common_stems().get(word_stem) or frequency(word_stem))


def _information(share: float) -> float:
    return math.log(share + RAREST) / math.log(RAREST)


@cache
def _common_stems() -> dict[str, float]:
    shares: dict[str, float] = {}
    for word, share in islice(_table("en").items(), _STEMMED_WORDS):  # commonest first
        key = stem(word)
        shares[key] = shares.get(key, 0.0) + share
    return shares
