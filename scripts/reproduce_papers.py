"""Regenerate docs/papers.md: every row of both papers, with our figure beside theirs.

Usage: python scripts/reproduce_papers.py DATA WORK [--word2vec E] [--elmo E] [--flair E] [--first-only]

DATA is the folder that docs/development.md describes. WORK keeps trained models and embeddings,
so a run that is stopped resumes where it was.
"""

import argparse
import io
import json
import sqlite3
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

import ontosim
from loaders.corpus import paragraphs
from loaders.files import no_progress
from ontosim.embeddings.loading import load_embedding
from ontosim.embeddings.protocol import Sentences, Stack, WordEmbedding
from ontosim.sentences.scorers.weighting import load
from ontosim.sentences.scorers.word_vectors import AverageScorer, MoverScorer
from ontosim.support import model_files
from ontosim.tables.columns import RatedPairs, read_rated
from ontosim.tables.reader import Layout, local_file, read_table
from ontosim.training import regression, weighting
from ontosim.training.agreement import agreement

PAGE = Path(__file__).parent.parent / "docs" / "papers.md"
BERT, MULTILINGUAL_BERT = (
    "google-bert/bert-large-uncased",
    "google-bert/bert-base-multilingual-cased",
)
STRINGS = {"qgram": 0.754, "block": 0.752, "jaccard": 0.710, "overlap": 0.695, "levenshtein": 0.592}
MEASURES = ("path", "res", "lin", "wup", "jcn", "lch")
WBSM, UBSM = (0.644, 0.234, 0.495, 0.354, 0.623, 0.287), (0.651, 0.473, 0.645, 0.576, 0.624, 0.333)
# Average, WMD and SIF on SICK's training set.
SICK = {
    "word2vec": (0.732, 0.642, 0.734),
    "ELMo": (0.655, 0.584, 0.740),
    "Flair": (0.632, 0.592, 0.731),
    "BERT": (0.584, 0.605, 0.746),
    "ELMo + BERT": (0.654, 0.595, 0.753),
}
HEAD = "| Method | Published | ontosim | Where the inputs differ |\n|---|---|---|---|"
INTRODUCTION = """# The two papers, reproduced

Pearson's r, with 95% bootstrap intervals. This page is written by
`python scripts/reproduce_papers.py DATA WORK`, with the starter set and the default mapper.
word2vec trains on several threads, so its rows move in the second decimal place from one training
to the next. The inference settings of `doc2vec` were chosen with BIOSSES in view.

Rows with ELMo, Flair or BioBERT are unmeasured, because their weights could not be had where
this page was made. The loading code is tested on small models in the real formats, and the script
fills those rows when given `--elmo` and `--flair`.
"""


class Cached:
    """An embedding whose results are kept on disk."""

    def __init__(self, name: str, work: Path) -> None:
        self._name = name
        self._database = sqlite3.connect(work / "embeddings.sqlite")
        self._database.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, value)")

    @cached_property
    def _embedding(self) -> WordEmbedding:
        return load_embedding(self._name)

    def embed(self, sentences: Sentences) -> list[np.ndarray]:
        keys = [json.dumps([self._name, *tokens]) for tokens in sentences]
        query = "SELECT value FROM vectors WHERE key = ?"
        found = [self._database.execute(query, [key]).fetchone() for key in keys]
        missing = [number for number, row in enumerate(found) if row is None]
        fresh = self._embedding.embed([sentences[number] for number in missing]) if missing else []
        with self._database:
            for number, vectors in zip(missing, fresh, strict=True):
                np.save(packed := io.BytesIO(), vectors)
                found[number] = (packed.getvalue(),)
                self._database.execute(
                    "REPLACE INTO vectors VALUES (?, ?)", [keys[number], *found[number]]
                )
        return [np.load(io.BytesIO(value)) for (value,) in found]


def rated(data: Path, name: str, rating: str | None = None) -> RatedPairs:
    with local_file(data / "sentences" / f"{name}.tsv") as file:
        return read_rated(read_table(file, Layout()), (), rating, "sentences")


