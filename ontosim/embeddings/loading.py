"""From the E of `avg:E` to an embedding."""

import os
import re
from pathlib import Path

from ontology_store.errors import InputError
from ontosim.embeddings.protocol import Stack, WordEmbedding
from ontosim.embeddings.runtimes import CPU


def stack_parts(embedding: str) -> list[str]:
    return [embedding] if os.path.exists(embedding) else embedding.split("+")  # noqa: PTH110


def load_embedding(name: str, device: str = CPU) -> WordEmbedding:
    parts = [_load_one(part, device) for part in stack_parts(name)]
    return parts[0] if len(parts) == 1 else Stack(parts)


def _load_one(name: str, device: str) -> WordEmbedding:
    if not name:
        raise InputError("An embedding's name is empty. Put a name or path on each side of '+'.")
    if name.startswith("flair:"):
        from ontosim.embeddings.flair_model import FlairModel

        return FlairModel(name.removeprefix("flair:"))
    path = Path(name)
    if path.suffix in (".hdf5", ".h5") or (path.is_dir() and any(path.glob("*options.json"))):
        from ontosim.embeddings.elmo import Elmo

        return Elmo.from_path(path)
    if path.is_file():
        from ontosim.embeddings.static import StaticVectors

        return StaticVectors.from_file(path)
    if name == "pieces" and not path.exists():
        from ontosim.embeddings.pieces import PieceEmbedding

        return PieceEmbedding()
    from ontosim.embeddings.encoder import DEFAULT_ENCODER, Encoder

    if name in ("encoder", DEFAULT_ENCODER) and not path.exists():
        return Encoder(DEFAULT_ENCODER, device)
    from ontosim.embeddings.transformer import Transformer

    if chosen := re.fullmatch(r"(.+)@(-?\d+(?:,-?\d+)*)", name):
        return Transformer(chosen[1], [int(layer) for layer in chosen[2].split(",")], device)
    return Transformer(name, device=device)
