"""What a term may carry besides its concept: doses, forms, status and modifiers."""

import re
from collections.abc import Sequence

from concept_mapper.tables import read_table
from concept_mapper.text.word_forms import Word, words_of

ROLES = {row[0]: row[1] for row in read_table("qualifiers")}
GENERIC_WORDS = words_of(" ".join(word for word, role in ROLES.items() if role == "generic"))
GENERIC_ROOTS = frozenset(word.root for word in GENERIC_WORDS)
_AFTER_CAUSE = frozenset(["induced", "associated", "related", "mediated"])
_UNIT = r"(?:mcg|[mµμunk]?g|gm|grams?|m?l|cc|meq|mmol|iu|units?|u|%|hrs?|h|tabs?|puffs?)"
_NUMBER = r"\d[\d.,]*"
_NO_PART_OF_A_NAME = re.compile(
    rf"""
      (?<![\w-]) (?:{_NUMBER}\s?[-/]\s?)* {_NUMBER} \s?-? {_UNIT}      # 5-325 mg
        (?: \s?/\s? (?:{_NUMBER})? \s? (?:{_UNIT}|m2|day|d|min|dose|act\w*) )* (?!\w)
    | \b q \s? \d+ (?:-\d+)? \s? (?:h|hrs?|hours?|d|days?|wk)? \b      # q4-6h
    | \b (?:p\.o|[btq]\.i\.d|p\.r\.n|q\.d) \b
    | (?<!\S) x \s? \d+ \s? (?:d|days?|wks?|weeks?|months?|yrs?|years?)? \b
    | \b (?:h/o|c/o|as\ (?:needed|directed)|not\ otherwise\ specified
           |not\ elsewhere\ classified|(?:site\ |organism\ )?not\ specified) \b
    | (?<![\w-]) (?:19|20)\d\d (?=\W*$)                                # a year
    | ^ \W* \d{{1,2}} [.)] \s                                          # a list's number
    | \( (?:disorder|finding|procedure|substance|product|situation|(?:cms.)?hcc) \)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE_OPENER = re.compile(
    r"\b(?:(?:d/t|2/2|s/p|r/o|c/f|status post|rule out|secondary to)\b|w/)|\s\((?=[^()]*\)\W*$)",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"\W*(?:null|nan|none|nil|n/a|unk(?:nown)?|tbd)\W*|<NA>", re.IGNORECASE)
_WITHOUT = re.compile(r"\bw/o(?:ut)?\b", re.IGNORECASE)
_NOT_THE_PATIENTS = re.compile(
    r"^\W*(?:r/o|rule out|fhx?|fam(?:ily)? (?:history|hx|h/o))\b|\bruled out\W*$", re.IGNORECASE
)


def is_placeholder(term: str) -> bool:
    """What exports write for a missing value. "NA" may be sodium."""
    return _PLACEHOLDER.fullmatch(term) is not None


def may_not_be_present(term: str) -> bool:
    """Whether it is of a relative, or of what is to be ruled out."""
    return _NOT_THE_PATIENTS.search(term) is not None


def without_doses_and_status(term: str) -> tuple[Word, ...]:
    """A first word is kept, since "oral" and "ER" also begin the names of diseases."""
    bare, doses = _NO_PART_OF_A_NAME.subn(" ", _WITHOUT.sub("without", term))
    words = words_of(_CLAUSE_OPENER.sub(" with ", _NOT_THE_PATIENTS.sub(" ", bare)))
    words = tuple(word for word in words if ROLES.get(word.folded) != "status")
    while words and not words[0].root:
        words = words[1:]
    # With no dose in sight, dosing is taken only from the end, and "severe MR" keeps its MR.
    while needed_words(words[:-1]) and _may_trail(words[-1]):
        words = words[:-1]
    if doses:
        return (*words[:1], *(word for word in words[1:] if ROLES.get(word.folded) != "dosing"))
    return words


def _may_trail(word: Word) -> bool:
    return ROLES.get(word.folded) in ("dosing", "clause") or not word.root


def needed_words(words: Sequence[Word]) -> list[Word]:
    """Those that a name of the same thing, or of a broader one, cannot lack."""
    return [word for word, flag in zip(words, _are_optional(words), strict=True) if not flag]


def _are_optional(words: Sequence[Word]) -> list[bool]:
    optional: list[bool] = []
    in_clause = False
    # In "cocaine-induced mood disorder" the cause is a qualifier too.
    for place, word in enumerate(words[1:-1], 2):
        if word.folded in _AFTER_CAUSE and words[place].root:
            return [True] * place + _are_optional(words[place:])
    for place, word in enumerate(words):
        role = ROLES.get(word.folded)
        follows_content = not all(optional)
        in_clause = in_clause or (role == "clause" and follows_content)
        if role == "salt":
            # A metal may lead, as in "sodium valproate".
            is_leading = place + 1 < len(words) and words[-1].folded.endswith(("ate", "ide"))
            optional.append(follows_content or is_leading)
        else:
            is_number = word.text[0].isdigit() and follows_content
            optional.append(
                in_clause or is_number or role not in (None, "generic") or not word.root
            )
    return optional
