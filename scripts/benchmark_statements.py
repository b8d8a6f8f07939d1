"""How the CPU time of conflicts and of dedupe grows with ten times the input.

Usage: python scripts/benchmark_statements.py DATA
"""

import sys
from collections.abc import Callable
from pathlib import Path

from timing import cpu_seconds, distinct_sentences

import ontosim

NOTE = "Record {}: the patient was discharged home on warfarin 5 mg daily for atrial fibrillation."


def growth(name: str, size: int, work: Callable[[int], object]) -> None:
    """The small input is timed ten times over, around the large, so that both meet the same load."""
    work(10 * size)  # so that the caches know the words of both
    before = cpu_seconds(lambda: [work(size) for _ in range(5)], repeats=1)
    large = cpu_seconds(lambda: work(10 * size), repeats=1)
    after = cpu_seconds(lambda: [work(size) for _ in range(5)], repeats=1)
    small = (before + after) / 10
    print(
        f"| {name} | {size:,} | {small:.2f} s | {large:.2f} s | {large / small:.1f} |", flush=True
    )


def main(data: Path) -> None:
    store, sentences = ontosim.open(), distinct_sentences(data, 5_000)
    fast = store.scorer("fast")

    def two_texts(characters: int) -> object:
        text = " ".join(sentences)[:characters]
        return store.conflicts(text, text.replace("1", "2").replace(" not ", " "))

    def spaced_copies(count: int) -> list[str]:
        """Each has its own pattern of single and double spaces."""
        words = NOTE.format(7).split()
        return [
            "".join(word + " " * (1 + (n >> place & 1)) for place, word in enumerate(words))
            for n in range(count)
        ]

    def records(count: int) -> list[str]:
        return [NOTE.format(1000 + n) for n in range(count)]

    print("| Work | Size | Time | At ten times | Ratio |\n|---|---|---|---|---|")
    growth("Conflicts of two texts, in characters", 9_000, two_texts)
    growth("Dedupe by proof, distinct sentences", 500, lambda n: store.dedupe(sentences[:n]))
    growth("Dedupe by proof, one group", 200, lambda n: store.dedupe(spaced_copies(n)))
    growth(
        "Dedupe by score, one group", 200, lambda n: store.dedupe(records(n), fast, threshold=3.5)
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
