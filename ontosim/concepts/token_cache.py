"""The one owner of all that is kept by token number, and of the bound on its size."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ontology_store.arrays.ragged import Ragged
from ontosim.support.garbage import no_cycle_collection

# Past this size everything is dropped, so memory stays flat.
MAX_BYTES = 400_000_000
# Estimates: a token is in several tables, and as text in up to four forms.
_TOKEN_BYTES, _CHARACTER_BYTES, _REMEMBERED_BYTES = 300, 8, 600
T = TypeVar("T")


class Tokens:
    """A vocabulary, the tables that are indexed by it, and the last batch of texts.

    The methods in one model ask for the same batch in turn, so it is tokenised and linked once.
    """

    def __init__(self) -> None:
        from concept_mapper.text.vocabulary import Vocabulary

        self.vocabulary = Vocabulary()
        self._tables: dict[Hashable, Any] = {}
        self._counted = self._characters = 0
        self._texts: list[str] = []
        self._batch = Ragged.from_lists([])
        self._batch_results: dict[Hashable, Any] = {}

    def table(self, key: Hashable, make: Callable[[], T]) -> T:
        """Made once. Its `remembered`, if it has one, counts towards the bound."""
        if key not in self._tables:
            self._tables[key] = make()
        return self._tables[key]

    def encoded(self, texts: list[str]) -> Ragged:
        if texts != self._texts:
            self._batch = self.vocabulary.encode(texts)
            self._texts, self._batch_results = list(texts), {}
        return self._batch

    def of_batch(self, texts: list[str], key: Hashable, make: Callable[[Ragged], T]) -> T:
        """What `make` gives for the texts' tokens, kept until other texts come."""
        tokens = self.encoded(texts)
        if key not in self._batch_results:
            self._batch_results[key] = make(tokens)
        return self._batch_results[key]

    def bytes_held(self) -> int:
        tokens = self.vocabulary.tokens
        self._characters += sum(map(len, tokens[self._counted :]))
        self._counted = len(tokens)
        remembered = sum(getattr(table, "remembered", 0) for table in self._tables.values())
        return (
            self.vocabulary.size * _TOKEN_BYTES
            + self._characters * _CHARACTER_BYTES
            + remembered * _REMEMBERED_BYTES
        )


class TokenCache:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._tokens: Tokens | None = None

    @contextmanager
    def locked(self) -> Iterator[Tokens]:
        """For one thread at a time. Token numbers hold only within the block."""
        with self._lock, no_cycle_collection():
            if self._tokens is None or self._tokens.bytes_held() > MAX_BYTES:
                self._tokens = Tokens()
            try:
                yield self._tokens
            except BaseException:
                self._tokens = None  # it may be half updated
                raise
