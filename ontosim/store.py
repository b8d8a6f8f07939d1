"""An open store: its ontologies by name, and the linker and scorers over them."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.concepts.mapping import DEFAULT_K, DEFAULT_MIN_CONFIDENCE, TermMapping, map_terms
from ontosim.concepts.mentions import Mention, find_mentions
from ontosim.concepts.ontologies import Ontologies
from ontosim.concepts.ontology import Ontology
from ontosim.support.cue import Cue
from ontosim.support.locations import StrPath, store_path
from ontosim.support.notices import log_notices
from ontosim.support.sequences import rows_of, texts_of

if TYPE_CHECKING:
    import numpy as np

    from ontosim.retrieval.dedupe import Duplicate
    from ontosim.retrieval.index import SentenceIndex
    from ontosim.retrieval.search import Hit
    from ontosim.sentences.context import Context
    from ontosim.sentences.scorer import SentenceScorer
    from ontosim.statements.records import Conflict
    from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")


class Store(Mapping[str, Ontology]):
    """Read-only, and safe to share between threads. It keeps the state that it opened."""

    def __init__(self, path: StrPath, *, cues: StrPath | None = None) -> None:
        self._ontologies = Ontologies(Path(path), cues=_read_cues(cues))
        self._ontologies.open()

    @classmethod
    def deferred(
        cls,
        path: StrPath | None = None,
        when_missing: Callable[[Path], object] | None = None,
        *,
        cues: StrPath | None = None,
    ) -> Self:
        """A store that opens on first need, after calling `when_missing` if there is no file."""
        store = cls.__new__(cls)
        store._ontologies = Ontologies(store_path(path), when_missing, _read_cues(cues))
        return store

    @property
    def path(self) -> Path:
        return self._ontologies.path

    def __getitem__(self, name: str) -> Ontology:
        return self._ontologies[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ontologies)

    def __len__(self) -> int:
        return len(self._ontologies)

    def __fspath__(self) -> str:
        """So that a job that writes to a store takes this in place of its path."""
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Store {self.path}>"

    def ontology_for(self, terms: Iterable[str], name: str | None = None) -> Ontology:
        """The ontology that is named, or else the one that knows these terms best."""
        return self._ontologies.choose(name, texts_of(terms))

    def ontology_with(self, annotations: str, name: str | None = None) -> Ontology:
        """The ontology that is named, or else the one that has these annotations."""
        if name is not None:
            return self[name]
        having = [one for one in self.values() if annotations in one.annotation_names]
        if len(having) > 1:
            names = " and ".join(one.name for one in having)
            raise InputError(f"{names} both have annotations {annotations!r}. Choose with --in.")
        if not having:
            every = ", ".join(known for one in self.values() for known in one.annotation_names)
            raise InputError(
                f"The store has no annotations {annotations!r}; it has {every or 'none'}. "
                "'ontosim add hpo' adds omim and orpha, and 'ontosim annotate' your own."
            )
        return having[0]

    def scorer(
        self,
        method: StrPath = "best",
        *,
        mapper: str | None = None,
        ontologies: Sequence[str] | None = None,
        weights: Mapping[str, float] | None = None,
        threshold: float | None = None,
        ic: str | None = None,
        spacy_model: str | None = None,
        device: str | None = None,
    ) -> "SentenceScorer":
        """A sentence method by name, or a saved model by path.

        `ontologies` are those that UBSM links to. `weights` gives each ontology's share of COM.
        `device` is where an encoder runs: cpu, cuda, cuda:N or mps.
        """
        (scorer,) = self.scorers(
            [method],
            mapper=mapper,
            ontologies=ontologies,
            weights=weights,
            threshold=threshold,
            ic=ic,
            spacy_model=spacy_model,
            device=device,
        ).values()
        return scorer

    def scorers(self, methods: Iterable[StrPath], **options: Any) -> "dict[str, SentenceScorer]":
        """Several scorers by their names, with the models that they share loaded once."""
        from ontosim.sentences.scorer import build_scorers

        scorers = build_scorers(methods, scoring_context(self, **options))
        log_notices(notice for scorer in scorers.values() for notice in scorer.notices)
        return scorers

    def conflicts(self, a: str, b: str) -> "list[Conflict]":
        """Where two sentences disagree."""
        return self.pair_conflicts([(a, b)])[0]

    def pair_conflicts(self, pairs: Iterable[Sequence[str]]) -> "list[list[Conflict]]":
        """`conflicts` for each pair, or each row of a frame of two columns."""
        from ontosim.statements.stored import statement_reader

        texts = [(a, b) for a, b in map(texts_of, rows_of(pairs, 2))]
        return statement_reader(self._ontologies).conflicts(texts)

    def embed(
        self, texts: Iterable[str], method: "StrPath | SentenceScorer" = "pieces", **options: Any
    ) -> "np.ndarray":
        """A vector at unit length for each text, from pieces, encoder, sif, doc2vec or avg:E."""
        return self._scorer(method, options).embed(texts)

    def index(
        self,
        sentences: StrPath | Iterable[str],
        *,
        layout: "Layout | None" = None,
        concepts: bool = True,
    ) -> "SentenceIndex":
        """An index for `search`, from texts or from the path of a table or of a saved index.

        Without `concepts` it finds sentences by words and vectors alone, and needs no ontology.
        """
        from ontosim.retrieval.index import SentenceIndex
        from ontosim.retrieval.keys import KeyReader

        reader = KeyReader(self._ontologies if concepts else None)
        return SentenceIndex(sentences, reader, self.path, layout)

    def search(
        self,
        query: str,
        sentences: "Iterable[str] | SentenceIndex",
        method: "StrPath | SentenceScorer" = "best",
        *,
        k: int = 10,
        candidates: int | None = None,
        progress: Progress = no_progress,
        **options: Any,
    ) -> "list[Hit]":
        """The positions and scores of the k sentences closest to the query.

        The method scores only the likeliest `candidates`. `options` are those of `scorer`.
        """
        from ontosim.retrieval.index import SentenceIndex
        from ontosim.retrieval.search import CANDIDATES, search

        scorer = self._scorer(method, options)
        if isinstance(sentences, SentenceIndex):
            return search(scorer, sentences, query, k, candidates, progress)
        index = self.index(texts_of(sentences), concepts=bool(scorer.uses.links))
        return search(scorer, index, query, k, candidates or CANDIDATES, progress)

    def dedupe(
        self,
        sentences: Iterable[str],
        method: "StrPath | SentenceScorer" = "best",
        *,
        threshold: float | None = None,
        progress: Progress = no_progress,
        **options: Any,
    ) -> list[list[int]]:
        """The positions in each of `duplicate_groups`."""
        groups = self.duplicate_groups(
            sentences, method, threshold=threshold, progress=progress, **options
        )
        return [[member.position for member in group] for group in groups]

    def duplicate_groups(
        self,
        sentences: Iterable[str],
        method: "StrPath | SentenceScorer" = "best",
        *,
        threshold: float | None = None,
        progress: Progress = no_progress,
        **options: Any,
    ) -> "list[list[Duplicate]]":
        """Groups of sentences that are proven to state the same, and why each member is there.

        With a `threshold`, it is enough to score that much under `method` and not to conflict.
        """
        from ontosim.retrieval.dedupe_by_proof import dedupe_by_proof
        from ontosim.statements.stored import statement_notices, statement_reader

        texts = texts_of(sentences)
        if threshold is None:
            if method != "best" or any(options.values()):
                log.warning("Duplicates are found by proof. A method counts only with a threshold.")
            log_notices(statement_notices(self._ontologies))
            return dedupe_by_proof(statement_reader(self._ontologies), texts, progress)
        from ontosim.retrieval.dedupe_by_score import dedupe_by_score

        scorer = self._scorer(method, options)
        log_notices(statement_notices(self._ontologies))
        return dedupe_by_score(scorer, self._ontologies, texts, threshold, progress)

    def map(
        self,
        terms: Iterable[str],
        *,
        ontologies: Sequence[str] | None = None,
        k: int = DEFAULT_K,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
        types: Sequence[str] = (),
    ) -> list[TermMapping]:
        """Each term's k likeliest concepts. It has no `best` under `min_confidence`."""
        mapper = self._ontologies.term_mapper(ontologies, types)
        return map_terms(
            mapper, texts_of([terms] if isinstance(terms, str) else terms), k, min_confidence
        )

    def link(
        self,
        texts: Iterable[str],
        *,
        ontologies: Sequence[str] | None = None,
        mapper: str | None = None,
        types: Sequence[str] = (),
        spacy_model: str | None = None,
    ) -> list[list[Mention]]:
        """The concepts that each text mentions."""
        from ontosim.statements.stored import with_contexts

        setup = self._ontologies.link_setup(ontologies, mapper, types, spacy_model)
        checked = texts_of(texts)
        mentions = find_mentions(self._ontologies.linker, checked, setup)
        return with_contexts(self._ontologies, checked, mentions)

    def close(self) -> None:
        self._ontologies.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _scorer(
        self, method: "StrPath | SentenceScorer", options: dict[str, Any]
    ) -> "SentenceScorer":
        from ontosim.sentences.scorer import SentenceScorer

        if not isinstance(method, SentenceScorer):
            return self.scorer(method, **options)
        if options:
            raise InputError(f"Give {', '.join(options)} when you make the scorer, not here.")
        return method

    def _opened(self) -> Self:
        self._ontologies.open()
        return self


def open(path: StrPath | None = None, *, cues: StrPath | None = None) -> Store:
    """The store at `path`, else at ONTOSIM_STORE, else in the user's data folder.

    `cues` is a table of one's own cues for negation and other context.
    """
    return Store(store_path(path), cues=cues)


def _read_cues(path: StrPath | None) -> Sequence[Cue]:
    if path is None:
        return ()
    from ontosim.tables.cues import read_cues

    return read_cues(Path(path))


# These two hand the rest of the package what is beneath a store, and keep it off the public class.


def ontologies_of(store: Store) -> Ontologies:
    return store._ontologies


def scoring_context(store: Store, device: str | None = None, **options: Any) -> "Context":
    from ontosim.sentences.context import Context, Options
    from ontosim.sentences.methods import build_method

    return Context(
        store._ontologies, Options(**options), build_method, store._opened, device=device or "cpu"
    )
