"""Its config, frequency and propagation files."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from loaders.files import File
from loaders.text import at_line, lines
from ontology_store.errors import InputError

_SETTING = re.compile(
    r"(SAB|REL|RELA|SABDEF|RELDEF)\s*::\s*(include|exclude)\s+(.+)", re.IGNORECASE
)
_TOTAL = re.compile(r"N\s*::\s*(\d+)")


class Filter(NamedTuple):
    include: bool = False
    values: frozenset[str] = frozenset()

    def allows(self, *values: str) -> bool:
        return self.values.isdisjoint(values) != self.include


def read_config(path: Path) -> dict[str, Filter]:
    file, config = File.at(path), {}
    for number, line in lines(file):
        if setting := _SETTING.fullmatch(line.strip()):
            values = frozenset(setting[3].replace(",", " ").split())
            config[setting[1].upper()] = Filter(setting[2].lower() == "include", values)
        elif line.strip() and not line.lstrip().startswith("#"):
            raise at_line(file, number, "expected a line like 'SAB :: include MSH'. Correct it.")
    return config


def read_values(path: Path, most: float = math.inf) -> tuple[dict[str, float], float | None]:
    """A frequency or propagation file's value for each CUI, and its N if it states one."""
    file, values, total = File.at(path), {}, None
    for number, line in lines(file):
        text = line.strip()
        cui, separator, value = text.partition("<>")
        if stated := _TOTAL.fullmatch(text):
            total = float(stated[1])
        elif text and not (_SETTING.fullmatch(text) or text.startswith(("SMOOTH", "#"))):
            try:
                values[cui.strip()] = float(value)
            except ValueError:
                separator = ""
            if not separator or not 0 <= float(value) <= most or math.isinf(float(value)):
                kind = "probability" if most == 1 else "count"
                raise at_line(file, number, f"expected CUI<>{kind}. Correct the line.")
    if not values:
        raise InputError(f"{path} has no CUI<>value rows. Check the file.")
    return values, total
