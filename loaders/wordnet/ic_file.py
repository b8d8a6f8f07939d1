"""WordNet's ic-*.dat files, whose counts already include descendants."""

import re

from loaders.files import File
from loaders.text import at_line, lines

_ROW = re.compile(r"(\d+)([nv])\s+(\d+(?:\.\d*)?(?:[eE][-+]?\d\d?)?)(?:\s+ROOT)?")


def is_ic_file(file: File) -> bool:
    return b"wnver::" in file.head()[:12]


def read(file: File) -> dict[str, float]:
    """Counts by offset, written as the store has it: 00001740-n."""
    totals = {}
    for number, line in lines(file):
        if row := _ROW.fullmatch(line.strip()):
            totals[f"{int(row[1]):08}-{row[2]}"] = float(row[3])
        elif line.strip() and number > 1:
            raise at_line(file, number, "expected a row like '1740n 1915712'. Get the file again.")
    return totals
