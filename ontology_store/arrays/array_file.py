"""A checksummed file of arrays under a readable JSON header, opened by memory mapping."""

import json
import mmap
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ontology_store.arrays.ragged import offsets_of
from ontology_store.atomic import replacing

ALIGNMENT = 64
MAX_HEADER_BYTES = 1 << 20


def write(path: Path, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Line one is the header. With no arrays, the file is plain, indented JSON."""
    with replacing(path) as draft, draft.open("wb") as file:
        if not arrays:
            file.write(json.dumps(header, indent=2).encode() + b"\n")
            return
        flat = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        layout = {name: [a.dtype.str, a.shape, zlib.crc32(a.data)] for name, a in flat.items()}
        file.write(json.dumps({**header, "arrays": layout}).encode() + b"\n")
        for array in flat.values():
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(array.data)


def read_header(path: Path) -> tuple[dict[str, Any], int]:
    """The header and its length. Raises ValueError if the file has none."""
    with path.open("rb") as file:
        text = file.readline(MAX_HEADER_BYTES)
        if b'"arrays"' not in text:
            text += file.read(MAX_HEADER_BYTES)
    try:
        header = json.loads(text)
    except RecursionError as error:
        raise ValueError("the header is nested too deeply") from error
    if not isinstance(header, dict):
        raise ValueError("the header is not a JSON object")
    return header, len(text)


def read(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Raises ValueError if the file is cut off or altered."""
    header, position = read_header(path)
    layout = header.pop("arrays", {})
    arrays = {}
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        for name, (dtype, shape, checksum) in layout.items():
            position += -position % ALIGNMENT
            array = np.frombuffer(data, dtype, int(np.prod(shape)), position).reshape(shape)
            if zlib.crc32(array.data) != checksum:
                raise ValueError(f"wrong checksum for {name}")
            arrays[name] = array
            position += array.nbytes
    except (TypeError, AttributeError, OverflowError, SyntaxError) as error:
        raise ValueError("the list of arrays is malformed") from error
    return header, arrays


class Strings(Sequence[str]):
    """Strings that stay in a mapped file until one is asked for."""

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self._offsets = arrays[f"{name}.offsets"].data
        self._text = arrays[f"{name}.text"].data

    @staticmethod
    def pack(name: str, strings: Sequence[str]) -> dict[str, np.ndarray]:
        encoded = [string.encode() for string in strings]
        return {
            f"{name}.offsets": offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded))),
            f"{name}.text": np.frombuffer(b"".join(encoded), np.uint8),
        }

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: Any) -> Any:
        return str(self._text[self._offsets[index] : self._offsets[index + 1]], "utf-8")
