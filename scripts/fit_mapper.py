"""Fit the ranker's weights, on BC5CDR's training file and on cases made from the starter set.

Usage: python scripts/fit_mapper.py DATA
"""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from mapper_cases import Case, made_cases
from pubtator import Abstract, distinct_mentions, read_pubtator
from scipy.optimize import minimize, minimize_scalar

from concept_mapper.ranking.aspects import ASPECTS, Evidence
from concept_mapper.ranking.ranker import FIXED_WEIGHTS, WEIGHTS_FILE
from concept_mapper.tables import read_table
from concept_mapper.term_mapper import TermMapper
from concept_mapper.text.word_forms import words_of
from ontology_store.reader import StoredOntology
from ontosim.concepts.ontologies import Ontologies
from ontosim.support.locations import store_path

PENALTY = 0.1  # on the squares of the weights
STARTS = 8


class Example(NamedTuple):
    """One case's proposals, a row each."""

    kind: str
    evidence: np.ndarray
    concepts: np.ndarray  # numbered from 0, in order
    is_right: np.ndarray


def gold_cases(mesh: StoredOntology, abstracts: list[Abstract]) -> Iterator[Case]:
    for text, ids in distinct_mentions(abstracts).items():
        known = {(0, number) for numbers in mesh.find_ids(ids).values() for number in numbers}
        if known or ids == {"-1"}:  # which marks a mention that MeSH lacks
            yield Case("bc5cdr", text, known)


def examples(mapper: TermMapper, cases: list[Case]) -> Iterator[Example]:
    for start in range(0, len(cases), 32):
        batch = [(case, mapper.queries(case.text)) for case in cases[start : start + 32]]
        # An abbreviation's senses have their priors, which leave nothing to fit.
        asked = [(case, queries[0]) for case, queries in batch if len(queries) == 1]
        for _, query in asked:
            mapper.add_corrections(query)
            mapper.add_parts(query)
        mapper.add_near_names([query for _, query in asked])
        for case, query in asked:
            proposals, evidence = mapper.evidence(query)
            if proposals:
                keys = [proposal.entry.key for proposal in proposals]
                concepts = np.array([sorted(set(keys)).index(key) for key in keys])
                is_right = np.array([key in case.concepts for key in keys])
                order = np.argsort(concepts, kind="stable")
                rows = np.array(list(map(as_row, evidence)))
                yield Example(case.kind, rows[order], concepts[order], is_right[order])


def as_row(evidence: Evidence) -> list[float]:
    return [float(evidence.get(aspect, 0)) for aspect in ASPECTS]


def fit(found: list[Example]) -> dict[str, float]:
    """By maximum likelihood. A concept scores as its best name does, and "none" scores 0."""
    evidence = np.concatenate([example.evidence for example in found])
    is_first = np.concatenate([np.diff(example.concepts, prepend=-1) > 0 for example in found])
    firsts, concept = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    case = np.repeat(np.arange(len(found)), [example.concepts[-1] + 1 for example in found])
    is_right = np.concatenate([example.is_right for example in found])[firsts]
    none_is_right = np.bincount(case, is_right) == 0
    is_free = np.array([name not in FIXED_WEIGHTS for name in ASPECTS])
    fixed = evidence @ as_row(FIXED_WEIGHTS)
    evidence = evidence[:, is_free]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = evidence @ weights + fixed
        best = np.maximum.reduceat(scores, firsts)
        rows = np.empty(len(firsts), int)
        is_best = scores == best[concept]
        rows[concept[is_best]] = np.flatnonzero(is_best)
        odds = np.exp(best)
        total, right = (
            1 + np.bincount(case, odds),
            none_is_right + np.bincount(case, odds * is_right),
        )
        slope = (odds / total[case] - odds * is_right / right[case]) @ evidence[rows]
        return np.log(
            total / right
        ).sum() + PENALTY * weights @ weights, slope + 2 * PENALTY * weights

    # Taking each concept's best name leaves the loss with more than one minimum.
    starts = np.random.default_rng(0).normal(size=(STARTS, is_free.sum()))
    results = [minimize(loss, start, jac=True, method="L-BFGS-B") for start in starts]
    weights = min(results, key=lambda result: result.fun).x
    names = [name for name in ASPECTS if name not in FIXED_WEIGHTS]
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def fit_context(mapper: TermMapper, abstracts: list[Abstract]) -> float:
    """Where a sentence spells out one sense of an abbreviation, its other words should tell which.

    The senses are taken as equally likely, since these abstracts are not what the priors describe.
    """
    senses_of = {
        row[0]: mapper.senses.of_abbreviation(words_of(row[0]))
        for row in read_table("abbreviations")
    }
    rivals = {
        sense.text.lower(): [other.text for other in senses if other != sense]
        for senses in senses_of.values()
        for sense in senses
        if len(senses) > 1 and " " in sense.text
    }
    cosines = []
    for abstract in abstracts:
        text = abstract.text.lower()
        for sense, others in rivals.items():
            for sentence in (
                [s for s in text.split(". ") if sense in s][:1] if sense in text else []
            ):
                context, *vectors = mapper.stages.embed(
                    [sentence.replace(sense, " "), sense, *others]
                )
                cosines.append(np.array(vectors) @ context)

    def loss(weight: float) -> float:
        return sum(np.log(np.exp(weight * row).sum()) - weight * row[0] for row in cosines)

    return round(minimize_scalar(loss, bounds=(0, 50)).x, 2)


def main() -> None:
    ontologies = Ontologies(store_path(None))
    mapper = ontologies.term_mapper(["mesh", "genes"])
    abstracts = read_pubtator(Path(sys.argv[1]) / "linking" / "bc5cdr_train.pubtator")
    cases = [*gold_cases(ontologies.stored("mesh"), abstracts)]
    cases += made_cases(mapper.index, random.Random(0))
    weights = {
        "evidence": fit(list(examples(mapper, cases))),
        "context_cosine": fit_context(mapper, abstracts),
    }
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
