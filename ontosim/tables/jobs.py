"""Scoring a table of pairs a chunk at a time. A job is plain data, so it can go to a worker."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.concepts.ontology import Ontology, Resolved
from ontosim.store import Store
from ontosim.support.limits import MAX_TERM_CHARACTERS, MAX_TEXT_CHARACTERS, check_text
from ontosim.tables.reader import Table

if TYPE_CHECKING:
    from ontosim.sentences.protocol import SentenceScorer
    from ontosim.sentences.registry import Options

Pairs = list[tuple[str, str]]
CHUNK_CHARACTERS = 4_000_000
MOST_NOTES = 10_000


class Scored(NamedTuple):
    scores: np.ndarray  # by pair, then by measure or method; NaN where there is none
    details: list[dict[str, Any]]  # by pair; empty unless the job asks for them
    taken: dict[str, dict[str, str]]  # the concept for each term that the linker guessed
    unknown: list[str]


Run = Callable[[Pairs], Scored]


def choose_ontology(store: Store, name: str | None, terms: Sequence[str]) -> Ontology:
    """The one named; else the first that knows over half of the terms, or else the most."""
    if name is not None:
        return store[name]
    first = store._linking.default_ontologies()
    names = sorted(store, key=lambda n: (n not in first[:1], store[n]._stored.format == "wordnet"))
    distinct = [term for term in dict.fromkeys(terms) if term.strip()]
    known = {}
    for candidate in names:
        known[candidate] = sum(map(bool, store[candidate]._resolver.direct(distinct).values()))
        if 2 * known[candidate] > len(distinct):
            break
    return store[max(known, key=known.__getitem__, default="mesh")]


def taken_concepts(*resolved: Resolved) -> dict[str, dict[str, str]]:
    return {term: asdict(concept) for r in resolved for term, concept in r.approximate.items()}


@dataclass(frozen=True)
class ConceptJob:
    ontology: str
    measures: Sequence[str]
    ic: str = "seco"
    approximate: bool = True
    explain: bool = False
    allow_unknown: bool = True
    text_limit = MAX_TERM_CHARACTERS

    def start(self, store: Callable[[], Store]) -> Run:
        ontology = store()[self.ontology]
        for measure in self.measures:
            ontology._measure(measure, self.ic, False)

        def resolve(terms: Iterable[str]) -> Resolved:
            return ontology.resolve(
                terms, approximate=self.approximate, allow_unknown=self.allow_unknown
            )

        def explain(a: Resolved, b: Resolved) -> dict[str, Any]:
            known = a.known[0] and b.known[0]
            reasons = {
                m: asdict(ontology.explain(a, b, m, ic=self.ic)) for m in self.measures if known
            }
            senses = [[asdict(concept) for concept in side.concepts(0)] for side in (a, b)]
            return {"concepts": senses, "explanations": reasons}

        def run(pairs: Pairs) -> Scored:
            a, b = resolve(x for x, _ in pairs), resolve(y for _, y in pairs)
            scores = np.column_stack([ontology.pairs(a, b, m, ic=self.ic) for m in self.measures])
            unknown = [
                pairs[i][side] for side, r in enumerate((a, b)) for i in np.flatnonzero(~r.known)
            ]
            details = [explain(a[i], b[i]) for i in range(len(pairs))] if self.explain else []
            return Scored(scores, details, taken_concepts(a, b), list(dict.fromkeys(unknown)))

        return run


@dataclass(frozen=True)
class SentenceJob:
    methods: Sequence[str]
    options: "Options"
    conflicts: bool = False
    explain: bool = False
    text_limit: int = MAX_TEXT_CHARACTERS

    def start(self, store: Callable[[], Store]) -> Run:
        from ontosim.sentences.registry import Registry, column_name

        registry = Registry(store, self.options)
        scorers = {column_name(method): registry.scorer(method) for method in self.methods}
        return lambda pairs: self.run(pairs, scorers, registry.shared.store_if_used())

    def run(
        self, pairs: Pairs, scorers: "dict[str, SentenceScorer]", store: Store | None
    ) -> Scored:
        scores = np.column_stack([scorer.score(pairs) for scorer in scorers.values()])
        details: list[dict[str, Any]] = (
            [{} for _ in pairs] if self.conflicts or self.explain else []
        )
        if self.conflicts:
            from ontosim.statements.conflicts import find_conflicts

            for detail, found in zip(details, find_conflicts(pairs, store), strict=True):
                detail["conflicts"] = [conflict._asdict() for conflict in found]
        for detail, (a, b) in zip(details, pairs, strict=True) if self.explain else ():
            detail["explanations"] = {name: s.explain(a, b) for name, s in scorers.items()}
        return Scored(scores, details, {}, [])


Job = ConceptJob | SentenceJob


class ScoredRow(NamedTuple):
    cells: list[str]
    scores: list[float]
    details: dict[str, Any]


class TableScoring:
    """Iterates over a table's rows with their scores, and keeps what must be said afterwards."""

    def __init__(self, table: Table, columns: tuple[int, int], job: Job) -> None:
        self.table, self._columns, self._job = table, columns, job
        self.taken: dict[str, dict[str, str]] = {}
        self.unknown: dict[str, None] = {}
        self.unscored = self.first_unscored = 0

    def rows(
        self,
        run_all: Callable[[Iterable[Pairs]], Iterable[Scored]],
        workers: int = 1,
        progress: Progress = no_progress,
    ) -> Generator[ScoredRow, None, None]:
        waiting: deque[list[tuple[int, list[str]]]] = deque()

        def work() -> Iterator[Pairs]:
            for chunk in self._chunks(min(max(self.table.size // (10 * workers), 200), 10_000)):
                waiting.append(chunk)
                yield [(cells[self._columns[0]], cells[self._columns[1]]) for _, cells in chunk]

        done, (a, b) = 0, self._columns
        progress("Scoring", 0, self.table.size)
        for scores, details, taken, unknown in run_all(work()):
            chunk = waiting.popleft()
            self.taken.update(islice(taken.items(), max(MOST_NOTES - len(self.taken), 0)))
            self.unknown.update(dict.fromkeys(unknown[: max(MOST_NOTES - len(self.unknown), 0)]))
            is_blank = [not cells[a].strip() or not cells[b].strip() for _, cells in chunk]
            scores = np.where(np.array(is_blank)[:, None], np.nan, scores)
            if len(missing := np.flatnonzero(np.isnan(scores[:, 0]))):
                self.first_unscored = self.first_unscored or chunk[missing[0]][0]
                self.unscored += len(missing)
            for i, row in enumerate(scores.tolist()):
                yield ScoredRow(chunk[i][1], row, details[i] if details else {})
            done += len(chunk)
            progress("Scoring", done, self.table.size)

    def notes(self) -> list[str]:
        notes = [taken_note(term, concept) for term, concept in self.taken.items()]
        if len(self.taken) >= MOST_NOTES:
            notes.append(
                "More terms were taken for near names. --explain shows every row's concepts."
            )
        if self.unscored:
            names = [term for term in self.unknown if term.strip()]
            cause = f" Unknown terms include {', '.join(map(repr, names[:5]))}." if names else ""
            notes.append(
                f"{self.table.label}: no score for {self.unscored} of {self.table.size} rows, the "
                f"first on line {self.first_unscored}.{cause or ' A text is missing.'}"
            )
        return notes

    def _chunks(self, size: int) -> Iterator[list[tuple[int, list[str]]]]:
        chunk, characters = [], 0
        for line, cells in self.table.rows():
            length = sum(map(len, cells))
            for column in self._columns if length > self._job.text_limit else ():
                try:
                    check_text(cells[column], self._job.text_limit)
                except InputError as error:
                    raise InputError(f"{self.table.label}, line {line}: {error}") from error
            chunk.append((line, cells))
            characters += length
            if len(chunk) == size or characters > CHUNK_CHARACTERS:
                yield chunk
                chunk, characters = [], 0
        if chunk:
            yield chunk


def taken_note(term: str, concept: dict[str, str]) -> str:
    return f"{term!r} was taken for {concept['name']} ({concept['id']})."
