"""Concept measures beside hpo3 and NLTK, in one run.

Usage: python scripts/benchmark_concepts.py DATA
"""

import os
import random
import shutil
import sys
import tempfile
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from timing import ONTOSIM, clock_seconds, compare, cpu_seconds, run

import ontosim

PAIRS, MATRIX_SIDE, NLTK_PAIRS = 1_000_000, 5_000, 5_000


def nltk_wordnet(data: Path, folder: Path) -> Any:
    """NLTK's reader, with the version check that it repeats on every call cached."""
    import nltk

    shutil.unpack_archive(data / "wordnet" / "wordnet.zip", folder / "corpora")
    nltk.data.path.insert(0, str(folder))
    from nltk.corpus import wordnet

    wordnet.ensure_loaded()
    wordnet.get_version = cache(wordnet.get_version)
    return wordnet


def against_hpo3(data: Path, folder: Path) -> None:
    from pyhpo import Ontology, helper

    ontosim.build("obo", data / "obo" / "hp.obo.gz", store=folder / "hp.sqlite")
    hpo = ontosim.open(folder / "hp.sqlite")["hp"]
    Ontology()
    known = hpo.to_networkx()
    terms = [term for term in Ontology if not term.is_obsolete and term.id in known]
    chance = random.Random(0)
    left, right = chance.choices(terms, k=PAIRS), chance.choices(terms, k=PAIRS)
    pairs, ids = (
        list(zip(left, right, strict=True)),
        [[t.id for t in side] for side in (left, right)],
    )
    a, b = map(hpo.resolve, ids)
    hpo.pairs(a, b)

    lin = PAIRS / cpu_seconds(lambda: helper.batch_similarity(pairs, "omim", "lin"))
    path = (
        PAIRS
        / 10
        / cpu_seconds(partial(helper.batch_similarity, pairs[: PAIRS // 10], "omim", "dist"))
    )
    compare(
        "HPO, Lin, resolved ids", "hpo3", lin, PAIRS / cpu_seconds(lambda: hpo.pairs(a, b, "lin"))
    )
    compare(
        "HPO, path, resolved ids",
        "hpo3",
        path,
        PAIRS / cpu_seconds(lambda: hpo.pairs(a, b, "path")),
    )
    compare(
        "HPO, Lin, id strings", "hpo3", lin, PAIRS / cpu_seconds(lambda: hpo.pairs(*ids, "lin"))
    )

    side = chance.sample(terms, MATRIX_SIDE)
    rows = hpo.resolve([term.id for term in side])
    strip = [(x, y) for x in side[:200] for y in side]  # hpo3 has no matrix call
    theirs = len(strip) / cpu_seconds(lambda: helper.batch_similarity(strip, "omim", "lin"))
    ours = MATRIX_SIDE**2 / cpu_seconds(lambda: hpo.matrix(rows, rows, "lin"), 4)
    compare("HPO, Lin, 5,000 by 5,000", "hpo3", theirs, ours)

    many = np.tile(np.arange(PAIRS), 5)
    a, b = a[many], b[many]
    rates, results = [], []
    for threads in ("1", "2"):
        os.environ["ONTOSIM_THREADS"] = threads
        rates.append(len(many) / clock_seconds(lambda: hpo.pairs(a, b, "lin"), 5))
        results.append(hpo.pairs(a, b, "lin"))
    del os.environ["ONTOSIM_THREADS"]
    assert np.array_equal(*results)
    compare("HPO, Lin, two threads, by the clock", "one thread", *rates)


def against_nltk(data: Path, folder: Path) -> None:
    wordnet, ours = nltk_wordnet(data, folder), ontosim.open()["wordnet"]
    nouns, chance = list(wordnet.all_synsets("n")), random.Random(0)
    left, right = chance.choices(nouns, k=PAIRS), chance.choices(nouns, k=PAIRS)
    a, b = (ours.resolve([synset.name() for synset in side]) for side in (left, right))
    few = list(zip(left[:NLTK_PAIRS], right[:NLTK_PAIRS], strict=True))
    for measure in ("path", "lch", "wup"):
        similarity = getattr(wordnet, f"{measure}_similarity")
        theirs = NLTK_PAIRS / cpu_seconds(lambda f=similarity: [f(x, y) for x, y in few])
        rate = PAIRS / cpu_seconds(partial(ours.pairs, a, b, measure))
        compare(f"WordNet nouns, {measure}", "NLTK", theirs, rate)

    one_liner = (
        "from nltk.corpus import wordnet as wn; "
        "print(wn.synset('dog.n.01').path_similarity(wn.synset('cat.n.01')))"
    )
    theirs = min(
        run(sys.executable, "-c", one_liner, NLTK_DATA=str(folder)).seconds for _ in range(3)
    )
    command = ("concepts", "dog.n.01", "cat.n.01", "--in", "wordnet")
    own = min(run(*ONTOSIM, *command).seconds for _ in range(3))
    print(f"| One pair, whole process | NLTK | {theirs:.2f} s | {own:.2f} s | {theirs / own:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_hpo3(Path(sys.argv[1]), Path(scratch))
        against_nltk(Path(sys.argv[1]), Path(scratch))
