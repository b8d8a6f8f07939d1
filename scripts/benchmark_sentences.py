"""Sentence methods beside the bare encoder, in one run.

Usage: python scripts/benchmark_sentences.py DATA [rates] [process] [memory] [jobs]

The bare encoder is the 32-bit MiniLM on ONNX Runtime, in sorted batches. All run on one thread, on
distinct sentences. A first pass starts with a newly opened store that has loaded its models and
kernels, so it includes analysing each new word. A second pass finds the words analysed.
"""

import filecmp
import os
import random
import statistics
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

import bare_encoder
from timing import ONTOSIM, compare, cpu_seconds, distinct_sentences, run, write_pairs

import ontosim
from loaders.corpus import paragraphs
from ontosim.sentences.scorer import SentenceScorer

SCORED, IN_A_FILE, PARAGRAPHS = 200_000, 100_000, 1_000
ENCODED_AT_ONCE, ROUNDS = 320, 5
PAIR = ("Aspirin lowers the risk of a heart attack.", "Acetylsalicylic acid prevents infarction.")


Pairs = list[tuple[str, str]]


def ready(method: str) -> SentenceScorer:
    scorer = ontosim.open().scorer(method)
    numbered = [(f"{PAIR[0]} {n}", PAIR[1]) for n in range(1 if method == "best" else 10_000)]
    scorer.score(numbered)  # enough to load the kernels
    return scorer


def rate(work: Callable[[Pairs], object], pairs: Pairs) -> float:
    return 2 * len(pairs) / cpu_seconds(lambda: work(pairs), 1)


def rates(data: Path, folder: Path) -> None:
    """Sentences are paired at random, and then with their neighbours, which are often alike."""
    sentences = distinct_sentences(data, SCORED)
    neighbours = list(zip(sentences[0::2], sentences[1::2], strict=True))
    random.Random(0).shuffle(neighbours)
    random.Random(0).shuffle(sentences)
    at_random = list(zip(sentences[0::2], sentences[1::2], strict=True))
    encode = bare_encoder.load()

    def bare(pairs: Pairs) -> None:
        encode([text for pair in pairs for text in pair])

    for pairing, pairs in (("at random", at_random), ("neighbours", neighbours)):
        # The two take turns, since a shared machine's speed drifts.
        best, step = ready("best"), ENCODED_AT_ONCE // 2
        parts = [pairs[start : start + step] for start in range(0, ROUNDS * step, step)]
        turns = [(rate(bare, part), rate(best.score, part)) for part in parts]
        peer, ours = map(statistics.harmonic_mean, zip(*turns, strict=True))
        compare(f"`best`, {pairing}", "The bare encoder", peer, ours)
        for method, count in product(("com", "fast"), (SCORED // 10, SCORED)):
            scorer = ready(method)
            for which in ("first", "second") if count < SCORED else ("first",):
                work = f"`{method}`, {count:,} sentences, {pairing}, {which} pass"
                compare(work, "The bare encoder", peer, rate(scorer.score, pairs[: count // 2]))
                scorer.score([PAIR])  # or the last batch's mentions would still be at hand


def process(data: Path, folder: Path) -> None:
    commands = [(sys.executable, bare_encoder.__file__, *PAIR), (*ONTOSIM, "sentences", *PAIR)]
    runs = [[run(*command).seconds for command in commands] for _ in range(4)]
    bare, ours = map(min, zip(*runs, strict=True))
    print(f"One comparison: {ours:.2f} s, {ours / bare:.1f} times the bare script's {bare:.2f} s")


def memory(data: Path, folder: Path) -> None:
    long = [text for text in paragraphs([data / "corpus" / "craft.txt.gz"]) if len(text) > 1_000]
    path = write_pairs(folder / "paragraphs.tsv", [" ".join(t.split()) for t in long[:PARAGRAPHS]])
    print(f"{PARAGRAPHS // 2} pairs of paragraphs:", run(*ONTOSIM, "sentences", "--file", path))


def jobs(data: Path, folder: Path) -> None:
    sentences = distinct_sentences(data, 2 * IN_A_FILE)
    for method, pairs in (("best", 2_500), ("com", IN_A_FILE)):
        path = write_pairs(folder / "pairs.tsv", sentences[: 2 * pairs])
        command = (*ONTOSIM, "sentences", "--file", path, "--method", method, "--output")
        one, two = (run(*command, folder / f"{n}.tsv", "--jobs", n).seconds for n in "12")
        assert filecmp.cmp(folder / "1.tsv", folder / "2.tsv", shallow=False)
        print(
            f"`{method}`, {pairs:,} pairs: {one:.1f} s, and two processes {one / two:.2f} times that rate"
        )


if __name__ == "__main__":
    os.environ["ONTOSIM_THREADS"] = "1"
    parts = {part.__name__: part for part in (rates, process, memory, jobs)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1]), Path(scratch))
