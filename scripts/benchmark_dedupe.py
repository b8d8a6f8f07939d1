"""dedupe's time and memory on 100,000 sentences, and what its candidates miss on 1,200.

Usage: python scripts/benchmark_dedupe.py DATA
"""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
from timing import ONTOSIM, distinct_sentences, run

import ontosim
from ontosim.retrieval.neighbours import near_pairs

SENTENCES, SAMPLE, STRETCH = 100_000, 1_200, 300


def main(data: Path, folder: Path) -> None:
    everything = distinct_sentences(data, 4 * SENTENCES)
    path = folder / "sentences.txt"
    path.write_text("\n".join(everything[-SENTENCES:]), encoding="utf-8")
    by_score = ("--method", "fast", "--threshold", "3.75")
    for name, flags in (("proof", ()), ("score", by_score)):
        usage = run(*ONTOSIM, "dedupe", path, *flags)
        print(f"{SENTENCES:,} sentences by {name}:", usage, flush=True)

    # Stretches of running text, since sentences drawn one by one are hardly ever alike.
    starts = np.linspace(0, len(everything) - STRETCH, SAMPLE // STRETCH, dtype=int)
    sample = [sentence for start in starts for sentence in everything[start : start + STRETCH]]
    store = ontosim.open()
    scorer = store.scorer("fast")
    # Tiles of pairs share their sentences, which are then prepared far fewer times.
    pairs = sorted(combinations(range(SAMPLE), 2), key=lambda pair: (pair[0] // 45, pair[1] // 45))
    scores = scorer.score((sample[a], sample[b]) for a, b in pairs)
    for threshold in (3.75, 3.5):
        wanted = {pairs[i] for i in np.flatnonzero(scores >= threshold)}
        found = wanted & set(map(tuple, near_pairs(sample, threshold / 4).tolist()))
        print(
            f"At {threshold}: {len(found)} of the {len(wanted)} pairs that comparing everything finds"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