def figure(scores: np.ndarray, gold: np.ndarray) -> str:
    result = agreement(scores, gold)
    return "{:.3f} [{:.3f}, {:.3f}]".format(result["pearson"], *result["pearson_interval"])


def row(method: str, published: float, ours: str, note: str = "") -> str:
    line = f"| {method} | {published:.3f} | {ours} | {note} |"
    print(line, flush=True)
    return line


def trained(kind: str, data: Path, work: Path) -> Path:
    path = work / f"{kind}.model"
    if not path.exists():
        texts = paragraphs([data / "corpus"])
        from ontosim.training import doc2vec  # needs gensim

        model_files.save(path, kind, *doc2vec.train(kind, texts, 100, 8, 2, no_progress))
    return path


def sif(
    embedding: WordEmbedding, training: Sequence[RatedPairs], language: str = "en"
) -> AverageScorer:
    texts = dict.fromkeys(text for part in training for pair in part.pairs for text in pair)
    facts, arrays = weighting.fit("sif", texts, embedding, language, keep_stop_words=True)
    return load({"kind": "sif", **facts}, arrays, embedding)


def regression_rows(
    name: str, features: np.ndarray, gold: np.ndarray, note: str, curve: str = "linear"
) -> Iterator[str]:
    figures = regression.cross_validate(features, gold, curve)
    pooled = figure(regression.out_of_fold(features, gold, curve).mean(axis=0), gold).partition(
        " "
    )[2]
    yield row(f"{name}, pooled", 0.836, f"{figures['pooled_pearson']:.3f} {pooled}", note)
    yield row(
        f"{name}, mean of folds",
        0.836,
        f"{figures['mean_fold_pearson']:.3f}",
        "As the paper reports it",
    )


def first_paper(data: Path) -> Iterator[str]:
    yield "## Sogancioglu, Ozturk and Ozgur (2017): BIOSSES\n"
    yield HEAD
    store, (pairs, gold, _) = ontosim.open(), rated(data, "biosses")

    def scores(method: str) -> np.ndarray:
        return store.scorer(method).score(pairs)

    for method, published in STRINGS.items():
        yield row(
            f"`{method}`", published, figure(scores(method), gold), "Our tokens and stop words"
        )
    for kind, figures, note in (("wbsm", WBSM, ""), ("ubsm", UBSM, "MeSH and genes, our linker")):
        for measure, published in zip(MEASURES, figures, strict=True):
            ours = figure(scores(f"{kind}-{measure}"), gold)
            plain = figure(scores(f"{kind}-{measure}-plain"), gold).partition(" ")[0]
            notes = filter(None, [note, f"Weights and a threshold; `-plain` gives {plain}"])
            yield row(f"`{kind}-{measure}`", published, ours, ". ".join(notes))
    plain = figure(scores("com-plain"), gold).partition(" ")[0]
    yield row("`com`", 0.710, figure(scores("com"), gold), f"As above; `-plain` gives {plain}")
    vectors = scores("doc2vec")
    yield row("`doc2vec`", 0.787, figure(vectors, gold), "70 MB of text and ontologies, not 4 GB")
    ours = np.column_stack([scores("qgram"), scores("com"), vectors])
    yield from regression_rows("`biosses`", ours, gold, "Ten repeats of 10 folds", "bounded")
    columns = ("score", "qgram", "combined_ontology", "paragraph_vector")
    their_gold, *theirs = (rated(data, "biosses_original_scores", c).ratings for c in columns)
    yield from regression_rows(
        "Regression on their features", np.column_stack(theirs), their_gold, "Other folds"
    )
    note = "WordNet's is-a links only, and all of a word's senses"
    yield row("`adw`", 0.586, figure(scores("adw"), gold), note)
    note = "Its optimal matching, over our concepts and WordNet"
    yield row("`align`, for SEMILAR", 0.419, figure(scores("align"), gold), note)
    yield row(
        "`sif`",
        0.680,
        figure(scores("sif"), gold),
        "Published by the second paper, with ELMo and BERT. Ours is over word pieces",
    )


