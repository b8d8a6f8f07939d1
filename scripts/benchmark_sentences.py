"""Sentence methods beside plain Python and NLTK, in one run.

Usage: python scripts/benchmark_sentences.py DATA

Every sentence is distinct, and each timed run starts with a newly opened store that has seen one
pair, so the cost of studying each new word is included.
"""

import filecmp
import math
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from benchmark_concepts import nltk_wordnet
from timing import ONTOSIM, compare, cpu_seconds, distinct_sentences, run, write_pairs

import ontosim
from concept_mapper.text.words import content_words

PAIRS, NLTK_PAIRS, LINKER_PAIRS = 200_000, 300, 5_000
Pairs = list[tuple[str, str]]
_WORD = re.compile(r"\w+")


def plain_jaccard(pairs: Pairs) -> list[float]:
    scores = []
    for a, b in pairs:
        left, right = set(_WORD.findall(a.lower())), set(_WORD.findall(b.lower()))
        scores.append(len(left & right) / (len(left | right) or 1))
    return scores


def plain_wbsm(pairs: Pairs, wordnet: Any) -> list[float]:
    synsets = cache(lambda word: wordnet.synsets(word, "n") + wordnet.synsets(word, "v"))

    @cache
    def similarity(a: str, b: str) -> float:
        senses = [(x, y) for x in synsets(a) for y in synsets(b) if x.pos() == y.pos()]
        return max((x.path_similarity(y) or 0 for x, y in senses), default=0)

    def vector(union: list[str], own: set[str]) -> list[float]:
        return [
            1 if w in own else max((similarity(*sorted((w, x))) for x in own), default=0)
            for w in union
        ]

    scores = []
    for a, b in pairs:
        left, right = set(content_words(a)), set(content_words(b))
        x, y = (vector(sorted(left | right), own) for own in (left, right))
        scores.append(
            sum(p * q for p, q in zip(x, y, strict=True)) / (math.hypot(*x) * math.hypot(*y) or 1)
        )
    return scores


def rate(method: str, mapper: str, pairs: Pairs) -> float:
    def once() -> float:
        scorer = ontosim.open().scorer(method, mapper=mapper)
        scorer.score([("A hypotensive drug (HD).", "Another sentence.")])
        return cpu_seconds(lambda: scorer.score(pairs), 1)

    return len(pairs) / min(once(), once())


def main(data: Path, folder: Path) -> None:
    sentences = distinct_sentences(data, 2 * PAIRS)
    pairs = list(zip(sentences[0::2], sentences[1::2], strict=True))
    jaccard = PAIRS / cpu_seconds(lambda: plain_jaccard(pairs), 2)
    compare("COM, dictionary mapper", "plain Jaccard", jaccard, rate("com", "dictionary", pairs))
    compare(
        "COM, scispaCy mapper, 5,000 pairs",
        "plain Jaccard",
        jaccard,
        rate("com", "scispacy", pairs[:LINKER_PAIRS]),
    )
    compare(
        "`fast`, 5,000 pairs",
        "plain Jaccard",
        jaccard,
        rate("fast", "dictionary", pairs[:LINKER_PAIRS]),
    )
    wordnet = nltk_wordnet(data, folder)
    theirs = NLTK_PAIRS / cpu_seconds(lambda: plain_wbsm(pairs[:NLTK_PAIRS], wordnet), 1)
    compare(
        "WBSM, on NLTK's 300 pairs",
        "NLTK, cached",
        theirs,
        rate("wbsm", "dictionary", pairs[:NLTK_PAIRS]),
    )
    compare("WBSM", "NLTK, cached", theirs, rate("wbsm", "dictionary", pairs))

    def score_file(count: int, *flags: str) -> Any:
        path, output = (
            write_pairs(folder / "pairs.tsv", sentences[: 2 * count]),
            folder / f"{len(flags)}.tsv",
        )
        command = ("sentences", "--file", path, "--method", "com", "--output", output, *flags)
        return run(*ONTOSIM, *command, ONTOSIM_THREADS="1")

    dictionary = ("--mapper", "dictionary")
    small, large = score_file(PAIRS // 10, *dictionary), score_file(PAIRS, *dictionary)
    print(f"A file of {PAIRS // 10:,} pairs: {small}; of {PAIRS:,}: {large}")
    two = score_file(PAIRS, *dictionary, "--jobs", "2")
    assert filecmp.cmp(folder / "2.tsv", folder / "4.tsv", shallow=False)
    print(f"With --jobs 2: {two.seconds:.1f} s, {large.seconds / two.seconds:.2f} times one core")
    print(f"The scispaCy mapper, {LINKER_PAIRS:,} pairs: {score_file(LINKER_PAIRS)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
