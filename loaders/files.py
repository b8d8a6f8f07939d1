"""Finding and opening input: plain, gzipped, in folders or in zips. Content decides, not names."""

import gzip
import io
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ontology_store.errors import InputError

# Called with a label, the work done and the whole, where that is known.
Progress = Callable[[str, int, int | None], None]

GZIP_MAGIC = b"\x1f\x8b"
BLOCK_BYTES = 1 << 20
# Real text packs about 5 to 30 times, so only a file past both limits is refused.
MAX_UNPACK_RATIO = 200
FREELY_UNPACKED_BYTES = 256 << 20
MAX_ZIP_NESTING = 3


def no_progress(label: str, done: int, total: int | None) -> None:
    pass


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip."""

    name: str  # its base name, less any ".gz"
    label: str  # how messages name it
    size: int
    open_raw: Callable[[], AbstractContextManager[IO[bytes]]] = field(repr=False)
    progress: Progress = no_progress

    @classmethod
    def at(cls, path: Path, progress: Progress = no_progress, label: str = "") -> "File":
        with _reading(str(path)):
            size = path.stat().st_size
        name = path.name.removesuffix(".gz")
        return cls(name, label or str(path), size, lambda: path.open("rb"), progress)

    def blocks(self, quiet: bool = False) -> Iterator[bytes]:
        """The unpacked content."""
        with _reading(self.label), self.open_raw() as raw:
            gzipped = raw.read(2) == GZIP_MAGIC
            raw.seek(0)
            stream = gzip.GzipFile(fileobj=raw) if gzipped else raw
            unpacked = 0
            while block := stream.read(BLOCK_BYTES):
                if not unpacked:
                    self._refuse_web_page(block)
                unpacked += len(block)
                check_unpacked_size(self.label, raw.tell(), unpacked)
                yield block
                if not quiet:
                    self.progress(f"Reading {self.name}", raw.tell(), self.size)

    def head(self) -> bytes:
        return next(self.blocks(quiet=True), b"")[:4096]

    def opening(self) -> bytes:
        """The head as ASCII would have it, whatever the encoding: enough to tell a format by."""
        return self.head().replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")

    def _refuse_web_page(self, block: bytes) -> None:
        start = block[:512].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
        declared = start.startswith(b"<?xml") and b"<html" in start
        if declared or start.startswith((b"<!doctype html", b"<html>", b"<html ")):
            raise InputError(
                f"{self.label} is an HTML page, probably an error page saved by a failed "
                "download. Download the file again."
            )


def check_unpacked_size(label: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREELY_UNPACKED_BYTES, packed * MAX_UNPACK_RATIO):
        raise InputError(
            f"{label} unpacks to over {MAX_UNPACK_RATIO} times its size, which is the limit. "
            "If you trust it, unpack it yourself first."
        )


def find(
    paths: Iterable[Path],
    progress: Progress = no_progress,
    skip: Collection[str] = (),
    unpack_to: Path | None = None,
) -> list[File]:
    """Every file at or under these paths, looking into zips, in a fixed order.

    Files with a name in `skip` are never opened. A zip within a zip is inflated again at every
    seek, so where one may be large, give a folder to unpack it to, and keep that while reading.
    """
    found = []
    for path in paths:
        for item in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if item == path or (item.is_file() and not item.name.startswith(".")):
                found += _expand(File.at(item, progress), 1, skip, unpack_to)
    return found


def _expand(file: File, nesting: int, skip: Collection[str], unpack_to: Path | None) -> list[File]:
    if file.name in skip:
        return []
    with _reading(file.label), file.open_raw() as raw:
        if raw.read(4) != b"PK\x03\x04":
            return [file]
    if nesting > MAX_ZIP_NESTING:
        raise InputError(
            f"{file.label} is a zip nested over {MAX_ZIP_NESTING} deep. Unpack it first."
        )
    if nesting > 1 and unpack_to:
        file = _unpacked(file, unpack_to)
    with _reading(file.label), file.open_raw() as raw:
        entries = sorted(zipfile.ZipFile(raw).infolist(), key=lambda entry: entry.filename)
    found = []
    for entry in entries:
        name = PurePosixPath(entry.filename).name
        if entry.is_dir() or name.startswith("."):
            continue
        if name.endswith((".zip", ".nlm")):
            found += _expand(_member(file, entry), nesting + 1, skip, unpack_to)
        else:
            found.append(_member(file, entry))
    return found


def _unpacked(file: File, folder: Path) -> File:
    try:
        with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
            copy.writelines(file.blocks())
    except OSError as error:
        raise InputError(
            f"Cannot unpack {file.label} ({file.size / 1e9:.1f} GB) to {folder}: {error.strerror}. "
            "Set TMPDIR to a folder with room, or unzip the outer archive yourself."
        ) from error
    return replace(file, open_raw=lambda: Path(copy.name).open("rb"))


def _member(archive: File, entry: zipfile.ZipInfo) -> File:
    label = f"{archive.label}/{entry.filename}"

    @contextmanager
    def open_raw() -> Iterator[IO[bytes]]:
        check_unpacked_size(label, entry.compress_size, entry.file_size)
        with ExitStack() as stack:
            opened = stack.enter_context(zipfile.ZipFile(stack.enter_context(archive.open_raw())))
            yield stack.enter_context(opened.open(entry))

    name = PurePosixPath(entry.filename).name.removesuffix(".gz")
    return File(name, label, entry.file_size, open_raw, archive.progress)


@contextmanager
def _reading(label: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{label} does not exist. Check the path.") from error
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, UnicodeError) as error:
        raise InputError(f"{label} is cut off or damaged ({error}). Get it again.") from error
    except (NotImplementedError, RuntimeError) as error:  # zipfile: encrypted, or an odd method
        raise InputError(f"Cannot unpack {label} ({error}). Unpack it yourself first.") from error
    except OSError as error:
        raise InputError(
            f"Cannot read {label}: {error.strerror or error}. Name a file that you can read."
        ) from error


class BlockStream(io.RawIOBase):
    """An iterator of blocks as a readable file."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(self._blocks, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count
