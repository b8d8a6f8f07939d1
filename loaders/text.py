"""Lines of text, in whichever encoding and line ends an editor or spreadsheet saved."""

import codecs
import io
import logging
import math
import re
from collections import deque
from collections.abc import Iterator

from loaders.files import BlockStream, File
from ontology_store.errors import InputError

log = logging.getLogger("ontosim")

MAX_LINE_CHARACTERS = 10_000_000
WINDOWS = "cp1252"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", WINDOWS]  # UTF-16 and UTF-32 with a byte-order mark
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
# Two ASCII bytes at the end of a group of four end a character in every one of these.
_REST_OF_CHARACTER = re.compile(rb"(?:....)*?..[\0-\x7f]{2}|.+", re.DOTALL)
# surrogateescape turns each byte that it cannot decode into one of these.
_UNDECODED = re.compile("[\udc80-\udcff]")


def at_line(file: File, number: int, problem: str) -> InputError:
    return InputError(f"{file.label}, line {number}: {problem}")


def too_long(file: File, number: int) -> InputError:
    return at_line(
        file,
        number,
        f"longer than the limit of {MAX_LINE_CHARACTERS:,} characters. Check the file's format.",
    )


def detect_encoding(file: File) -> str:
    from charset_normalizer import from_bytes

    sample = _encoding_sample(file)
    # Almost any even number of bytes decodes as UTF-16, so it is allowed only among zero bytes.
    allowed = _ENCODINGS + (_UNMARKED_UTF_16 if sample.count(0) > len(sample) / 5 else [])
    # Codes and symbols look like noise to the library, so none of its matches is ruled out as such.
    matches = from_bytes(sample, cp_isolation=allowed, threshold=math.inf)
    # A wrong encoding lengthens text: "½" becomes "Â½". The library's own order misses that.
    match = min(matches, key=lambda match: len(str(match).encode()), default=None)
    if match is None:
        return "utf-8"  # so that reading names the line at fault
    if match.encoding == "utf_8" and match.bom:
        return "utf-8-sig"
    return codecs.lookup(match.encoding).name


def _encoding_sample(file: File) -> bytes:
    """The first block that is not ASCII, since the only accent may be on the last line."""
    blocks = file.blocks(quiet=True)
    for block in blocks:
        if not block.isascii():
            rest = _REST_OF_CHARACTER.match(next(blocks, b""))
            return block + (rest[0] if rest else b"")
    return file.head()


def encoding_notices(file: File, encoding: str) -> list[str]:
    if encoding == WINDOWS:
        return [f"{file.label} is not UTF-8; reading it as Windows-1252."]
    return []


def encoding_of(file: File) -> str:
    """As `detect_encoding`, with its notice logged."""
    encoding = detect_encoding(file)
    for notice in encoding_notices(file, encoding):
        log.warning("%s", notice)
    return encoding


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
                if encoding == WINDOWS and _holds_utf_8(line):
                    # The file is mixed. Read as UTF-8, it fails at the first line that is not.
                    deque(lines(file, "utf-8"), maxlen=0)
                if _UNDECODED.search(line):
                    raise UnicodeError
                line = line.removeprefix("\ufeff")  # left behind where files were joined
            yield number, line
    except UnicodeError as error:
        problem = f"not valid {encoding}, unlike the rest. Save the whole file as UTF-8."
        raise at_line(file, max(number, 1), problem) from error


def _holds_utf_8(line: str) -> bool:
    return not line.encode(WINDOWS, "surrogateescape").decode("utf-8", "ignore").isascii()
