"""Measure `map` and `link` against gold ids.

Usage: python scripts/measure_linking.py FILE...
A FILE.pubtator has abstracts. A FILE.tsv has a header, then a kind, a text and its ids in each row.
"""

import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pubtator import Abstract, Gold, distinct_mentions, read_pubtator

import ontosim
from ontosim.concepts.mentions import Mention
from ontosim.store import ontologies_of

SURE = 0.9
BANDS = (0, 0.3, 0.5, 0.7, SURE, 1.01)


class Answer(NamedTuple):
    confidence: float
    is_right: bool


def measure_mentions(store: ontosim.Store, abstracts: list[Abstract]) -> None:
    """Each distinct mention alone, where the store has its id."""
    gold = distinct_mentions(abstracts)
    ids = sorted({id_ for of_text in gold.values() for id_ in of_text})
    is_known = store["mesh"].resolve(ids, allow_unknown=True).known
    known = {id_ for id_, found in zip(ids, is_known, strict=True) if found}
    answers = []
    for mapping in store.map([text for text in gold if gold[text] & known], min_confidence=0):
        best = mapping.best
        answers.append(
            Answer(best.confidence, best.id in gold[mapping.term]) if best else Answer(0, False)
        )
    print(
        f"  map, {len(answers)} mentions: {sum(a.is_right for a in answers) / len(answers):.1%} right"
    )
    for low, high in pairwise(BANDS):
        band = [answer for answer in answers if low <= answer.confidence < high]
        stated = sum(answer.confidence for answer in band) / len(band)
        right = sum(answer.is_right for answer in band) / len(band)
        print(
            f"    from {low}: {len(band) / len(answers):.1%} of them, at {stated:.2f}, {right:.1%} right"
        )


def outcome(gold: Gold, found: list[Mention]) -> str:
    touching = [m for m in found if m.start < gold.end and gold.start < m.end]
    if any(mention.ids[0] in gold.ids for mention in touching):
        return "right"
    return "wrong id" if touching else "not found"


def measure_abstracts(store: ontosim.Store, abstracts: list[Abstract], mapper: str) -> None:
    linked = store.link([abstract.text for abstract in abstracts], mapper=mapper)
    mesh = ontologies_of(store).stored("mesh")
    outcomes = [
        (outcome(gold, found), bool(mesh.find_ids(gold.ids)))
        for abstract, found in zip(abstracts, linked, strict=True)
        for gold in abstract.mentions
    ]
    print(f"  link, {mapper}")
    print(f"    all gold mentions: {shares([result for result, _ in outcomes])}")
    print(f"    with an id in the store: {shares([result for result, known in outcomes if known])}")

    # Both corpora mark every disease, so a disease that is linked elsewhere is a false link.
    diseases = {row.id for row in mesh.concepts(mesh.concepts_by_type["Diseases"]).values()}
    links = [
        verdict(mention, abstract)
        for abstract, found in zip(abstracts, linked, strict=True)
        for mention in found
        if mention.ids[0] in diseases
    ]
    print(f"    links to diseases: {shares(links)}")


def verdict(mention: Mention, abstract: Abstract) -> str:
    outcomes = {outcome(gold, [mention]) for gold in abstract.mentions}
    return next((result for result in ("right", "wrong id") if result in outcomes), "unmarked")


def shares(results: list[str]) -> str:
    parts = [f"{result} {n / len(results):.1%}" for result, n in Counter(results).most_common()]
    return f"{len(results)}; {', '.join(parts)}"


def measure_terms(store: ontosim.Store, path: Path) -> None:
    """A row with no ids is right if it gets none."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    right: Counter[str] = Counter()
    sure_and_wrong = 0
    for (kind, _, *ids), mapping in zip(rows, store.map([row[1] for row in rows]), strict=True):
        best = mapping.best
        is_right = (best.id if best else "") in "".join(ids).split("|")
        right[kind] += is_right
        sure_and_wrong += not is_right and best is not None and best.confidence >= SURE
    print(
        f"  {right.total()} of {len(rows)} right ({right.total() / len(rows):.1%}), {sure_and_wrong} sure and wrong"
    )
    print(
        "  "
        + ", ".join(
            f"{kind} {right[kind]}/{n}" for kind, n in Counter(row[0] for row in rows).items()
        )
    )


def main() -> None:
    store = ontosim.open()
    for path in map(Path, sys.argv[1:]):
        print(path.name)
        if path.suffix == ".tsv":
            measure_terms(store, path)
            continue
        abstracts = read_pubtator(path)
        measure_mentions(store, abstracts)
        for mapper in ("scispacy", "dictionary"):
            measure_abstracts(store, abstracts, mapper)


if __name__ == "__main__":
    main()