def second_paper(data: Path, work: Path, given: argparse.Namespace) -> Iterator[str]:
    bert = Cached(BERT, work)
    elmo, flair = (Cached(name, work) if name else None for name in (given.elmo, given.flair))
    stack = Stack([elmo, bert]) if elmo else None
    word2vec = load_embedding(given.word2vec or str(trained("word2vec", data, work)))
    notes = {
        "word2vec": ""
        if given.word2vec
        else "Trained on 90 MB of biomedical text, which lacks SICK's words",
        "BERT": "Layers 1, 2, 20 and 21, chosen on this set",
    }
    train, test = rated(data, "sick_train"), rated(data, "sick_test")
    yield "\n## Ranasinghe, Orasan and Mitkov (2019)\n\n### SICK's training set\n"
    yield HEAD
    for (name, published), embedding in zip(
        SICK.items(), (word2vec, elmo, flair, bert, stack), strict=True
    ):
        ours = ["unmeasured"] * 3
        if embedding:
            scorers = (
                AverageScorer(embedding, False),
                MoverScorer(embedding, False),
                sif(embedding, [train]),
            )
            ours = [figure(scorer.score(train.pairs, []), train.ratings) for scorer in scorers]
        for method, theirs, own in zip(("Average", "WMD", "SIF"), published, ours, strict=True):
            yield row(
                f"{method}, {name}", theirs, own, notes.get(name, "") if embedding else "No weights"
            )

    yield "\nAverage and WMD drop stop words here.\n\n### SIF on the test sets\n"
    yield "The paper stacks ELMo on BERT. All that is fitted here comes from the training sets.\n"
    yield HEAD
    alone = "" if stack else "BERT alone"
    scorer = sif(stack or bert, [train])
    fitted, tested = (scorer.score(part.pairs, [])[:, None] for part in (train, test))
    for curve in ("linear", "isotonic"):
        predicted = regression.fit_line(fitted, train.ratings, curve).predict(tested)
        note = f"{alone}. Mean squared error {np.mean((predicted - test.ratings) ** 2):.3f}"
        yield row(f"SICK test, {curve} calibration", 0.762, figure(predicted, test.ratings), note)

    spanish = sif(
        Cached(MULTILINGUAL_BERT, work),
        [rated(data, f"spanish_2014_{p}") for p in ("news", "wikipedia")],
        "es",
    )
    results, sizes = [], []
    for part, published in (("wikipedia", 0.660), ("newswire", 0.547)):
        pairs, gold, _ = rated(data, f"spanish_2015_{part}")
        results.append(agreement(scores := spanish.score(pairs, []), gold)["pearson"])
        sizes.append(len(gold))
        yield row(
            f"Spanish 2015, {part}", published, figure(scores, gold), "Multilingual BERT alone"
        )
    yield row(
        "Spanish 2015, weighted",
        0.570,
        f"{np.average(results, weights=sizes):.3f}",
        "The two above, by size",
    )
    biosses = rated(data, "biosses")
    ours_on_biosses = figure(
        sif(stack or bert, [biosses]).score(biosses.pairs, []), biosses.ratings
    )
    yield row(
        "BIOSSES",
        0.680,
        ours_on_biosses,
        f"{alone}, not BioBERT; fitted on these sentences, without ratings",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    for name in ("word2vec", "elmo", "flair"):
        parser.add_argument(f"--{name}", metavar="E", help=f"the {name} embedding, as in avg:E")
    parser.add_argument("--first-only", action="store_true", help="keep the second paper's rows")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    if given.first_only:
        page = PAGE.read_text(encoding="utf-8")
        second = [page[page.index("\n## Ranasinghe") :].rstrip()]
    else:
        second = list(second_paper(given.data, given.work, given))
    lines = [INTRODUCTION, *first_paper(given.data), *second]
    PAGE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
