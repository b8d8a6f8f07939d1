"""The jobs that are functions of `ontosim`. `store` is a Store, a path, or None for the default.

`options` are those of `Store.scorer`.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.store import Store, ontologies_of, scoring_context
from ontosim.support.locations import StrPath
from ontosim.support.outputs import check_output
from ontosim.support.sequences import listed, paths_of
from ontosim.tables.reader import Layout, local_file

if TYPE_CHECKING:
    from ontosim.sentences.scorer import SentenceScorer

Rated = StrPath | Iterable[Sequence[Any]]
Ratings = Iterable[float] | str | None


def scorer(method: StrPath = "best", **options: Any) -> "SentenceScorer":
    """As `Store.scorer`. The default store is opened only if the method needs one."""
    return Store.deferred().scorer(method, **options)


def methods() -> dict[str, str]:
    """The sentence methods, with those of installed plug-ins, and a line on each."""
    from ontosim.sentences.methods import describe_methods

    return describe_methods()


def evaluate(
    pairs: Rated,
    ratings: Ratings = None,
    *,
    methods: "Sequence[StrPath | SentenceScorer]" = (),
    measures: Sequence[str] = (),
    exact: bool = False,
    encoder: str | None = None,
    plot: StrPath | None = None,
    layout: Layout | None = None,
    store: Store | StrPath | None = None,
    **options: Any,
) -> dict[str, Any]:
    """How well methods (for sentences) or measures (for terms) agree with people's ratings.

    `pairs` is a table's path, a frame, or pairs. `ratings` is a column's name, or numbers.
    The method "all" stands for every one that runs by its name.
    """
    from ontosim.training import evaluation
    from ontosim.training.rated import read_rated_pairs

    wanted, measures = listed(methods), listed(measures)
    if wanted and measures:
        raise InputError("Give methods for sentences or measures for terms, not both.")
    kind = "sentences" if wanted else "terms" if measures else None
    rated = read_rated_pairs(pairs, ratings, layout, kind)
    context, picture = scoring_context(_store(store), **options), Path(plot) if plot else None
    if rated.kind == "terms":
        return evaluation.evaluate_terms(
            rated, measures or ["path"], context, exact, picture, encoder
        )
    return evaluation.evaluate_sentences(rated, wanted or ["best"], context, picture)


def fit(
    pairs: Rated,
    ratings: Ratings = None,
    *,
    methods: Sequence[StrPath],
    output: StrPath,
    curve: str = "linear",
    drop_citations: bool = False,
    folds: int = 10,
    repeats: int = 10,
    layout: Layout | None = None,
    store: Store | StrPath | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Fit and save a regression from methods' scores to ratings, given as to `evaluate`.

    Returns its weights and its cross-validation. `scorer(output)` then uses it.
    """
    from ontosim.training import fitting
    from ontosim.training.rated import read_rated_pairs

    return fitting.fit(
        read_rated_pairs(pairs, ratings, layout, "sentences"),
        listed(methods),
        Path(output),
        scoring_context(_store(store), **options),
        curve=curve,
        drop_citations=drop_citations,
        fold_count=folds,
        repeats=repeats,
    )


def train(
    kind: str,
    corpus: StrPath | Iterable[StrPath] = (),
    *,
    output: StrPath,
    texts: Iterable[str] | None = None,
    embedding: StrPath | None = None,
    language: str = "en",
    drop_stop_words: bool = False,
    dimensions: int = 100,
    epochs: int = 8,
    min_count: int = 2,
    progress: Progress = no_progress,
) -> None:
    """Train and save doc2vec, word2vec, sif or tfidf, on the files of `corpus` or on `texts`.

    sif and tfidf take `embedding`, `language` and `drop_stop_words`; the others take the sizes.
    """
    from ontosim.training import unsupervised

    name = str(embedding) if embedding else None
    settings = unsupervised.Settings(name, language, drop_stop_words, dimensions, epochs, min_count)
    unsupervised.train(kind, paths_of(corpus), texts, Path(output), settings, progress)


def add_ic(
    name: str,
    files: StrPath | Iterable[StrPath],
    *,
    ontology: str,
    from_text: bool = False,
    mapper: str | None = None,
    layout: Layout | None = None,
    store: Store | StrPath | None = None,
    progress: Progress = no_progress,
) -> None:
    """Store information content from a table of counts, an ic-*.dat file or, `from_text`, a corpus.

    A store that is opened afterwards has it, as `ic=name`.
    """
    from ontosim.building import information_content

    ontologies = ontologies_of(_store(store))
    ontologies.create_if_missing()
    information_content.add_ic(
        ontologies.path,
        ontology,
        name,
        paths_of(files),
        from_text=from_text,
        mapper=mapper,
        layout=layout or Layout(),
        progress=progress,
    )


def export(
    ontology: str,
    output: StrPath,
    *,
    within: str | None = None,
    store: Store | StrPath | None = None,
) -> None:
    """Write an ontology, or the branch `within` a term, in the format that the name's ending says.

    That is .graphml, .json for OBO Graphs, or .tsv, .csv, .jsonl or .xlsx for a table of edges.
    """
    from ontosim.building.export import Branch, write_branch

    opened = _store(store)
    check_output(output, [opened.path])
    write_branch(Branch.within(ontologies_of(opened), ontology, within), Path(output))


def read_sets(path: StrPath, *, layout: Layout | None = None) -> dict[str, list[str]]:
    """The terms of each set in a table, an HPOA or GAF file, or phenopackets: for sets and rank."""
    from ontosim.tables.term_sets import read_term_sets

    with local_file(Path(path)) as file:
        return read_term_sets(file, layout or Layout()).by_id()


def _store(store: Store | StrPath | None) -> Store:
    return store if isinstance(store, Store) else Store.deferred(store)
