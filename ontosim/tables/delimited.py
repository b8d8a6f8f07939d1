"""Text tables: which delimiter a file has, and whether its quotes mean anything."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from loaders.files import File
from loaders.text import MAX_LINE_CHARACTERS, at_line, lines
from ontosim.tables.header_row import MAX_TITLE_ROWS, is_name
from ontosim.tables.headers import known_names
from ontosim.tables.table import SAMPLE_ROWS, LayoutError, Row, TableFormat

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
NEVER_PUNCTUATION = ("\t", "<>")
PUNCTUATION = (";", ",", "|")
_DECLARED = re.compile(r'"?sep=(.)"?\s*')  # Excel's way to name the delimiter
_QUOTED_CELL = re.compile(r'(?:^|(?<=[;,|])) ?"(?:[^"]|"")*+"', re.MULTILINE)
# A comma or semicolon in prose has a space after it, and a decimal comma has digits around it.
_IN_TEXT = re.compile(r"\d,\d|[,;] (?=\S)")


def choose_delimiter(file: File, encoding: str, one_column: bool) -> str:
    """With `one_column`, punctuation is taken for a delimiter only on good evidence."""
    sample = list(islice((text for _, text in lines(file, encoding) if text.strip()), SAMPLE_ROWS))
    if sample and (declared := _DECLARED.fullmatch(sample[0])):
        return declared[1]
    suffix = file.name.rpartition(".")[2].lower()
    is_named_as_table = suffix in ("csv", "tsv")
    if in_header := _between_known_names(sample, 1 if one_column and is_named_as_table else 2):
        return in_header
    if one_column and sample and (in_header := _between_own_names(sample[0])):
        return in_header
    if one_column and suffix != "csv":
        return "\t" if suffix == "tsv" else ""
    for delimiter in NEVER_PUNCTUATION:
        if _is_in_most(delimiter, sample):
            return delimiter
    unquoted = _QUOTED_CELL.sub("", "".join(sample)).removesuffix("\n").split("\n")
    marks = [mark for mark in PUNCTUATION if _is_in_most(mark, unquoted)]
    if one_column:
        marks = [mark for mark in marks if len({line.count(mark) for line in unquoted}) == 1]
    if len(marks) > 1:
        return _sniff(unquoted, marks, file.label)
    if marks:
        return marks[0]
    return "," if suffix == "csv" else ""


def _between_known_names(sample: list[str], needed: int) -> str:
    known = {}
    for delimiter in (*NEVER_PUNCTUATION, *PUNCTUATION):
        split = [
            line.split(delimiter, 100) for line in sample[:MAX_TITLE_ROWS] if delimiter in line
        ]
        known[delimiter] = max(map(known_names, split), default=0)
    best = max(known, key=known.__getitem__)
    return best if known[best] >= needed else ""


def _between_own_names(line: str) -> str:
    """As in "MRN,Problem". In "Symptoms, signs" the comma is prose."""
    for delimiter in (*NEVER_PUNCTUATION, *PUNCTUATION):
        names = line.split(delimiter, 100)
        if len(names) > 1 and f"{delimiter} " not in line and all(map(is_name, names)):
            return delimiter
    return ""


def _is_in_most(delimiter: str, sample: list[str]) -> bool:
    return 2 * sum(delimiter in line for line in sample) >= max(len(sample), 1)


def _sniff(sample: list[str], marks: list[str], label: str) -> str:
    unclear = LayoutError(
        f"{label}: more than one delimiter fits its lines", "delimiter", "Give one with --delimiter"
    )
    widespread = max(marks, key=lambda mark: sum(mark in line for line in sample))
    body = [line for line in sample if widespread in line]  # less any title
    outside_text = [_IN_TEXT.sub("", line) for line in body]
    counts = {mark: [line.count(mark) for line in outside_text] for mark in marks}
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(marks, key=lambda mark: -sum(counts[mark]))
    # Shown the text too, it would take apostrophes for quotes, and quadratic time over them.
    punctuation = "\n".join(re.sub(r"[^;,|]+", "", line) for line in body)
    try:
        delimiter = sniffer.sniff(punctuation, "".join(marks)).delimiter
    except csv.Error as error:
        raise unclear from error
    if list(counts.values()).count(counts[delimiter]) > 1 and any(counts[delimiter]):
        raise unclear
    return delimiter


def choose_format(file: File, encoding: str, delimiter: str) -> TableFormat:
    if delimiter in ("", "<>"):
        return TableFormat("delimited", delimiter, quoted=False)
    return TableFormat("delimited", delimiter, delimiter != "\t" or _tsv_is_quoted(file, encoding))


def _tsv_is_quoted(file: File, encoding: str) -> bool:
    """A spreadsheet quotes cells; most research data leaves quotes bare in the text."""
    if not any(b'"' in block for block in file.blocks(quiet=True)):
        return False
    physical: list[str] = []  # the lines of the row that was read last

    def recorded() -> Iterator[str]:
        for _, line in lines(file, encoding):
            physical.append(line)
            yield line

    needed = bare_inside = False
    try:
        for cells in csv.reader(recorded(), delimiter="\t", strict=True):
            if _joins_whole_rows(physical, cells):
                return False
            raw = "".join(physical)
            physical.clear()
            if '"' not in raw:
                continue
            position = 0
            for cell in cells:
                if raw.startswith('"', position):
                    needed = needed or any(mark in cell for mark in '"\t\n')
                    position += cell.count('"') + 2
                else:
                    bare_inside = bare_inside or '"' in cell
                position += len(cell) + 1
    except csv.Error:
        return False
    return needed or not bare_inside


def _joins_whole_rows(physical: list[str], cells: list[str]) -> bool:
    """Whether a stray quote has made one cell of several rows, up to the next quote."""
    if len(physical) == 1:
        return False
    tabs = {line.count("\t") for line in physical if line.strip()}
    return len(tabs) == 1 and tabs != {0} and any("\t" in cell for cell in cells)


def rows(file: File, encoding: str, format: TableFormat) -> Iterator[Row]:
    texts = (
        "\n" if number == 1 and _DECLARED.fullmatch(line) else line
        for number, line in lines(file, encoding)
    )
    delimiter = format.delimiter
    if not format.quoted:
        for number, line in enumerate(texts, 1):
            line = line.removesuffix("\n")
            cells = line.split(delimiter) if delimiter else [line]
            yield number, cells if len(cells) > 1 or not delimiter else _unless_fence(cells)
        return
    spaced = delimiter != "\t"  # typed by hand: a, "b, c"
    if spaced:
        after_last_quote = re.compile(rf'(?<=[^"\s{re.escape(delimiter)}]") +(?=\n|$)')
        texts = (after_last_quote.sub("", line) if '" ' in line else line for line in texts)
    reader = csv.reader(texts, delimiter=delimiter, strict=True, skipinitialspace=spaced)
    start = 1
    try:
        for cells in reader:
            yield start, cells if len(cells) > 1 else _unless_fence(cells)
            start = reader.line_num + 1
    except csv.Error as error:
        problem = (
            f'a quote is left open or has text after it ({error}). Write a quote in a cell as "".'
        )
        raise at_line(file, start, problem) from error


def _unless_fence(cells: list[str]) -> list[str]:
    """Markdown's ``` stands around a table that was pasted from a chat or a wiki."""
    return [] if re.fullmatch(r"```\w*", "".join(cells)) else cells
