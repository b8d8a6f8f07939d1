"""Spearman and coverage on each set of rated term pairs.

Usage: python scripts/measure_terms.py DATA
"""

import sys
from pathlib import Path

import ontosim

GENERAL_ENGLISH = ("rg65", "simlex999")


def main(data: Path) -> None:
    store = ontosim.open()
    for path in sorted((data / "terms").glob("*.tsv")):
        name = "wordnet" if path.stem in GENERAL_ENGLISH else "mesh"
        cells = []
        for exact in (False, True):
            results = ontosim.evaluate(
                path, measures=["path", "lin"], ontologies=[name], exact=exact, store=store
            )["results"]
            cells += [str(results["lin"]["scored"])]
            cells += [f"{result['spearman']:.2f}" for result in results.values()]
        cells = [path.stem, name, str(results["lin"]["pairs"]), *cells]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
