"""Fetching MeSH from NLM. The files change on weekdays, so they have no sum and are not kept."""

import datetime
import logging
import os
from pathlib import Path

from loaders.files import File, Progress
from ontology_store.errors import InputError, OntosimError

log = logging.getLogger("ontosim")

NLM_MESH = "https://nlmpubs.nlm.nih.gov/projects/mesh"
_LAST_YEAR_IN_SHARED_FOLDER = 2010


def fetch_mesh(folder: Path, year: int | None, progress: Progress) -> list[Path]:
    """With no year, this year's, or last year's while that is not yet published."""
    base = os.environ.get("ONTOSIM_MESH_URL", NLM_MESH).rstrip("/")
    this_year = datetime.date.today().year
    years = [year] if year else [this_year, this_year - 1]
    for edition in years:
        log.warning("Downloading MeSH %d from %s", edition, base)
        descriptors, supplement = folder / f"desc{edition}.gz", folder / f"supp{edition}.gz"
        if not _fetch_from_any_place(base, edition, descriptors, progress):
            continue
        if not _fetch_from_any_place(base, edition, supplement, progress):
            raise OntosimError(f"{base} has no {supplement.name}. Choose another year with --year.")
        if edition != years[0]:
            log.warning("MeSH %d is not published yet, so this is MeSH %d.", years[0], edition)
        return [descriptors, supplement]
    cause = " It may not be published yet." if years[0] >= this_year else ""
    raise OntosimError(f"{base} has no desc{years[0]}.gz.{cause} Choose another year with --year.")


def _fetch_from_any_place(base: str, year: int, path: Path, progress: Progress) -> bool:
    places = ["MESH_FILES", str(year)]
    if year <= _LAST_YEAR_IN_SHARED_FOLDER:
        places.insert(0, "1999-2010")
    names = (path.name, path.with_suffix(".xml").name)  # not every year has a gzipped copy
    urls = [f"{base}/{place}/xmlmesh/{name}" for name in names for place in places]
    return any(_fetch(url, path, progress) for url in urls)


def _fetch(url: str, path: Path, progress: Progress) -> bool:
    import requests

    try:
        with requests.get(url, stream=True, timeout=60) as response, path.open("wb") as file:
            if response.status_code == 404:
                return False
            response.raise_for_status()
            total = int(response.headers.get("Content-Length", 0)) or None
            for block in response.iter_content(1 << 16):
                file.write(block)
                progress(f"Downloading {path.name}", file.tell(), total)
    except OSError as error:  # which requests' own errors derive from
        raise OntosimError(
            f"The download of {url} failed ({type(error).__name__}). Try again, or fetch it "
            "yourself and run: ontosim build mesh FILE"
        ) from error
    try:
        return bool(File.at(path).head())
    except InputError:  # NLM answers for a missing file with an HTML page and status 200
        return False
