"""Checks on biomedical text other than BIOSSES, which need no ratings.

Usage: python scripts/measure_transfer.py DATA
"""

import random
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from pubtator import Abstract, read_pubtator

import ontosim

Triple = tuple[str, str, str]


def synonyms_and_siblings(abstracts: list[Abstract], mesh: ontosim.Ontology) -> list[Triple]:
    """A title, then the title with one mention replaced by a synonym, then by a sibling.

    Both replacements are gold mentions. Siblings share a parent in the MeSH tree.
    """
    spellings = defaultdict(set)
    for gold in (gold for abstract in abstracts for gold in abstract.mentions):
        if len(gold.ids) == 1:
            spellings[gold.ids[0]].add(gold.text)
    ids = sorted(spellings)
    known = [
        id_ for id_, k in zip(ids, mesh.resolve(ids, allow_unknown=True).known, strict=True) if k
    ]
    graph, parents = mesh.to_networkx(), defaultdict(set)
    for child, parent in graph.edges:
        parents[graph.nodes[child]["id"]].add(parent)

    chance, triples = random.Random(0), []
    for title, _, mentions in abstracts:
        for start, end, text, (id_, *others) in mentions:
            if end > len(title) or others or id_ not in known:
                continue
            synonyms = sorted(s for s in spellings[id_] if s.lower() != text.lower())
            siblings = [other for other in known if other != id_ and parents[other] & parents[id_]]
            if synonyms and siblings:
                swaps = (
                    chance.choice(synonyms),
                    chance.choice(sorted(spellings[chance.choice(siblings)])),
                )
                triples.append((title, *(title[:start] + swap + title[end:] for swap in swaps)))
    return triples


def title_finds_conclusion(abstracts: list[Abstract], scorer: ontosim.Scorer) -> float:
    """The mean reciprocal rank of each abstract's own last sentence, among all of them."""
    endings = [re.split(r"(?<=\.) (?=[A-Z])", abstract.text)[-1] for abstract in abstracts]
    pairs = [(abstract.title, ending) for abstract in abstracts for ending in endings]
    scores = scorer.score(pairs).reshape(len(abstracts), -1)
    return float(np.mean(1 / (scores >= scores.diagonal()[:, None]).sum(axis=1)))


def main(data: Path) -> None:
    store, abstracts = ontosim.open(), read_pubtator(data / "linking" / "bc5cdr_dev.pubtator")
    triples = synonyms_and_siblings(abstracts, store["mesh"])
    for method in ("best", "fast", "encoder"):
        scores = store.scorer(method).score([(t[0], other) for t in triples for other in t[1:]])
        share = np.mean(scores[0::2] > scores[1::2])
        print(
            f"{method}: the synonym ranks higher in {share:.1%} of {len(triples)} titles",
            flush=True,
        )
    for method in ("block", "wbsm-plain", "wbsm", "ubsm-plain", "ubsm", "com-plain", "com", "fast"):
        rank = title_finds_conclusion(abstracts, store.scorer(method))
        print(f"{method}: mean reciprocal rank {rank:.3f}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
