"""Finding a release's tables, however it is packed."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from loaders.files import File, Progress, find
from loaders.umls.rrf import WIDTHS, RrfTable, parts_of
from ontology_store.errors import InputError

# MetamorphoSys, the Full Release's installer. Its config folder has copies of some tables.
_INSTALLER = "mmsys.zip"


@contextmanager
def open_release(paths: Sequence[Path], progress: Progress) -> Iterator[dict[str, RrfTable]]:
    """Every table by name. One that the release lacks has no rows."""
    with tempfile.TemporaryDirectory() as scratch:
        files = find(paths, progress, skip=[_INSTALLER], unpack_to=Path(scratch))
        folders = {_folder(file) for file in parts_of("MRCONSO", files)}
        tables = {}
        for name in WIDTHS:
            # The installer may have been unpacked too, so the copy beside MRCONSO comes first.
            parts = parts_of(name, files)
            beside = [file for file in parts if _folder(file) in folders]
            tables[name] = RrfTable(name, beside or parts)
        for name in ("MRCONSO", "MRREL"):
            if not tables[name].parts:
                raise InputError(
                    f"{', '.join(map(str, paths))} has no {name}.RRF. "
                    "Name a release's META folder or its zip."
                )
        for table in tables.values():
            table.check_end()
        yield tables


def _folder(file: File) -> str:
    """Its name alone, since the Full Release spreads META over two archives."""
    return Path(file.label).parent.name
