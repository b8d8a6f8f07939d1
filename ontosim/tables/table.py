"""A user's table, what they may say about its layout, and what is asked where that is unclear."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ontology_store.errors import InputError
from ontosim.tables.cells import as_json
from ontosim.tables.headers import plain

SAMPLE_ROWS = 200
MAX_COLUMNS = 16_384  # as in Excel
Row = tuple[int, list[str]]  # the line that it starts on, and its cells
# In a list, a line may be one text, commas and all. The rows of sets differ in length.
Shape = Literal["pairs", "list", "sets"]


class Layout(NamedTuple):
    """What the user says of a file, where guessing would not do."""

    columns: Sequence[str] = ()  # names, or numbers from 1
    header: bool | None = None
    delimiter: str | None = None  # empty where each line is one cell
    sheet: str | None = None


class SizeLimit(NamedTuple):
    rows: float = math.inf
    characters: float = math.inf


class LayoutError(InputError):
    """The user must choose a `setting`. The page shows `problem` alone, as it has no flags."""

    def __init__(self, problem: str, setting: str, advice: str) -> None:
        super().__init__(problem, setting, advice)
        self.problem, self.setting, self.advice = problem, setting, advice

    def __str__(self) -> str:
        return f"{self.problem}. {self.advice}."


class TableFormat(NamedTuple):
    kind: Literal["delimited", "jsonl", "xlsx"]
    delimiter: str = ""  # empty where each line is one cell
    quoted: bool = True  # or else a quote is just a character

    @property
    def is_plain_lines(self) -> bool:
        return self.kind == "delimited" and not self.delimiter


@dataclass
class Table:
    label: str
    format: TableFormat
    header: list[str]  # made up, where the file has none
    header_line: int | None  # 0 for the keys of JSON objects
    size: int
    sample: list[list[str]]  # the first rows, each as wide as the header
    rows: Callable[[], Iterator[Row]]  # as wide too, except for sets
    notices: list[str] = field(default_factory=list)

    @property
    def has_header(self) -> bool:
        return self.header_line is not None

    @property
    def bare_quotes(self) -> bool:
        return not self.format.quoted

    def column(self, wanted: str) -> int:
        names = [plain(name) for name in self.header]
        if self.has_header and names.count(plain(wanted)) == 1:
            return names.index(plain(wanted))
        if wanted.isdecimal() and 1 <= int(wanted[:10]) <= len(names):
            return int(wanted) - 1
        raise self.needs(f"has no single column {wanted!r:.60}", "a name or a number from 1")

    def needs(self, problem: str, fix: str, setting: str = "columns") -> LayoutError:
        columns = ", ".join(f"{name!r:.40}" for name in self.header[:20])
        problem = f"{self.label} {problem}; its columns are {columns}"
        return LayoutError(problem, setting, f"Give {fix}")

    def add_notice(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)
            logging.getLogger("ontosim").warning("%s", notice)

    def free_names(self, names: Sequence[str]) -> list[str]:
        """For new columns: "id" becomes "id_2" where the table has an "id", in any case."""
        taken, free = {name.strip().casefold() for name in self.header}, []
        for name in names:
            candidate, number = name, 1
            while candidate.casefold() in taken:
                number += 1
                candidate = f"{name}_{number}"
            taken.add(candidate.casefold())
            free.append(candidate)
        return free

    def as_object(self, cells: Sequence[str]) -> dict[str, Any]:
        """A row for JSON. A repeated name is followed by its column's number."""
        row: dict[str, Any] = {}
        for number, (name, cell) in enumerate(zip(self.header, cells, strict=False), 1):
            row[f"{name}_{number}" if name in row else name] = as_json(cell)
        return row
