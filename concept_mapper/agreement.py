"""Whether a near name really says what a phrase says.

Trigrams alone take "aspirin xqzzy" for aspirin, and "hypotensive" for hypertension.
"""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from concept_mapper.name_index import name_words
from concept_mapper.text.frequency import frequency
from concept_mapper.text.words import fold, normal_form

_FILLERS = ("of", "the", "in", "and", "to")
_NEGATIONS = ("no", "not", "non", "without")
# Endings that tell a noun from its adjective: ischemia, ischemic; fibrosis, fibrotic.
_ENDING = re.compile(
    r"(?<=.{5})(?:icity|[ts]ical|[ts]ic|ical|ic|ia|ive|ion|ous|al|ar|ism|se|sy|ed|ing|us|[aey])$"
)
# A word that is listed more often than this is no slip of the pen.
_MISSPELLING_FREQUENCY = 3e-8
_REAL_WORD_FREQUENCY = 1e-7


def same_words(phrase: str, name: str) -> bool:
    """In any order, but for endings and slips."""
    asked, offered = _significant(phrase), _significant(name)
    return bool(asked) and not _unmatched(asked, offered) and not _unoffered(asked, offered)


def one_holds_the_other(phrase: str, name: str) -> bool:
    """The name may have more words; so may the phrase, if they are real and do not negate."""
    asked, offered = _significant(phrase), _significant(name)
    extra = _unmatched(asked, offered)
    qualifiers = all(
        word.isalpha() and frequency(word) > _REAL_WORD_FREQUENCY and word not in _NEGATIONS
        for word in extra
    )
    return bool(asked) and (not extra or (qualifiers and not _unoffered(asked, offered)))


def _significant(phrase: str) -> list[str]:
    return [word for word in map(fold, name_words(phrase)) if word not in _FILLERS]


def _unmatched(asked: Sequence[str], offered: Sequence[str]) -> list[str]:
    return [word for word in asked if not any(_alike(word, other) for other in offered)]


def _unoffered(asked: Sequence[str], offered: Sequence[str]) -> list[str]:
    return [other for other in offered if not any(_alike(word, other) for word in asked)]


def _alike(asked: str, offered: str) -> bool:
    a, b = normal_form(asked), normal_form(offered)
    if a == b:
        return True
    if min(len(a), len(b)) < 5 or not (a + b).isalpha():
        return False
    if {a, _ENDING.sub("", a)} & {b, _ENDING.sub("", b)}:
        return True
    return (
        frequency(asked) < _MISSPELLING_FREQUENCY
        and a[0] == b[0]
        and OSA.distance(asked, offered) <= 1
    )
