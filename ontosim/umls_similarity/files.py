"""Its config, input, frequency and propagation files."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from loaders.files import File
from loaders.text import at_line, lines
from ontology_store.errors import InputError
from ontosim.tables.reader import local_file

ALL_SOURCES = "UMLS_ALL"
_SETTING = re.compile(
    r"(SAB|REL|RELA|SABDEF|RELDEF)\s*::\s*(include|exclude)\s+(.+)", re.IGNORECASE
)
_IC_HEADER = re.compile(r"(SAB|REL|RELA|SABDEF|RELDEF|N)\s*::|SMOOTH|#", re.IGNORECASE)


class Filter(NamedTuple):
    """One line of a config. The default excludes nothing."""

    include: bool = False
    values: frozenset[str] = frozenset()

    def allows(self, *values: str) -> bool:
        return self.values.isdisjoint(values) != self.include

    @property
    def required(self) -> frozenset[str]:
        return self.values if self.include else frozenset()


@dataclass(frozen=True)
class Config:
    sources: Filter
    relations: Filter
    attributes: Filter


DEFAULT_CONFIG = Config(
    Filter(True, frozenset(["MSH"])), Filter(True, frozenset(["PAR", "CHD"])), Filter()
)


def read_config(path: Path) -> Config:
    file, filters = File.at(path), {}
    for number, line in lines(file):
        if setting := _SETTING.fullmatch(line.strip()):
            values = frozenset(setting[3].replace(",", " ").split())
            filters[setting[1].upper()] = Filter(setting[2].lower() == "include", values)
        elif line.strip() and not line.lstrip().startswith("#"):
            raise at_line(file, number, "expected a line like 'SAB :: include MSH'. Correct it.")
    if "SAB" in filters and ALL_SOURCES in filters["SAB"].required:
        del filters["SAB"]
    return Config(*(filters.get(key, Filter()) for key in ("SAB", "REL", "RELA")))


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """A third column, which holds the rating in the program's own data sets, is ignored."""
    pairs = []
    with local_file(path) as file:
        for number, cells in _rows(file):
            if len(cells) < 2 or not all(cells[:2]):
                raise at_line(file, number, "expected term<>term. Correct it.")
            pairs.append((cells[0], cells[1]))
    return pairs


def read_items(path: Path) -> list[str]:
    items = []
    with local_file(path) as file:
        for number, cells in _rows(file):
            if not cells[0] or any(cells[1:]):
                raise at_line(file, number, "expected one term or CUI. Correct it.")
            items.append(cells[0])
    return items


def read_counts(path: Path) -> dict[str, float]:
    """The N line is passed over, as the program does."""
    counts: dict[str, float] = {}
    for cui, count in _values(path, "count", math.inf):
        counts[cui] = counts.get(cui, 0) + count
    return counts


def read_probabilities(path: Path) -> dict[str, float]:
    return dict(_values(path, "probability", 1))


def _values(path: Path, kind: str, most: float) -> Iterator[tuple[str, float]]:
    file = File.at(path)
    for number, cells in _rows(file):
        if _IC_HEADER.match(cells[0]):
            continue
        try:
            cui, text = cells
            value = float(text)
        except ValueError:
            value = math.nan
        if not (math.isfinite(value) and 0 <= value <= most):
            raise at_line(file, number, f"expected CUI<>{kind}. Correct the line.")
        yield cui, value


def _rows(file: File) -> list[tuple[int, list[str]]]:
    rows = [(number, [cell.strip() for cell in line.split("<>")]) for number, line in lines(file)]
    rows = [(number, cells) for number, cells in rows if any(cells)]
    if not rows:
        raise InputError(f"{file.label} has no rows. Check the file.")
    return rows
