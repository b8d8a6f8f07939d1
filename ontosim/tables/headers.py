"""What people call their columns, in any case and spacing."""

import re
import unicodedata
from collections.abc import Sequence

# Best first, for a file that has several kinds.
SENTENCE_NAMES = ("sentence", "sent", "text", "question", "phrase", "string", "s", "q")
TERM_NAMES = ("term", "concept", "word", "name", "synset", "c", "t", "w")
IDENTIFIER_NAMES = ("code", "cui", "id")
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
TEXT_LIST_NAMES = ("sentence", "sentences", "text", "term", "terms")
LIST_NAMES = (*TEXT_LIST_NAMES, "concept", "concepts", "code", "codes")
ROW_ID_NAMES = ("id", "pairid", "pair", "index", "row", "no", "number", "set", "patient", "pmid")
REMARK_NAMES = ("", "remark", "remarks", "comment", "comments", "notes", "status")
COUNT_NAMES = ("count", "counts", "frequency", "freq")
SIDES = (
    ("1", "2"),
    ("a", "b"),
    ("x", "y"),
    ("0", "1"),
    ("one", "two"),
    ("left", "right"),
    ("first", "second"),
)
OTHER_PAIRS = (("premise", "hypothesis"), ("source", "target"), ("query", "candidate"))
BARE_PAIRS = [pair for pair in (*SIDES, *OTHER_PAIRS) if not pair[0].isdigit()]


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A column whose name ends in one of these holds no text to compare.
RECORD_WORDS = _word_set("id ids nr no num number mrn pmid key index date time code cui")
# Words that people head columns with, and seldom compare.
LABEL_WORDS = RECORD_WORDS | _word_set(
    """abbr abbrev abbreviation abstract acronym after alias answer before candidate col column
    comment comparator comparison concept description dx entry expansion field hypothesis input
    item label meaning name note original output paraphrase phrase premise query question
    reference remark revised rewrite rewritten score sentence snippet source statement string
    summary synonym target term text title translation value verbatim version word"""
)
# Words that head a column of terms, but may be terms themselves.
CATEGORY_WORDS = _word_set(
    """allergy case category claim cohort complaint condition diagnoses diagnosis disease
    disorder drug event feature finding form gene group indication medication medicine outcome
    patient phenotype problem procedure reaction report sample set sign subject symptom test
    treatment type"""
)
# Words that go with the others in a column's name.
QUALIFIER_WORDS = _word_set(
    """adverse chief clinical first free hpo icd left list local long main mapped mesh new of old
    one other our primary raw right second secondary short snomed their to two"""
)


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name[:200])).casefold()


def words(name: str) -> list[str]:
    """The name "patientID_2" has the words "patient", "id" and "2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def content_words(name: str) -> list[str]:
    """Without numbers, single letters and qualifiers."""
    return [w for w in words(name) if len(w) > 1 and w.isalpha() and w not in QUALIFIER_WORDS]


def is_one_of(word: str, known: frozenset[str]) -> bool:
    return word in known or word.removesuffix("s") in known


def pair_names(stems: Sequence[str]) -> list[tuple[str, str]]:
    after = [(stem + a, stem + b) for stem in stems for a, b in SIDES]
    before = [(a + stem, b + stem) for stem in stems if len(stem) > 2 for a, b in SIDES[-2:]]
    return [*after, *before]


def other_sides(name: str) -> list[str]:
    """The plain names that would pair with this one: "Abstract A" gives "abstractb"."""
    own = words(name)
    found = []
    for a, b in (*SIDES, *OTHER_PAIRS):
        if own[-1:] == [a]:
            found.append("".join([*own[:-1], b]))
        if own[:1] == [a]:
            found.append("".join([b, *own[1:]]))
    return found


_PAIRS = [*pair_names(SENTENCE_NAMES + TERM_NAMES + IDENTIFIER_NAMES), *BARE_PAIRS]
_SINGLES = {*RATING_NAMES, *COUNT_NAMES, "cui", *LIST_NAMES, *ROW_ID_NAMES}


def known_names(cells: Sequence[str]) -> int:
    """How many of the cells are usual column names. Half of a pair, alone, is just a word."""
    names = {plain(cell) for cell in cells[:100]}
    return len(names & _SINGLES) + 2 * sum(a in names and b in names for a, b in _PAIRS)
