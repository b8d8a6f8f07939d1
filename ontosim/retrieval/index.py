"""Sentences that are ready to be searched, and can be added to and saved."""

import logging
import os
import threading
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from loaders.files import Progress, no_progress
from ontology_store.errors import InputError
from ontosim.retrieval import index_file
from ontosim.retrieval.keys import KeyReader, Keys
from ontosim.retrieval.rows import IndexedRow, Rows
from ontosim.support.locations import StrPath
from ontosim.support.outputs import check_output
from ontosim.support.sequences import texts_of
from ontosim.tables.reader import Layout

log = logging.getLogger("ontosim")

Source = StrPath | Iterable[str]


class SentenceIndex:
    """Made by `Store.index`, and searched by `Store.search`. Threads may share it."""

    def __init__(
        self,
        source: Source,
        reader: KeyReader,
        store_path: Path,
        layout: Layout | None = None,
    ) -> None:
        """`source` is texts, or the path of a table or of a saved index."""
        self.notices: list[str] = []
        self._reader = reader
        self._lock = threading.RLock()
        self._inputs = [store_path]
        self._keys: Keys | None = None  # read on first need, and then for each row added
        if not _is_saved_index(source):
            self._rows = self._read_rows(source, layout)
            return
        path = Path(str(source))
        self._rows, keys, sources = index_file.read(path)
        if sources == reader.sources:
            self._keys = keys
            return
        changed = sorted({name for name, _ in sources.items() ^ reader.sources.items()})
        self._say(
            f"{path} was made with another version of {', '.join(changed)}, so its sentences are "
            f"read again. To do that only once, run: ontosim index {path} --output NEW"
        )

    def __len__(self) -> int:
        return len(self._rows.texts)

    def __repr__(self) -> str:
        return f"<SentenceIndex of {len(self):,} sentences>"

    @property
    def files(self) -> list[str]:
        """The names of the files that the rows came from."""
        return list(self._rows.files)

    @property
    def columns(self) -> list[str]:
        """The names of those files' other columns."""
        return list(self._rows.columns)

    def row(self, position: int) -> IndexedRow:
        return self._rows.row(range(len(self))[position])

    def add(
        self, source: Source, *, layout: Layout | None = None, progress: Progress = no_progress
    ) -> None:
        """Append texts, or the rows of a table or index. A file's row is never added twice."""
        with self._lock:
            given = self._read_rows(source, layout)
            fresh = given.without(self._rows)
            if repeats := len(given.texts) - len(fresh.texts):
                self._say(f"{repeats:,} rows are in the index already, and were not added again.")
            if self._keys is not None:
                self._keys = Keys.joined([self._keys, self._reader.read(fresh.texts, progress)])
            self._rows = self._rows.extended(fresh)

    def save(self, path: StrPath, *, progress: Progress = no_progress) -> None:
        """The file holds the sentences and their rows, so it needs none of their files."""
        with self._lock:
            check_output(path, self._inputs)
            saved = index_file.SavedIndex(
                self._rows, self._all_keys(progress), self._reader.sources
            )
            index_file.write(Path(path), saved)

    def candidates(
        self, query: str, count: int, progress: Progress = no_progress
    ) -> dict[int, str]:
        """The texts likeliest to be close to the query, by position. None is blank."""
        with self._lock:
            texts = self._rows.texts
            keys = self._all_keys(progress) if len(texts) > count else None
        chosen = np.arange(len(texts))
        if keys is not None:
            likeness = self._reader.likeness(query, keys)
            least = np.partition(likeness, -count)[-count]
            ties = np.flatnonzero(likeness == least)
            chosen = np.sort(np.concatenate([np.flatnonzero(likeness > least), ties])[:count])
        return {
            position: texts[position] for position in chosen.tolist() if texts[position].strip()
        }

    def _all_keys(self, progress: Progress) -> Keys:
        if self._keys is None:
            self._keys = self._reader.read(self._rows.texts, progress)
        return self._keys

    def _read_rows(self, source: Source, layout: Layout | None) -> Rows:
        if not isinstance(source, str | os.PathLike):
            return Rows.of_texts(texts_of(source))
        if _is_saved_index(source):
            return index_file.read(Path(source)).rows
        if source != "-" and isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110
            raise InputError(f"There is no file {source!r:.60}. For one text, pass [text].")
        self._inputs.append(Path(source))
        return Rows.of_table(Path(source), layout or Layout())

    def _say(self, notice: str) -> None:
        self.notices.append(notice)
        log.warning("%s", notice)


def _is_saved_index(source: Source) -> bool:
    is_file = isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113
    return is_file and index_file.is_index(Path(str(source)))
