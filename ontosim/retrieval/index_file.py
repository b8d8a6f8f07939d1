"""A saved index: a JSON header that gives its version and sources, then arrays. No pickle."""

from pathlib import Path
from typing import NamedTuple

from ontology_store.arrays import array_file
from ontology_store.arrays.array_file import Strings
from ontology_store.errors import InputError
from ontosim.retrieval.keys import Keys
from ontosim.retrieval.rows import Rows

FORMAT = "ontosim-index"
VERSION = 1
_START = f'{{"format": "{FORMAT}"'.encode()


class SavedIndex(NamedTuple):
    rows: Rows
    keys: Keys
    sources: dict[str, str]  # of the keys


def is_index(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    with path.open("rb") as file:
        return file.read(len(_START)) == _START


def write(path: Path, saved: SavedIndex) -> None:
    rows, keys, sources = saved
    header = {"format": FORMAT, "version": VERSION, "sources": sources}
    texts = [text.encode(errors="replace").decode() for text in rows.texts]
    arrays = keys._asdict() | Strings.pack("texts", texts) | Strings.pack("origins", rows.origins)
    # The header has a limit, and there may be any number of these.
    arrays |= Strings.pack("files", rows.files) | Strings.pack("columns", rows.columns)
    array_file.write(path, header, arrays)


def read(path: Path) -> SavedIndex:
    try:
        version = array_file.read_header(path)[0]["version"]
        if version > VERSION:
            raise InputError(
                f"{path} has format version {version}, newer than the {VERSION} that this "
                "ontosim reads. Upgrade ontosim."
            )
        header, arrays = array_file.read(path)
        texts, origins, files, columns = (Strings(arrays, name) for name in Rows._fields)
        keys = Keys(*(arrays[name] for name in Keys._fields))
        return SavedIndex(Rows(texts, origins, [*files], [*columns]), keys, header["sources"])
    except InputError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"The index {path} is cut off or damaged ({error!r:.150}). Restore it, or make it "
            "again with 'ontosim index'."
        ) from error
