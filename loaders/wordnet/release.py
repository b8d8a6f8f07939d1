"""Finding a WordNet, in either of its formats."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from loaders import tar_archives
from loaders.files import File, Progress, find, no_progress
from loaders.wordnet import lmf, wndb
from ontology_store.errors import InputError
from ontology_store.records import Record


def load(paths: Sequence[Path], progress: Progress = no_progress) -> Iterator[Record]:
    """With no path, reads the user's nltk_data."""
    paths = paths or [_in_nltk_data()]
    with tempfile.TemporaryDirectory() as folder:
        files: list[File] = []
        for path in paths:
            if tar_archives.is_tar(path):
                files += tar_archives.unpack(path, Path(folder), progress)
            else:
                files += find([path], progress)
        yield from _read(files, ", ".join(map(str, paths)))


def _read(files: Sequence[File], where: str) -> Iterator[Record]:
    candidates = [file for file in files if len(files) == 1 or file.name.endswith(".xml")]
    lexicons = [file for file in candidates if lmf.is_lmf(file)]
    for file in lexicons:
        yield from lmf.read(file)
    if not lexicons:
        yield from wndb.read(sorted(files, key=lambda file: file.name), where)


def _in_nltk_data() -> Path:
    import nltk.data

    for folder in nltk.data.path:
        for name in ("wordnet", "wordnet.zip"):
            if (path := Path(folder, "corpora", name)).exists():
                return path
    raise InputError(
        "nltk_data has no WordNet. Name a WordNet folder or zip, "
        "or run: python -m nltk.downloader wordnet"
    )
