"""What the stages hand to the ranker."""

from typing import NamedTuple

from concept_mapper.index.entries import Entry
from concept_mapper.text.word_forms import Word


class Slip(NamedTuple):
    typed: str
    meant: str
    edits: float  # fewer if it sounds like what was meant, more if the first letter changes
    is_known: bool  # as a word of some name


class Wording(NamedTuple):
    """One way to read a term: as it is written, or with words spelt out, corrected or removed."""

    words: tuple[Word, ...]
    prior: float = 1.0  # the chance that its abbreviations have these senses
    match: str = ""  # what a name with just these words is to the term, if not the same words
    slips: tuple[Slip, ...] = ()
    is_stripped: bool = False  # of doses and status


class Proposal(NamedTuple):
    wording: Wording
    entry: Entry
