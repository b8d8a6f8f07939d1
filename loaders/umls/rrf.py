"""Rows of UMLS's Rich Release Format: UTF-8, no header, no quoting, a "|" after every field."""

import codecs
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from loaders.files import GZIP_MAGIC, File
from loaders.text import MAX_LINE_CHARACTERS, at_line, too_long
from ontology_store.errors import InputError

WIDTHS = {"MRCONSO": 18, "MRREL": 16, "MRSTY": 6, "MRDEF": 8, "MRSAB": 25, "MRCUI": 7}
# Searching a block once for each source beats splitting its lines only for a few sources.
MAX_SEARCHED_SOURCES = 6


def parts_of(table: str, files: Sequence[File]) -> list[File]:
    """A table is whole, or in parts: MRREL.RRF.aa.gz, MRREL.RRF.ab.gz, ..."""
    pattern = re.compile(rf"{table}\.RRF(\.[a-z]{{2}})?", re.IGNORECASE)
    return [file for file in files if pattern.fullmatch(file.name)]


class RrfTable:
    def __init__(self, name: str, parts: Sequence[File]) -> None:
        self.name = name
        self._width = WIDTHS[name]
        self.parts = sorted(parts, key=lambda file: file.name)
        suffixes = [file.name[len(name) + 5 :].lower() for file in self.parts]
        expected = [chr(97 + i // 26) + chr(97 + i % 26) for i in range(len(suffixes))]
        if suffixes not in ([""], expected):
            raise InputError(
                f"{name} is here twice or lacks a part: {', '.join(f.label for f in self.parts)}. "
                "Name a folder or zip that holds one whole release."
            )

    def check_end(self) -> None:
        """Find a cut-off last line now, and not after millions of rows, where seeking allows."""
        for last in self.parts[-1:]:
            last.head()  # refuses a web page
            with last.open_raw() as raw:
                if not isinstance(raw, io.BufferedReader) or raw.read(2) == GZIP_MAGIC:
                    return
                raw.seek(max(last.size - 4096, 0))
                _, newline, tail = raw.read().rpartition(b"\n")
            if newline and tail.strip() and tail.count(b"|") != self._width:
                raise InputError(f"{last.label}: the last line is cut off. Get the file again.")

    def rows(self, sources: Collection[str] | None = None) -> Iterator[list[str]]:
        """The rows' fields. With `sources`, rows that name none of them may be passed over."""
        searched = sources is not None and len(sources) <= MAX_SEARCHED_SOURCES
        markers = [f"|{source}".encode() for source in sources or ()]
        for file, lines_before, block in self._whole_lines():
            found = _lines_with(markers, block) if searched else block.split(b"\n")
            if not lines_before:  # check the format even if no line matches
                self._split(block.partition(b"\n")[0], file, 0, block)
            for line in found:
                if fields := self._split(line, file, lines_before, block):
                    yield fields

    def _split(self, line: bytes, file: File, lines_before: int, block: bytes) -> list[str]:
        try:
            fields = line.decode().split("|")
            if len(fields) == self._width + 1:
                return fields
            if not line.strip():
                return []
            problem = f"has {len(fields) - 1} fields where {self.name} has {self._width}"
        except UnicodeDecodeError:
            problem = "is not UTF-8"
        number = lines_before + block.split(b"\n").index(line) + 1
        fix = "It is cut off or is another format: get the file again."
        raise at_line(file, number, f"the row {problem}. {fix}")

    def _whole_lines(self) -> Iterator[tuple[File, int, bytes]]:
        """Parts are joined as bytes, since one may end in the middle of a line."""
        rest, count = b"", 0
        for file, block in chain.from_iterable(((f, b) for b in f.blocks()) for f in self.parts):
            if not count and not rest:
                block = block.removeprefix(codecs.BOM_UTF8)
            whole, newline, tail = block.rpartition(b"\n")
            if newline:
                yield file, count, rest + whole
                count += block.count(b"\n")
                rest = b""
            rest += tail
            if len(rest) > MAX_LINE_CHARACTERS:
                raise too_long(file, count + 1)
        if rest:
            self._split(rest, self.parts[-1], count, rest)
            yield self.parts[-1], count, rest


def _lines_with(markers: Sequence[bytes], block: bytes) -> list[bytes]:
    ends = {}
    for marker in markers:
        at = block.find(marker)
        while at >= 0:
            end = block.find(b"\n", at)
            end = len(block) if end < 0 else end
            ends[block.rfind(b"\n", 0, at) + 1] = end
            at = block.find(marker, end)
    return [block[start : ends[start]] for start in sorted(ends)]
