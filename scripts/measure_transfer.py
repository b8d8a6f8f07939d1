"""Checks on text that no model was fitted on: the development set of BC5CDR.

Usage: python scripts/measure_transfer.py DATA
"""

import sys
from pathlib import Path

import fitting_data
import numpy as np

import ontosim

METHODS = ("best", "fast", "encoder", "pieces", "greedy", "com", "com-plain", "block")


def main(data: Path) -> None:
    store, abstracts = ontosim.open(), fitting_data.read_abstracts(data, "bc5cdr_dev")
    choices = fitting_data.synonyms_and_siblings(abstracts, store["mesh"])
    titles = [abstract.title for abstract in abstracts]
    conclusions = list(map(fitting_data.conclusion, abstracts))
    print(f"| Method | Synonym first, of {len(choices)} | Own conclusion, of {len(titles)} |")
    for name, scorer in store.scorers(METHODS).items():
        scores = scorer.score(fitting_data.pairs_of(choices))
        matrix = scorer.matrix(titles, conclusions)
        ranks = (matrix >= matrix.diagonal()[:, None]).sum(axis=1)
        share = np.mean(scores[0::2] > scores[1::2])
        print(f"| `{name}` | {share:.1%} | {np.mean(1 / ranks):.3f} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
