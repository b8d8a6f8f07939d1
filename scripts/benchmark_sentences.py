"""Sentence methods beside the bare encoder, in one run.

Usage: python scripts/benchmark_sentences.py DATA [rates] [process] [memory] [jobs]

The bare encoder is the 32-bit MiniLM on ONNX Runtime, in sorted batches. All run on one thread, on
distinct sentences. Each timed run starts with a newly opened store that has loaded its models and
kernels, so the cost of studying each new word is included.
"""

import filecmp
import os
import random
import sys
import tempfile
from pathlib import Path

import bare_encoder
from timing import ONTOSIM, compare, cpu_seconds, distinct_sentences, run, write_pairs

import ontosim
from loaders.corpus import paragraphs

ENCODED, SCORED, IN_A_FILE, PARAGRAPHS = 600, 200_000, 100_000, 1_000
RUNS = {
    "at random": [("best", 1_500), ("com", 20_000), ("fast", 20_000), ("fast", SCORED)],
    "neighbours": [("best", 600), ("com", 20_000), ("fast", 20_000)],
}
PAIR = ("Aspirin lowers the risk of a heart attack.", "Acetylsalicylic acid prevents infarction.")


def sentences_a_second(method: str, pairs: list[tuple[str, str]]) -> float:
    scorer = ontosim.open().scorer(method)
    scorer.score([PAIR] * (1 if method == "best" else 10_000))
    return 2 * len(pairs) / cpu_seconds(lambda: scorer.score(pairs), 1)


def rates(data: Path, folder: Path) -> None:
    """Sentences are paired at random, and then with their neighbours, which are often alike."""
    sentences = distinct_sentences(data, SCORED)
    neighbours = list(zip(sentences[0::2], sentences[1::2], strict=True))
    random.Random(0).shuffle(neighbours)
    random.Random(0).shuffle(sentences)
    at_random = list(zip(sentences[0::2], sentences[1::2], strict=True))
    encode = bare_encoder.load()
    for pairing, pairs in (("at random", at_random), ("neighbours", neighbours)):
        few = pairs[: ENCODED // 2]
        texts = [text for pair in few for text in pair]
        bare = ENCODED / cpu_seconds(lambda texts=texts: encode(texts), 1)
        for method, count in RUNS[pairing]:
            rate = sentences_a_second(method, pairs[: count // 2])
            compare(f"`{method}`, {count:,} sentences, {pairing}", "The bare encoder", bare, rate)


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
