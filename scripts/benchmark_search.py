"""A query on a large index beside the bare encoder, and dedupe beside semhash.

Usage: python scripts/benchmark_search.py DATA [search] [dedupe]

`dedupe` needs: pip install semhash
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

import bare_encoder
import numpy as np
from timing import cpu_seconds, distinct_sentences

import ontosim

SENTENCES, QUERIES, CHECKED_QUERIES = 100_000, 200, 20
DEDUPED = 20_000


def search(sentences: list[str], queries: list[str]) -> None:
    """The queries are other sentences of the same corpus."""
    with tempfile.TemporaryDirectory() as folder:
        path, start = Path(folder, "index"), time.process_time()
        ontosim.open().index(sentences).save(path)
        print(f"Indexing: {time.process_time() - start:.0f} s, {path.stat().st_size / 1e6:.0f} MB")
        store = ontosim.open()
        index, scorer = store.index(path), store.scorer("fast")
        encode, hits, times = bare_encoder.load(), [], []
        for query in queries:
            start = time.process_time()
            hits.append(store.search(query, index, scorer))
            times.append(time.process_time() - start)
    bare = 5 * cpu_seconds(lambda: encode(queries), 1) / len(queries)
    print(
        f"A query: {1000 * np.median(times):.0f} ms at the median, {1000 * np.mean(times[1:]):.0f} "
        f"on average. The bare encoder on 5 sentences: {1000 * bare:.0f} ms",
        flush=True,
    )
    everything = scorer.matrix(queries[:CHECKED_QUERIES], sentences)
    found = [
        hit.score >= np.sort(scores)[-10]
        for scores, own in zip(everything, hits, strict=False)
        for hit in own
    ]
    print(f"Of the top ten that scoring everything finds: {np.mean(found):.1%}")


def dedupe(sentences: list[str], queries: list[str]) -> None:
    from semhash import SemHash

    store, texts = ontosim.open(), sentences[:DEDUPED]

    class SameVectors:
        def encode(self, inputs: list[str], **_: object) -> np.ndarray:
            return store.embed(inputs)

    def theirs() -> int:
        return len(SemHash.from_records(texts, model=SameVectors()).self_deduplicate(0.9).filtered)

    def ours(*method: str, **threshold: float) -> int:
        return sum(len(group) - 1 for group in store.dedupe(texts, *method, **threshold))

    jobs = {
        "semhash, at a cosine of 0.9": theirs,
        "`dedupe --method pieces --threshold 0.9`": lambda: ours("pieces", threshold=0.9),
        "`dedupe`, by proof": ours,
    }
    for name, job in jobs.items():
        start = time.process_time()
        removed = job()
        print(f"| {name} | {time.process_time() - start:.1f} s | {removed:,} |", flush=True)


if __name__ == "__main__":
    os.environ["ONTOSIM_THREADS"] = "1"
    corpus = distinct_sentences(Path(sys.argv[1]), 4 * SENTENCES)[-SENTENCES - QUERIES :]
    asked = set(random.Random(0).sample(range(len(corpus)), QUERIES))
    indexed = [text for number, text in enumerate(corpus) if number not in asked]
    parts = {part.__name__: part for part in (search, dedupe)}
    for part in sys.argv[2:] or parts:
        parts[part](indexed, random.Random(0).sample([corpus[n] for n in sorted(asked)], QUERIES))
