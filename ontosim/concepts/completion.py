"""Names that start with what has been typed so far, the common concepts first."""

import math

from concept_mapper.index.entries import Entry, Group
from concept_mapper.text.frequency import RAREST, frequency
from concept_mapper.text.words import words
from ontology_store.reader import NameRow, StoredOntology
from ontology_store.records import Rank, name_key
from ontosim.concepts.linker import Linker
from ontosim.concepts.results import Concept

_MOST_NAMES_READ = 20_000
_LONGEST_COMMON_NAME = 50


def complete(stored: StoredOntology, linker: Linker, prefix: str, limit: int) -> list[Concept]:
    key = name_key(prefix)
    rows = [row for row in stored.names_starting(key, _MOST_NAMES_READ) if row.rank < Rank.NARROWER]
    shown: dict[int, str | None] = {}  # by concept; None stands for its preferred name
    if stored.format == "wordnet":
        rows.sort(key=lambda row: (-_name_score(row._replace(rank=0), key), row.concept))
    else:
        mapper = linker.term_mapper([stored.name])
        place = mapper.index.ontologies.index(stored)
        # An abbreviation's senses do not start as it does.
        if prefix.isupper():
            senses = mapper.map([prefix], search=False, guess=False)[0]
            shown = {r.entry.concept: None for r in senses if r.match == "abbreviation"}
        concepts = {row.concept for row in rows}
        scores = {n: _concept_score(mapper.index.label_entry(place, n)) for n in concepts}
        rows.sort(key=lambda row: -_name_score(row, key) - scores[row.concept])
    for row in rows:
        shown.setdefault(row.concept, row.text)
    chosen = list(shown)[:limit]
    found = stored.concepts(chosen)
    return [Concept(found[number].id, shown[number] or found[number].name) for number in chosen]


def _name_score(row: NameRow, typed: str) -> float:
    """In powers of ten of how often people write it."""
    parts = words(row.text) if len(row.text) <= _LONGEST_COMMON_NAME else []
    rarest = min((frequency(word) for word in parts), default=0)
    is_doubtful = row.rank >= Rank.ALIAS or "," in row.text or row.text.isupper()
    is_complete = row.text.casefold() == typed and not is_doubtful
    length = len(parts) + len(row.text) / 20
    return math.log10(rarest + RAREST) - length - row.rank / 2 - 2 * is_doubtful + 2 * is_complete


def _concept_score(label: Entry) -> float:
    is_clinical = label.group <= Group.CHEMICAL
    return (
        math.log10(1 + label.name_count)
        + label.generality / 50
        + is_clinical
        - 2 * label.is_supplementary
    )
