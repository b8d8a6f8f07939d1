"""Sets of terms against one another, such as patients' codes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from measures import groups, information
from ontology_store.arrays.ragged import Ragged
from ontology_store.reader import StoredOntology
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.term_measure import TermMeasure


class _Member(NamedTuple):
    concepts: tuple[int, ...]
    words: str


class Pooled(NamedTuple):
    terms: Resolved  # the distinct terms of all the sets
    sets: Ragged  # of rows of `terms`


def pool(stored: StoredOntology, sets: Sequence[Resolved], by_words: bool) -> Pooled:
    """A set holds a concept once, by whichever names or ids; `by_words`, once for each wording."""
    rows: dict[_Member, int] = {}
    members = []
    for terms in sets:
        own = {
            _Member(tuple(terms.numbers.row(i).tolist()), terms.terms[i] if by_words else "")
            for i in np.flatnonzero(terms.scorable(by_words)).tolist()
        }
        members.append([rows.setdefault(member, len(rows)) for member in sorted(own)])
    numbers = Ragged.from_lists([member.concepts for member in rows])
    distinct = Resolved.of_concepts(stored, numbers, [member.words for member in rows])
    guesses = {t: one.approximate[t] for one in sets for t in one.terms if t in one.approximate}
    return Pooled(replace(distinct, approximate=guesses), Ragged.from_lists(members))


def cohort_ic(pooled: Pooled) -> np.ndarray:
    counts = np.bincount(pooled.sets.values, minlength=len(pooled.terms)).astype(float)
    return information.from_counts(pooled.terms.stored.taxonomy, pooled.terms.nodes, counts)


def compare(
    terms: Resolved, a: Ragged, b: Ragged, measure: TermMeasure, aggregate: str, ic: np.ndarray
) -> np.ndarray:
    """An empty set scores NaN."""
    rows, columns = np.flatnonzero(a.lengths()), np.flatnonzero(b.lengths())
    scores = np.full((a.size, b.size), np.nan)
    if not len(rows) or not len(columns):
        return scores
    left = a.take(rows)
    right = left if b is a else b.take(columns)
    if aggregate == "simgic":
        taxonomy, nodes = terms.stored.taxonomy, terms.nodes
        found = groups.simgic_matrix(taxonomy, ic, nodes.unite(left), nodes.unite(right))
    else:
        best_matches = partial(measure.best_matches, terms)
        found = groups.best_match_matrix(best_matches, left, right, aggregate)
    scores[np.ix_(rows, columns)] = found
    return scores
