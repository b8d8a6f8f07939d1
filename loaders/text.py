"""Lines of text, in whichever encoding and line ends an editor or spreadsheet saved."""

import codecs
import io
import logging
import re
from collections.abc import Iterator

from loaders.files import BlockStream, File
from ontology_store.errors import InputError

log = logging.getLogger("ontosim")

MAX_LINE_CHARACTERS = 10_000_000
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# surrogateescape turns each byte that it cannot decode into one of these.
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECODED_NON_ASCII = re.compile("[\x80-\ud7ff\ue000-\U0010ffff]")


def at_line(file: File, number: int, problem: str) -> InputError:
    return InputError(f"{file.label}, line {number}: {problem}")


def too_long(file: File, number: int) -> InputError:
    return at_line(
        file,
        number,
        f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters. Check the file's format.",
    )


def encoding_of(file: File) -> str:
    """Reads the whole file if need be: the first accent may be on its last line."""
    head = file.head()
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return "utf-16-le" if odd > even else "utf-16-be"
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    invalid = False
    for block in file.blocks(quiet=True):
        text = decoder.decode(block)
        if not text.isascii():
            if _DECODED_NON_ASCII.search(text):
                return "utf-8"
            invalid = True
    if not invalid and not decoder.decode(b"", final=True):
        return "utf-8"
    log.warning("%s is not UTF-8; reading it as Windows-1252.", file.label)
    return "cp1252"


def lines(file: File, encoding: str = "") -> Iterator[tuple[int, str]]:
    """Numbered lines. Each ends in "\\n", whatever the file has, but the last may not."""
    encoding = encoding or encoding_of(file)
    stream = io.TextIOWrapper(
        io.BufferedReader(BlockStream(file.blocks())), encoding, "surrogateescape"
    )
    number = 0
    try:
        while line := stream.readline(MAX_LINE_CHARACTERS + 1):
            number += 1
            if len(line) > MAX_LINE_CHARACTERS:
                raise too_long(file, number)
            if "\0" in line:
                raise at_line(file, number, "this is binary data, not text. Save it as UTF-8 text.")
            if not line.isascii():
                if _UNDECODED.search(line):
                    raise UnicodeError
                line = line.removeprefix("\ufeff")  # left behind where files were joined
            yield number, line
    except UnicodeError as error:
        problem = f"not valid {encoding}, unlike the rest. Save the whole file as UTF-8."
        raise at_line(file, max(number, 1), problem) from error
