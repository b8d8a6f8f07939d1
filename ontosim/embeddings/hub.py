"""A model's folder: the one named, the one already downloaded, or a new download with a notice."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ontology_store.errors import InputError, OntosimError

log = logging.getLogger("ontosim")

_FILE_ENDINGS = (".bin", ".txt", ".vec", ".gz", ".model")
_SMALL_FILES = ("*.json", "*.txt", "*.model")


def check_model_name(name: str) -> None:
    is_hub_name = re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name) and not name.endswith(_FILE_ENDINGS)
    if not is_hub_name and not Path(name).is_dir():
        raise InputError(f"{name!r} is no file or folder here, and no Hugging Face name. Check it.")


def downloaded_folder(name: str, weights: Sequence[str]) -> Path | None:
    """The folder in the Hugging Face cache, if it has one of these files."""
    import huggingface_hub as hub

    for file in weights:
        # A name that the hub would reject fails on downloading, with its cause.
        with suppress(ValueError):
            if isinstance(cached := hub.try_to_load_from_cache(name, file), str):
                return Path(cached).parents[file.count("/")]
    return None


def model_folder(name: str, weights: Sequence[str]) -> Path:
    """`weights` lists the files that would do, best first. Only one is fetched."""
    check_model_name(name)
    if Path(name).is_dir():
        return Path(name)
    if folder := downloaded_folder(name, weights):
        return folder
    import huggingface_hub as hub

    log.warning("Downloading the model %s from huggingface.co; this happens once.", name)
    try:
        files = hub.list_repo_files(name)
        chosen = next((file for file in weights if file in files), None)
        if chosen is None:
            raise InputError(f"{name} has none of {', '.join(weights)}. Choose another model.")
        # The weights come last, so a folder that has them is whole.
        hub.snapshot_download(name, allow_patterns=list(_SMALL_FILES))
        return Path(hub.snapshot_download(name, allow_patterns=[chosen]))
    except OntosimError:
        raise
    except Exception as error:  # which class depends on the hub's HTTP library
        raise OntosimError(
            f"Cannot download the model {name} ({type(error).__name__}). Check its name and your "
            "connection, or copy it into the Hugging Face cache."
        ) from error
