"""What people call their columns, in any case and spacing."""

import re
import unicodedata
from collections.abc import Sequence

# Best first, for a file that has several kinds.
SENTENCE_NAMES = ("sentence", "sent", "text", "question", "phrase", "string", "s", "q")
TERM_NAMES = ("term", "concept", "word", "name", "synset", "code", "cui", "id", "c", "t", "w")
RATING_NAMES = (
    "score",
    "gold",
    "goldscore",
    "rating",
    "similarity",
    "similarityscore",
    "relatedness",
    "relatednessscore",
    "mean",
    "meanrating",
    "meanscore",
    "average",
    "label",
)
LIST_NAMES = (
    "sentence",
    "sentences",
    "text",
    "term",
    "terms",
    "concept",
    "concepts",
    "code",
    "codes",
)
ROW_ID_NAMES = ("id", "pairid", "pair", "index", "row", "no", "number", "set", "patient", "pmid")
_SIDES = (
    ("1", "2"),
    ("a", "b"),
    ("x", "y"),
    ("0", "1"),
    ("one", "two"),
    ("left", "right"),
    ("first", "second"),
)
_OTHER_PAIRS = (("premise", "hypothesis"), ("source", "target"), ("query", "candidate"))


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:200])).casefold()


def pair_names(stems: Sequence[str]) -> list[tuple[str, str]]:
    after = [(stem + a, stem + b) for stem in stems for a, b in _SIDES]
    before = [(a + stem, b + stem) for stem in stems if len(stem) > 2 for a, b in _SIDES[-2:]]
    return [*after, *before]


BARE_PAIRS = [pair for pair in (*_SIDES, *_OTHER_PAIRS) if not pair[0].isdigit()]
_PAIRS = [*pair_names(SENTENCE_NAMES + TERM_NAMES), *BARE_PAIRS]
COUNT_NAMES = ("count", "counts", "frequency", "freq")
_SINGLES = {*RATING_NAMES, *COUNT_NAMES, "cui", *LIST_NAMES, *ROW_ID_NAMES}


def known_names(cells: Sequence[str]) -> int:
    """How many of the cells are usual column names. Half of a pair, alone, is just a word."""
    names = {plain(cell) for cell in cells[:100]}
    return len(names & _SINGLES) + 2 * sum(a in names and b in names for a, b in _PAIRS)
