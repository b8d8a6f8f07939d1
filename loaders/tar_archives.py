"""Tar archives, plain or compressed. They cannot be read by seeking, so they are unpacked once."""

import lzma
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from loaders.files import File, Progress, check_unpacked_size
from ontology_store.errors import InputError

_DAMAGE = (tarfile.TarError, EOFError, OSError, lzma.LZMAError, zlib.error)


def is_tar(path: Path) -> bool:
    """By its content. One too damaged to tell is left to the other readers, which say so."""
    try:
        return path.is_file() and tarfile.is_tarfile(path)
    except _DAMAGE:
        return False


def unpack(path: Path, folder: Path, progress: Progress) -> Iterator[File]:
    """Its regular files. They get names of our own in `folder`, so none can lead out of it."""
    unpacked = 0
    try:
        with tarfile.open(path) as archive:
            for entry in archive:
                name = PurePosixPath(entry.name).name
                unpacked += entry.size
                check_unpacked_size(str(path), path.stat().st_size, unpacked)
                if (
                    entry.isfile()
                    and not name.startswith(".")
                    and (content := archive.extractfile(entry))
                ):
                    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as copy:
                        shutil.copyfileobj(content, copy)
                    file = File.at(Path(copy.name), progress, f"{path}/{entry.name}")
                    yield replace(file, name=name.removesuffix(".gz"))
    except _DAMAGE as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"Cannot unpack {path} ({cause}). If it is cut off, get it again."
        ) from error
