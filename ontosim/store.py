"""An open store: its ontologies by name, and the linker and scorers over them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ontology_store.errors import InputError
from ontology_store.reader import Database
from ontosim.concepts.linking import Linking, Mention
from ontosim.concepts.ontology import Ontology
from ontosim.support.locations import StrPath, store_path

if TYPE_CHECKING:
    from ontosim.retrieval.search import Hit
    from ontosim.sentences.protocol import SentenceScorer
    from ontosim.sentences.registry import Registry
    from ontosim.statements.sentence import Conflict


class NoSuchOntologyError(InputError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Store(Mapping[str, Ontology]):
    """Read-only, and safe to share between threads. It keeps the state that it opened."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path)
        self._database = Database(self.path)
        self._linking = Linking(self._database.ontologies)
        self._ontologies = {
            name: Ontology(stored, self._linking)
            for name, stored in self._database.ontologies.items()
        }

    def __getitem__(self, name: str) -> Ontology:
        if name not in self._ontologies:
            raise NoSuchOntologyError(
                f"The store has no ontology {name!r}; it has {', '.join(self) or 'none'}. "
                "Choose one of those, or add it with 'ontosim build'."
            )
        return self._ontologies[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ontologies)

    def __len__(self) -> int:
        return len(self._ontologies)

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
    ) -> "SentenceScorer":
        """A sentence method by name, or a saved model by path.

        `ontologies` are those that UBSM links to. `weights` gives each ontology's share of COM.
        """
        return self._registry(mapper, ontologies, weights, threshold, ic, spacy_model).scorer(
            method
        )

    def conflicts(self, a: str, b: str) -> "list[Conflict]":
        """Where two sentences disagree in negation, in quantity or by opposites."""
        from ontosim.statements.conflicts import find_conflicts

        return find_conflicts([(a, b)], self)[0]

    def search(
        self, query: str, sentences: Sequence[str], method: str = "best", *, k: int = 10
    ) -> "list[Hit]":
        """The positions and scores of the k sentences closest to the query."""
        from ontosim.retrieval.search import search

        return search(self._registry(), method, query, sentences, k)

    def dedupe(
        self, sentences: Sequence[str], method: str = "best", *, threshold: float | None = None
    ) -> list[list[int]]:
        """Groups of near-duplicates, as positions. No two sentences in a group conflict."""
        from ontosim.retrieval.search import dedupe

        return dedupe(self._registry(), method, sentences, threshold)

    def link(
        self,
        texts: Sequence[str],
        *,
        ontologies: Sequence[str] | None = None,
        mapper: str | None = None,
        types: Sequence[str] = (),
        spacy_model: str | None = None,
    ) -> list[list[Mention]]:
        """The concepts that each text mentions."""
        if isinstance(texts, str):
            raise InputError("link takes a list of texts. For one, pass [text].")
        names = [self[name].name for name in listed(ontologies or ())]
        return self._linking.link(texts, self._linking.setup(names, mapper, types, spacy_model))

    def _registry(self, *options: Any) -> "Registry":
        from ontosim.sentences.registry import Options, Registry

        return Registry(lambda: self, Options(*options))

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


def listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def open(path: StrPath | None = None) -> Store:
    """The store at `path`, else at ONTOSIM_STORE, else in the user's data folder."""
    return Store(store_path(path))
