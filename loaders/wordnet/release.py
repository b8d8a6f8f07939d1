"""Finding a WordNet, in either of its formats."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from loaders.files import Progress, find, no_progress
from loaders.wordnet import lmf, wndb
from ontology_store.errors import InputError
from ontology_store.records import Record


def load(paths: Sequence[Path], progress: Progress = no_progress) -> Iterator[Record]:
    """With no path, reads the user's nltk_data."""
    paths = paths or [_in_nltk_data()]
    files = find(paths, progress)
    candidates = [file for file in files if len(files) == 1 or file.name.endswith(".xml")]
    lexicons = [file for file in candidates if lmf.is_lmf(file)]
    for file in lexicons:
        yield from lmf.read(file)
    if not lexicons:
        yield from wndb.read(files, ", ".join(map(str, paths)))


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
