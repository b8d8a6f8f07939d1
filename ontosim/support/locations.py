"""Where the store and the caches live."""

import os
from pathlib import Path

StrPath = str | os.PathLike[str]


def named_store(path: StrPath | None) -> Path | None:
    named = path or os.environ.get("ONTOSIM_STORE")
    return Path(named).expanduser() if named else None


def store_path(path: StrPath | None = None) -> Path:
    if named := named_store(path):
        return named
    import platformdirs

    return platformdirs.user_data_path("ontosim", appauthor=False) / "store.sqlite"


def cache_folder() -> Path:
    if named := os.environ.get("ONTOSIM_CACHE"):
        return Path(named).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("ontosim", appauthor=False)
