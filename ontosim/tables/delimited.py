"""Text tables: which delimiter a file has, and whether its quotes mean anything."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from loaders.files import File
from loaders.text import MAX_LINE_CHARACTERS, at_line, lines
from ontology_store.errors import InputError
from ontosim.tables.headers import known_names

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
DELIMITERS = {"tab": "\t", "<>": "<>", ";": ";", ",": ",", "|": "|"}
SAMPLE_LINES = 200
_DECLARED = re.compile(r'"?sep=(.)"?\s*')
Row = tuple[int, list[str]]  # the line that it starts on, and its cells


class Dialect(NamedTuple):
    delimiter: str  # empty where each line is one cell
    quoted: bool


def choose_delimiter(file: File, encoding: str, one_column: bool) -> str:
    """With `one_column`, punctuation is taken for a delimiter only on good evidence."""
    sample = list(islice((text for _, text in lines(file, encoding) if text.strip()), SAMPLE_LINES))
    if sample and (declared := _DECLARED.fullmatch(sample[0])):
        return declared[1]
    parsed = {delimiter: _loosely(sample, delimiter) for delimiter in DELIMITERS.values()}
    named = {
        delimiter: max((known_names(row) for row in rows[:20] if len(row) > 1), default=0)
        for delimiter, rows in parsed.items()
    }
    suffix = file.name.rpartition(".")[2].lower()
    if max(named.values()) >= 2 or (
        one_column and suffix in ("csv", "tsv") and any(named.values())
    ):
        return max(named, key=named.__getitem__)
    if one_column and suffix not in ("csv", "tsv"):
        return ""
    if one_column and suffix == "tsv":
        return "\t"
    fits = {delimiter: _fit(rows) for delimiter, rows in parsed.items()}
    for delimiter in ("\t", "<>"):  # these are never punctuation
        if sum(len(row) > 1 for row in parsed[delimiter]) * 2 >= max(len(sample), 1):
            return delimiter
    best = max(fits.values())
    rivals = [delimiter for delimiter, fit in fits.items() if fit == best]
    if best < (1 if one_column else 0.5):
        return "," if suffix == "csv" else ""
    if len(rivals) > 1:
        # A comma or semicolon in prose has a space after it, and a decimal comma digits around it.
        as_text = re.compile(r'"[^"]*"|\d,\d|[,;] (?=\S)')
        bare = [as_text.sub("", line) for line in sample]
        rivals = [delimiter for delimiter in rivals if all(delimiter in line for line in bare[-3:])]
    if len(rivals) != 1:
        raise InputError(
            f"{file.label}: more than one delimiter fits its lines. Give one with --delimiter."
        )
    return rivals[0]


def _loosely(sample: list[str], delimiter: str) -> list[list[str]]:
    if delimiter in ("\t", "<>"):
        return [line.split(delimiter) for line in sample]
    return list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))


def _fit(rows: list[list[str]]) -> float:
    """The share of rows that have the commonest number of cells above one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def choose_dialect(file: File, encoding: str, delimiter: str) -> Dialect:
    if delimiter in ("", "<>"):
        return Dialect(delimiter, quoted=False)
    return Dialect(delimiter, quoted=delimiter != "\t" or _tsv_is_quoted(file, encoding))


def _tsv_is_quoted(file: File, encoding: str) -> bool:
    """A spreadsheet quotes cells; most research data leaves quotes bare in the text."""
    if not any(b'"' in block for block in file.blocks(quiet=True)):
        return False
    physical: list[str] = []

    def watched() -> Iterator[str]:
        for _, line in lines(file, encoding):
            physical.append(line)
            yield line

    needed = bare_inside = False
    try:
        for cells in csv.reader(watched(), delimiter="\t", strict=True):
            if len(physical) > 1 and all("\t" in line for line in physical if line.strip()):
                tabs = {line.count("\t") for line in physical if line.strip()}
                if len(tabs) == 1 and any("\t" in cell for cell in cells):
                    return False  # one stray quote has swallowed whole rows, up to the next
            raw = "".join(physical)
            physical.clear()
            for cell in cells if '"' in raw else ():
                escaped = '"' + cell.replace('"', '""') + '"' in raw
                needed = needed or (escaped and any(mark in cell for mark in '"\t\n'))
                bare_inside = bare_inside or ('"' in cell and not escaped)
    except csv.Error:
        return False
    return needed or not bare_inside


def rows(file: File, encoding: str, dialect: Dialect) -> Iterator[Row]:
    numbered: Iterable[tuple[int, str]] = (
        (number, "\n" if number == 1 and _DECLARED.fullmatch(line) else line)
        for number, line in lines(file, encoding)
    )
    if not dialect.quoted:
        for number, line in numbered:
            line = line.removesuffix("\n")
            yield number, line.split(dialect.delimiter) if dialect.delimiter else [line]
        return
    texts = (line for _, line in numbered)
    spaced = dialect.delimiter != "\t"  # typed by hand: a, "b, c"
    if spaced:
        before = re.compile(rf'(?<=[^"\s{re.escape(dialect.delimiter)}]") +(?=\n|$)')
        texts = (before.sub("", line) if '" ' in line else line for line in texts)
    reader = csv.reader(texts, delimiter=dialect.delimiter, strict=True, skipinitialspace=spaced)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        problem = (
            f'a quote is left open or has text after it ({error}). Write a quote in a cell as "".'
        )
        raise at_line(file, start, problem) from error
