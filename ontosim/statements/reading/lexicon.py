"""The tables of words in tables/, loaded for look-up."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from concept_mapper.text.words import normal_form, stem
from ontology_store.errors import InputError, unknown_choice
from ontosim.statements.reading.numbers import can_start_number
from ontosim.statements.reading.tokens import PhraseTable, Token, tokenize
from ontosim.statements.records import Context, Kind, Pole
from ontosim.support.cue import Cue

TABLES = Path(__file__).parent.parent / "tables"
END_OF_SCOPE, NO_CUE = "end", "none"
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_INFLECTION = re.compile(r"(?<=\w\w[^e])ed$|(?<=\w{3})(?:ing|e)$")


class Direction(StrEnum):
    FORWARD = "forward"
    BACKWARD = "backward"
    EITHER = "either"  # forward where a term follows, else backward
    CLAUSE = "clause"
    PREVIOUS = "previous"  # one word back
    NONE = "none"


class Role(StrEnum):
    AND = "and"
    OR = "or"
    SUBJECT = "subject"
    VERB = "verb"
    PARTICIPLE = "participle"
    PREPOSITION = "preposition"
    FILLER = "filler"
    # The rest come from punctuation and the other tables.
    COMMA = "comma"
    COLON = "colon"
    LINE_END = "line end"
    END = "end"
    CUE = "cue"
    STATEMENT = "statement"


class Detail(NamedTuple):
    kind: Kind
    topic: str
    value: str


class Term(NamedTuple):
    topic: str
    poles: tuple[Pole, ...]


def rows(table: str) -> Iterator[list[str]]:
    """A table's rows, once for each of the comma-separated phrases in the last column."""
    _header, *lines = (TABLES / f"{table}.tsv").read_text(encoding="utf-8").splitlines()
    for line in lines:
        if not line.startswith("#"):
            *cells, phrases = line.split("\t")
            for phrase in phrases.split(", "):
                yield [*cells, phrase]


@cache
def word_class(name: str) -> frozenset[str]:
    return frozenset(word for kind, word in rows("word_classes") if kind == name)


@cache
def topic_class(name: str) -> frozenset[str]:
    return frozenset(map(topic_of, word_class(name)))


@lru_cache(maxsize=50_000)
def topic_of(word: str) -> str:
    # The stemmer would take "hepatitis" for "hepatic".
    return word if word.endswith("itis") or word in word_class("unstemmed") else stem(word)


@lru_cache(maxsize=50_000)
def uninflected(word: str) -> str:
    """Less bold than a stem, which would give "hospital" the synonyms of "hospitalize"."""
    base = _INFLECTION.sub("", re.sub(r"(?<=\w\w)ied$", "y", normal_form(word)))
    return base[:-1] if len(base) > 3 and base[-1] == base[-2] else base


@cache
def shorthand() -> PhraseTable[list[str]]:
    table: PhraseTable[list[str]] = PhraseTable()
    for reading, written in rows("shorthand"):
        table.add(written, reading.split())
    return table


@cache
def negative_words() -> dict[str, str]:
    return {word: root for root, word in rows("negative_words")}


@cache
def terms() -> PhraseTable[list[Term]]:
    """The words that have synonyms or opposites, and the terms that they stand for."""
    poles = defaultdict(list)
    for axis, side, word in rows("opposites"):
        poles[word].append(Pole(axis, side))
    preferred = {synonym: words for words, synonym in rows("synonyms")}
    preferred = {words: words for words in [*poles, *preferred.values()]} | preferred
    table: PhraseTable[list[Term]] = PhraseTable(uninflected)
    for phrase, words in preferred.items():
        parts = [preferred.get(word, word) for word in words.split()]
        own = poles.get(phrase, []) if phrase != words else []
        table.add(phrase, [Term(topic_of(part), (*poles.get(part, ()), *own)) for part in parts])
    return table


def unlisted_topics(text: str) -> set[str]:
    """The stems of a text's words that are in no table. It takes far less time than reading."""
    return set(map(_unlisted_topic, _LETTERS.findall(text.lower()))) - {""}


@lru_cache(maxsize=50_000)
def _unlisted_topic(word: str) -> str:
    is_listed = uninflected(word) in _listed_words() or can_start_number(word)
    return "" if is_listed else topic_of(word)


@cache
def _listed_words() -> frozenset[str]:
    text = " ".join(path.read_text(encoding="utf-8") for path in TABLES.glob("*.tsv"))
    return frozenset(map(uninflected, set(_LETTERS.findall(text.lower()))))


class Markers:
    """Function words, cues and details. A cue of one's own replaces any with the same words."""

    def __init__(self, own_cues: Iterable[Cue] = ()) -> None:
        own = [checked(cue) for cue in own_cues]
        replaced = {cue.cue for cue in own}
        entries: list[tuple[str, Role | Cue | Detail]] = []
        for context, direction, words in rows("cues"):
            entries.append((words, Cue(words, context, direction)))
        for kind, topic, value, words in rows("details"):
            entries.append((words, Detail(Kind(kind), topic, value)))
        for role, words in rows("grammar"):
            entries.append((words, Role(role)))
        entries = [entry for entry in entries if entry[0] not in replaced]
        self.phrases: PhraseTable[Role | Cue | Detail] = PhraseTable()
        self.pseudo_cues: PhraseTable[None] = PhraseTable()
        for words, entry in entries + [(cue.cue, cue) for cue in own]:
            if isinstance(entry, Cue) and entry.context == NO_CUE:
                self.pseudo_cues.add(words, None)
            else:
                self.phrases.add(words, entry)


@lru_cache(maxsize=4)
def markers(own_cues: tuple[Cue, ...]) -> Markers:
    return Markers(own_cues)


def checked(cue: Cue) -> Cue:
    """The cue as the reader will meet it: in lower case, with its shorthand spelt out."""
    context = cue.context.strip().lower().replace(" ", "_")
    direction = cue.direction.strip().lower() or Direction.FORWARD
    contexts = [*map(str, Context), END_OF_SCOPE, NO_CUE]
    if context not in contexts:
        raise unknown_choice("context", cue.context, contexts)
    if direction not in list(Direction):
        raise unknown_choice("direction", cue.direction, list(map(str, Direction)))
    words = [token.word for token in spelt_out(cue.cue)]
    if not words:
        raise InputError("A cue has no words. Fill it in, or remove its row.")
    return Cue(" ".join(words), context, direction)


def spelt_out(text: str) -> list[Token]:
    """The text's tokens. Words that stand for shorthand share its span."""
    tokens, table = tokenize(text), shorthand()
    result, stop = [], 0
    for place, token in enumerate(tokens):
        if place < stop:
            continue
        size, readings = table.match(tokens, place) if table.may_start(token.word) else (0, ())
        if size:
            stop = place + size
            result += [Token(word, word, token.start, tokens[stop - 1].end) for word in readings[0]]
        else:
            result.append(token)
    return result
