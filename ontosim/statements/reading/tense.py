"""The tenses that a clause may be in, as far as its verbs tell."""

from collections.abc import Sequence
from itertools import takewhile

from ontosim.statements.reading.lexicon import Role, word_class
from ontosim.statements.reading.pieces import Piece
from ontosim.statements.records import Tense

_SO_FAR = Tense.PAST | Tense.PRESENT
_TO_DO = Tense.ORDER | Tense.PLANNED


def read_tense(pieces: Sequence[Piece]) -> Tense:
    # The verb of "give juice if it is low" is "give".
    main = takewhile(lambda piece: piece.word not in ("if", "unless"), pieces)
    words = [p.word for p in main if p.role not in (Role.FILLER, Role.COMMA, Role.AND)]
    if not word_class("planned").isdisjoint(words):
        return Tense.PLANNED
    if not word_class("duty").isdisjoint(words):
        return _TO_DO
    for place, word in enumerate(words):
        is_past = word in word_class("past")
        if not is_past and word not in word_class("present"):
            continue
        # "There is fluid", "fluid was seen" and "fluid has been seen" say the same.
        if not word_class("untensed").isdisjoint(words[max(place - 1, 0) : place + 3]):
            return _SO_FAR
        is_perfect = not is_past and "had" in words[place + 1 : place + 3]
        return _SO_FAR if is_perfect else Tense.PAST if is_past else Tense.PRESENT
    if any(word.endswith("ed") and not word.endswith("eed") for word in words[:2]):
        return _SO_FAR
    if words and words[0] in word_class("order") and words[1:2] not in (["in"], ["of"]):
        return _TO_DO
    return Tense.UNMARKED
