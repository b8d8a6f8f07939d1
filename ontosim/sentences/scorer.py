"""A method as users hold it: it takes their collections, gives its notices, and pickles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ontology_store.errors import InputError
from ontosim.sentences.context import Context
from ontosim.sentences.explanation import Explanation
from ontosim.sentences.methods import as_given, column_name, is_saved_model
from ontosim.sentences.protocol import Pair, are_blank
from ontosim.sentences.scorers.vectors import VectorMethod
from ontosim.support.limits import MAX_TEXT_CHARACTERS, check_text
from ontosim.support.locations import StrPath
from ontosim.support.notices import log_notices
from ontosim.support.sequences import by_position, is_missing, rows_of, texts_of

MAX_MATRIX_CELLS = 100_000_000


class Scores(NamedTuple):
    scores: np.ndarray
    notices: list[str]


class SentenceScorer:
    """`notices` holds what was said on loading it, such as that it was fitted on another store."""

    range: tuple[float, float] = (0.0, 1.0)

    def __init__(self, method: StrPath, context: Context) -> None:
        method, self._context = as_given(method), context
        own = replace(context, notices=[])
        self._method = context.build(method, own)
        self._source = str(Path(method).resolve()) if is_saved_model(method) else method
        self.name = column_name(method)
        self.range, self.uses = self._method.range, self._method.uses
        self.is_fitted = self._method.is_fitted
        self.notices = list(dict.fromkeys(own.notices))

    def __repr__(self) -> str:
        return f"<SentenceScorer {self.name}, from {self.range[0]:g} to {self.range[1]:g}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return SentenceScorer, (self._source, self._context)

    def score(self, pairs: Iterable[Sequence[str]]) -> np.ndarray:
        """Takes pairs, or a frame of two columns. A pair with a missing text scores NaN."""
        scores, notices = self.score_with_notices(pairs)
        log_notices(notices)
        return scores

    def score_with_notices(self, pairs: Iterable[Sequence[str]]) -> Scores:
        """As `score`, but what there is to say about these texts is returned and not logged."""
        missing: list[int] = []
        notices: list[str] = []
        scores = self._method.score(_complete_pairs(pairs, missing), notices)
        places = np.array(missing, int) - np.arange(len(missing))
        return Scores(np.insert(scores, places, np.nan), list(dict.fromkeys(notices)))

    def matrix(self, rows: Iterable[str], columns: Iterable[str] | None = None) -> np.ndarray:
        """Every text of `rows` against every one of `columns`, or of `rows`. Each is read once.

        The row or column of a missing text is NaN.
        """
        rows = _listed_texts(rows)
        columns = rows if columns is None else _listed_texts(columns)
        if len(rows) * len(columns) > MAX_MATRIX_CELLS:
            raise InputError(
                f"{len(rows):,} by {len(columns):,} scores are over the limit of "
                f"{MAX_MATRIX_CELLS:,}. Score some rows at a time, or search an index."
            )
        notices: list[str] = []
        scores = self._method.matrix(texts_of(rows), texts_of(columns), notices)
        scores[np.array(list(map(is_missing, rows)), bool)] = np.nan
        scores[:, np.array(list(map(is_missing, columns)), bool)] = np.nan
        log_notices(notices)
        return scores

    def embed(self, texts: Iterable[str]) -> np.ndarray:
        """A float32 vector at unit length for each text, whose dot products are the scores.

        A blank or missing text has zeros.
        """
        if not isinstance(self._method, VectorMethod):
            raise InputError(
                f"{self.name} compares two texts and has no vector for one. Choose pieces, "
                "encoder, sif, doc2vec or avg:E."
            )
        texts = texts_of(texts)
        filled, notices = np.flatnonzero(~are_blank(texts)), list[str]()
        # With no text to embed, one word shows how wide the vectors are.
        found = self._method.embed([texts[row] for row in filled] or ["word"], notices)
        vectors = np.zeros((len(texts), found.shape[1]), np.float32)
        vectors[filled] = found[: len(filled)]
        log_notices(notices if len(filled) else [])
        return vectors

    def explain(self, a: str, b: str) -> Explanation:
        """The score and what it was computed from, as a dictionary of plain JSON values."""
        check_text(a)
        check_text(b)
        notices: list[str] = []
        explanation = Explanation(self._method.explain(a, b, notices))
        if "statements" not in explanation:  # "do not" is nothing to a method that drops stop words
            from ontosim.statements.stored import statement_reader

            explanation["statements"] = statement_reader(self._context.ontologies).explain(a, b)
        if notices:
            explanation["notices"] = list(dict.fromkeys(notices))
        return explanation


def by_column_name(methods: Iterable[StrPath]) -> dict[str, str]:
    distinct = list(dict.fromkeys(as_given(method) for method in methods))
    by_name = {column_name(method): method for method in distinct}
    if len(by_name) < len(distinct):
        raise InputError("Two methods would share a column's name. Rename a model's file.")
    return by_name


def build_scorers(methods: Iterable[StrPath], context: Context) -> dict[str, SentenceScorer]:
    return {name: SentenceScorer(m, context) for name, m in by_column_name(methods).items()}


def _listed_texts(texts: Iterable[str]) -> list[Any]:
    if isinstance(texts, str):
        raise InputError("This takes lists of texts. For one, pass [text].")
    return by_position(texts)


def _complete_pairs(pairs: Iterable[Sequence[str]], missing: list[int]) -> Iterator[Pair]:
    """Checks each pair as it passes, and lists in `missing` the rows that it leaves out."""
    for row, pair in enumerate(rows_of(pairs, 2)):
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"{pair!r:.60} is not a pair. Pass a list such as [(a, b), (c, d)].")
        a, b = pair
        if type(a) is not str or type(b) is not str or len(a) + len(b) > MAX_TEXT_CHARACTERS:
            if is_missing(a) or is_missing(b):
                missing.append(row)
                continue
            check_text(a)
            check_text(b)
        yield a, b
