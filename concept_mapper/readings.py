"""Which of the names that share a normal form a stretch of text really is, and in what order."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from concept_mapper.name_index import Entry, name_words
from concept_mapper.text.frequency import frequency
from concept_mapper.text.words import STOP_WORDS, fold
from ontology_store.records import Rank

# "cat" and "set" are commoner than this, "myc" and "kras" rarer.
ORDINARY_WORD_FREQUENCY = 1e-6
TECHNICAL_WORD_FREQUENCY = 3e-6
LONGEST_SYMBOL = 10


class Reading(NamedTuple):
    """What a mention may mean."""

    entries: tuple[Entry, ...]  # one for each concept, best first
    how: str  # exact, normalised, broader, abbreviation or approximate
    score: float = 1.0


def is_symbol(squeezed: str) -> bool:
    """Whether case is part of a name: AIDS, p53, mTOR, but not Aspirin."""
    return len(squeezed) <= LONGEST_SYMBOL and not (
        squeezed.isalpha() and len(squeezed) > 2 and squeezed[1:].islower()
    )


def read(surface: Sequence[str], entries: Sequence[Entry], names: Sequence[str]) -> Reading | None:
    """`surface` is the mention's words as written."""
    written = "".join(surface)
    folded = fold(written)
    if len(written) < 2 or not any(map(str.isalpha, written)):
        return None
    if len(surface) == 1 and written in STOP_WORDS:
        return None
    ranked = []
    for entry in entries:
        parts = name_words(entry.name)
        name = "".join(parts)
        has_case = any(map(is_symbol, parts)) if len(name) <= LONGEST_SYMBOL else False
        if (
            entry.rank == Rank.NARROWER
            and len(surface) == 1
            and frequency(folded) > TECHNICAL_WORD_FREQUENCY
        ):
            continue
        has_case = has_case or (entry.rank in (Rank.ALIAS, Rank.BORROWED_ALIAS) and len(parts) == 1)
        same_case = has_case and written in (name, name + "s")
        same_letters = folded == fold(name)
        if not _edges_agree(surface, parts, same_case):
            continue
        if entry.rank >= Rank.ALIAS and len(name) < 3:
            continue  # CI and SD are aliases of genes, and hardly ever mean them
        if has_case and not same_case and not _may_ignore_case(surface, parts, same_letters):
            continue
        if not has_case and written.isupper() and len(written) < 4:
            continue  # CAT is no cat
        tier = (entry.rank > Rank.SYNONYM) + (entry.rank == Rank.NARROWER)
        merit = (written.isupper() and not same_case, tier, not same_letters)
        ranked.append(((*merit, entry.rank, has_case and not same_case, entry.ontology), entry))
    if not ranked:
        return None
    if len(ranked) > 1:
        # Of the genes that share the alias RIP1, RIPK1 has the symbol most like it.
        ranked.sort(key=lambda r: (r[0], Indel.distance(folded, fold(names[r[1].label]))))
    best: dict[tuple[int, int], Entry] = {}
    for merit_of_entry, entry in ranked:
        if merit_of_entry[0] == ranked[0][0][0]:  # an acronym shuts out the word, not the reverse
            best.setdefault((entry.ontology, entry.concept), entry)
    (_, _, differs, rank, *_), _ = ranked[0]
    how = "broader" if rank == Rank.NARROWER else "normalised" if differs else "exact"
    return Reading(tuple(best.values()), how)


def _edges_agree(surface: Sequence[str], name: Sequence[str], same_case: bool) -> bool:
    """A function word may be a word of a name ("Down syndrome") but no part ("a trial")."""
    if same_case and not surface[0].islower() and not surface[0].istitle():
        return True
    if len(surface) == 1:
        return surface[0].lower() not in STOP_WORDS
    return all(
        surface[edge].lower() not in STOP_WORDS
        or surface[edge].lower() == name[edge].lower()
        or (edge == -1 and surface[edge].isupper())
        for edge in (0, -1)
    )


def _may_ignore_case(surface: Sequence[str], name: Sequence[str], same_letters: bool) -> bool:
    written = "".join(surface)
    if surface[0].lower() in STOP_WORDS and surface[-1].isdigit():  # "and 1" is not AND-1
        return False
    if len(name) > 1 and len(surface) == len(name):  # "t cells", "vitamin d", "il 2"
        return len(written) > 2
    if len(written) < 3 or not (same_letters or written[-1] == "s"):
        return False
    if not written.isalpha():  # "Brca1", but not "day 1" or "n 12"
        return len(surface) == 1 or (len(surface[0]) > 1 and not surface[0].islower())
    return frequency(written.lower()) < ORDINARY_WORD_FREQUENCY and (
        same_letters or len(written) > 4
    )
