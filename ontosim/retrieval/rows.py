"""The sentences of an index, each with the file, line and other cells that it came with."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ontology_store.errors import InputError
from ontosim.support.limits import check_text
from ontosim.tables.columns import list_column
from ontosim.tables.reader import Layout, open_table


@dataclass(frozen=True)
class IndexedRow:
    text: str
    line: int | None  # None, like `file`, for a text that came from no file
    file: str | None
    cells: dict[str, Any]  # the row's other columns, by name


class Rows(NamedTuple):
    texts: Sequence[str]
    origins: Sequence[str]  # as JSON, which is parsed only for a hit; empty for a bare text
    files: list[str]
    columns: list[str]

    @classmethod
    def of_texts(cls, texts: Sequence[str]) -> "Rows":
        return cls(texts, [""] * len(texts), [], [])

    @classmethod
    def of_table(cls, path: Path, layout: Layout) -> "Rows":
        """Rows with a blank text are left out."""
        texts, origins = [], []
        with open_table(path, layout, "list") as table:
            column, file = list_column(table, layout.columns), Path(table.label).name
            names = list(table.as_object(table.header))
            for line, cells in table.rows():
                try:
                    check_text(cells[column])
                except InputError as error:
                    raise InputError(f"{table.label}, line {line}: {error}") from error
                if cells[column].strip():
                    others = table.as_object(cells)
                    del others[names[column]]
                    texts.append(str(cells[column]))
                    origins.append(json.dumps([line, file, others], separators=(",", ":")))
        return cls(texts, origins, [file], names[:column] + names[column + 1 :])

    def row(self, position: int) -> IndexedRow:
        origin = self.origins[position]
        return IndexedRow(self.texts[position], *json.loads(origin or "[null, null, {}]"))

    def without(self, known: "Rows") -> "Rows":
        """Those that are not already there, from the same line of a file of the same name."""
        seen = {row for row in zip(known.texts, known.origins, strict=True) if row[1]}
        kept = [row for row in zip(self.texts, self.origins, strict=True) if row not in seen]
        return self._replace(texts=[t for t, _ in kept], origins=[o for _, o in kept])

    def extended(self, more: "Rows") -> "Rows":
        return Rows(
            [*self.texts, *more.texts],
            [*self.origins, *more.origins],
            list(dict.fromkeys(self.files + more.files)),
            list(dict.fromkeys(self.columns + more.columns)),
        )
