"""Tokens to pieces: statements, cues, and the words and marks that hold them together."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontosim.statements.reading import lexicon
from ontosim.statements.reading.lexicon import (
    Detail,
    Direction,
    Markers,
    Role,
    Term,
    topic_class,
    topic_of,
    word_class,
)
from ontosim.statements.reading.numbers import word_at, words_at
from ontosim.statements.reading.quantities import may_start_quantity, read_quantity
from ontosim.statements.reading.tokens import Token
from ontosim.statements.reading.units import NO_UNIT, Amount, read_simple_unit
from ontosim.statements.records import Kind, Span, Statement
from ontosim.support.cue import Cue

_PUNCTUATION = {",": Role.COMMA, ":": Role.COLON, "\n": Role.LINE_END}
_PUNCTUATION |= dict.fromkeys(".!", Role.END)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7, "viii": 8, "ix": 9}
_ROMAN_WITH_LETTER = re.compile(r"(i{1,3}|iv|vi{0,3}|ix)([abc]?)")
_NEGATIVE_PREFIX = re.compile(r"non(?!sense)(\w{4,})|un(?!der|i)(\w{3,}(?:ed|ble|ive|ful|ant|ent))")
_JOINED_PREFIXES = {"non", "un", "anti", "hyper", "hypo", "over", "under", "up", "down", "re"}
_LONGEST_PSEUDO_CUE = 6
_MARKER = re.compile(r"[A-Z]{2}|[A-Z]+\d+")
# Unless the store knows it, "R17" may be a record. A vertebra, a tumour's stage and CD4 are not.
_RECORD_NUMBER = re.compile(r"[a-z]+\d+")
_NUMBERED_NAME = re.compile(r"[ctlsnm]\d|t1[0-2]|(?:cd|il|mir|hpv|hsv|hiv)\d+")
# Not "(Bayer 2000)", which may be a strength.
_AUTHOR_YEAR = r"[A-Z][^()\[\];]{1,80}?(?:et al\.?,?|,| (?:and|&) \w+) ?(?:19|20)\d\d[a-z]?"
_CITATION = re.compile(
    r"(?<=[^\W\d][ .,])\[\d{1,3}(?:\s?[,;–-]\s?\d{1,3})*+\](?=\s*(?:[.,;(]|$))"
    rf"|[(\[]\s?(?>{_AUTHOR_YEAR})(?:[;,] ?(?>{_AUTHOR_YEAR}))*+\s?[)\]]"
)
_PREFIX_AND_HYPHEN = re.compile(rf"\b({'|'.join(_JOINED_PREFIXES)})[-‐‑](?=[a-z]{{3}})", re.I)


class Piece(NamedTuple):
    role: Role
    word: str  # its first
    span: Span
    statement: Statement | None = None
    cue: Cue | None = None
    is_cue_word: bool = False  # the statement that a cue such as "stop" also makes


def read_tokens(text: str) -> list[Token]:
    """Without citations, and with shorthand spelt out."""
    if "(" in text or "[" in text:
        text = _CITATION.sub(lambda found: " " * len(found[0]), text)
    # The tokenizer takes an apostrophe out of a word, so "anti-viral" becomes "antiviral".
    return lexicon.spelt_out(_PREFIX_AND_HYPHEN.sub(r"\1'", text) if "-" in text else text)


class PieceReader:
    """Reads one text's tokens from left to right, taking the longest phrase at each."""

    def __init__(self, tokens: Sequence[Token], markers: Markers) -> None:
        self._tokens, self._markers = tokens, markers
        self._terms, self._minor_topics = lexicon.terms(), topic_class("minor")

    def pieces(self) -> list[Piece]:
        pieces: list[Piece] = []
        place = 0
        while place < len(self._tokens):
            if self._is_plain(place):
                size, found = self._word(place)
            else:
                size, found = self._punctuation(place) or self._name(place) or self._phrase(place)
            pieces += found
            place += size
        return pieces

    def _is_plain(self, place: int) -> bool:
        """Most words begin no phrase, and this spares them every search."""
        word = self._tokens[place].word
        if len(word) < 5 or not word.isalpha() or may_start_quantity(word):
            return False
        return not self._markers.phrases.may_start(word) and not self._terms.may_start(word)

    def _span(self, place: int, size: int = 1) -> Span:
        return Span(self._tokens[place].start, self._tokens[place + size - 1].end)

    def _plain(self, role: Role, place: int, size: int = 1) -> Piece:
        return Piece(role, self._tokens[place].word, self._span(place, size))

    def _stating(self, statement: Statement, place: int) -> Piece:
        span = Span(statement.start, statement.end)
        return Piece(Role.STATEMENT, self._tokens[place].word, span, statement)

    def _term(self, term: Term, place: int, size: int = 1) -> Statement:
        start, end = self._span(place, size)
        is_minor = term.topic in self._minor_topics
        return Statement(Kind.CONCEPT, term.topic, start, end, None, term.poles, is_minor)

    def _punctuation(self, place: int) -> tuple[int, list[Piece]] | None:
        tokens = self._tokens
        token = tokens[place]
        role = _PUNCTUATION.get(token.word)
        if role is None:
            return (2, [self._plain(Role.END, place, 2)]) if self._numbers_item(place) else None
        if token.word == "." and 0 < place < len(tokens) - 1:
            before, after = tokens[place - 1], tokens[place + 1]
            is_initial = len(before.word) == 1 and before.text.isupper() and after.text.islower()
            if is_initial or before.word in word_class("abbreviation"):
                role = Role.FILLER
        return 1, [self._plain(role, place)]

    def _numbers_item(self, place: int) -> bool:
        """The "2." or "2)" before an item of a list."""
        word = self._tokens[place].word
        if len(word) > 2 or not word.isdecimal() or not word_at(self._tokens, place + 2).isalpha():
            return False
        before, after = word_at(self._tokens, place - 1), word_at(self._tokens, place + 1)
        return after in (".", ")") and before in ("", "\n")

    def _name(self, place: int) -> tuple[int, list[Piece]] | None:
        """What looks like a number or a function word, but names something."""
        token, before = self._tokens[place], word_at(self._tokens, place - 1)
        if before in word_class("label"):
            if roman := _ROMAN_WITH_LETTER.fullmatch(token.word):
                return 1, self._roman_numeral(roman, place)
            if len(token.word) == 1 and token.word.isalpha() and not self._is_article(place):
                return 1, [self._label(token.word, place)]
        if token.word[-1].isdecimal() and self._is_identifier(place):
            identifier = self._term(Term(token.word, ()), place)
            identifier.is_minor = True
            return 1, [self._stating(identifier, place)]
        if token.word == "the" and self._is_patient_as_object(place):
            patient = self._term(Term("patient", ()), place, 2)
            return 2, [self._stating(patient, place)]
        if before == "age" and token.text in ("M", "F"):
            sex = self._listed("male" if token.word == "m" else "female")[0]
            return 1, [self._stating(self._term(sex, place), place)]
        if token.word == "x" and word_at(self._tokens, place + 1).isdecimal():
            return 1, [Piece(Role.PREPOSITION, "for", self._span(place))]  # "x 7 days"
        if token.word == "-" and self._is_minus_sign(place):
            return 1, [self._stating(self._term(self._listed("negative")[0], place), place)]
        return None

    def _is_patient_as_object(self, place: int) -> bool:
        """The patient goes without saying, but not in "the nurse struck the patient"."""
        is_last = words_at(self._tokens, place + 1, 2) in ("patient", "patient .")
        return is_last and self._follows_term(place)

    def _is_article(self, place: int) -> bool:
        """Not in "vitamin a deficiency", but in "give the drug a try"."""
        before = word_at(self._tokens, place - 1)
        return self._tokens[place].text == "a" and before in ("drug", "protein", "group", "arm")

    def _roman_numeral(self, roman: re.Match[str], place: int) -> list[Piece]:
        amount = Amount((_ROMAN[roman[1]],), NO_UNIT)
        number = Statement(Kind.QUANTITY, amount.topic, *self._span(place), amount)
        letter = [self._label(roman[2], place)] if roman[2] else []
        return [self._stating(number, place), *letter]

    def _label(self, word: str, place: int) -> Piece:
        label = self._term(Term(word, ()), place)
        label.is_label = True
        return self._stating(label, place)

    def _is_identifier(self, place: int) -> bool:
        """A record's number, or a citation's: "MRN 1234", "Fig. 2", "(12)", "0042"."""
        tokens = self._tokens
        word, before = tokens[place].word, word_at(tokens, place - 1)
        if before in (".", ":", "no") and place > 1:
            before = word_at(tokens, place - (3 if word_at(tokens, place - 2) == "no" else 2))
        if read_simple_unit(tokens, place + 1)[0] or word_at(tokens, place + 1) == "/":
            return False
        if before in word_class("identifier"):
            return True
        if before in ("(", "[") and word_at(tokens, place + 1) in (")", "]"):
            return word.isdecimal() and len(word) <= 3
        return word[0] == "0" and word.isdecimal() and len(word) > 2

    def _is_minus_sign(self, place: int) -> bool:
        """As in "HER2- tumours"."""
        tokens = self._tokens
        if place == 0 or tokens[place - 1].end != tokens[place].start:
            return False
        is_last = place + 1 == len(tokens) or tokens[place + 1].start > tokens[place].end
        return is_last and bool(_MARKER.fullmatch(tokens[place - 1].text))

    def _phrase(self, place: int) -> tuple[int, list[Piece]]:
        tokens = self._tokens
        size, markers = self._marker(place)
        term_size, listed = self._terms.match(tokens, place)
        found = read_quantity(tokens, place)
        if found and found.stop - place >= max(size, term_size):
            return found.stop - place, [self._stating(found.statement, place)]
        if not size and not term_size:
            return self._word(place)
        terms = [self._term(term, place, term_size) for term in (listed[0] if listed else ())]
        stated = [self._stating(term, place) for term in terms]
        if term_size > size:
            return term_size, stated
        pieces = [self._marker_piece(marker, place, size) for marker in markers]
        is_turn = pieces[0].cue is not None and pieces[0].cue.context == lexicon.END_OF_SCOPE
        if term_size == size and (is_turn or pieces[0].role == Role.PREPOSITION):
            return size, pieces + stated
        if term_size == size and pieces[0].role == Role.CUE:
            return size, [piece._replace(is_cue_word=True) for piece in stated] + pieces
        return size, pieces

    def _marker(self, place: int) -> tuple[int, Sequence[Role | Cue | Detail]]:
        size, markers = self._markers.phrases.match(self._tokens, place)
        if not size:
            return 0, ()
        if isinstance(markers[0], Cue):
            is_cue = not self._is_pseudo_cue(place)
            if markers[0].direction == Direction.PREVIOUS:  # "pain free", but "no free air"
                is_cue = is_cue and self._follows_term(place)
            markers = [marker for marker in markers if isinstance(marker, Cue) == is_cue]
            return (size, markers) if markers else (0, ())
        if isinstance(markers[0], Role) and size == 1 and self._is_symbol(place):
            return 0, ()
        return size, markers

    def _follows_term(self, place: int) -> bool:
        is_word = word_at(self._tokens, place - 1).isalnum()
        return is_word and not self._markers.phrases.match(self._tokens, place - 1)[0]

    def _is_pseudo_cue(self, place: int) -> bool:
        """Whether the word is inside a phrase such as "gram negative"."""
        for start in range(max(place - _LONGEST_PSEUDO_CUE + 1, 0), place + 1):
            if start + self._markers.pseudo_cues.match(self._tokens, start)[0] > place:
                return True
        return False

    def _is_symbol(self, place: int) -> bool:
        """AS, OR and "drug A" are not function words, except in text that is all in capitals."""
        token = self._tokens[place]
        if not token.text.isupper() or len(token.word) > 2:
            return False
        neighbours = [t.text for t in self._tokens[max(place - 2, 0) : place + 3] if t is not token]
        if any(map(str.isupper, neighbours)) and not any(map(str.islower, neighbours)):
            return False
        if len(token.word) == 2:
            return word_at(self._tokens, place + 1) != "not"
        return token.word == "a" and word_at(self._tokens, place - 1).isalnum()

    def _marker_piece(self, marker: Role | Cue | Detail, place: int, size: int) -> Piece:
        if isinstance(marker, Role):
            return self._plain(marker, place, size)
        if isinstance(marker, Detail):
            start, end = self._span(place, size)
            detail = Statement(marker.kind, marker.topic, start, end, marker.value)
            return self._stating(detail, place)
        return self._plain(Role.CUE, place, size)._replace(cue=marker)

    def _word(self, place: int) -> tuple[int, list[Piece]]:
        """A word that no table has, or has only without its negative prefix."""
        token = self._tokens[place]
        size, root = 1, lexicon.negative_words().get(token.word)
        if token.word == "non" and word_at(self._tokens, place + 1).isalpha():
            size, root = 2, word_at(self._tokens, place + 1)
        elif root is None and (prefixed := _NEGATIVE_PREFIX.fullmatch(token.word)):
            root = prefixed[1] or prefixed[2]
        terms = self._listed(root) if root else [Term(topic_of(token.word), ())]
        statements = [self._term(term, place, size) for term in terms]
        statements[0].has_negative_prefix = root is not None
        statements[0].is_label = _is_label(token.word)
        return size, [self._stating(statement, place) for statement in statements]

    def _listed(self, word: str) -> list[Term]:
        _, listed = self._terms.match([Token(word, word, 0, 0)], 0)
        return listed[0] if listed else [Term(topic_of(word), ())]


def _is_label(word: str) -> bool:
    if word.isalpha():
        return len(word) == 1 or word in ("alpha", "beta", "gamma", "delta")
    is_record = _RECORD_NUMBER.fullmatch(word) and not _NUMBERED_NAME.fullmatch(word)
    return word[0].isalpha() and not is_record
