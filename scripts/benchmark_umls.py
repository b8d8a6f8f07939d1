"""Builds from a generated UMLS release of full size, and puts the first queries to the store.

Usage: python scripts/benchmark_umls.py DATA FOLDER [build|query]

FOLDER needs 20 GB. The release and the stores stay there, so either half can be run again.
"""

import resource
import shutil
import sys
from pathlib import Path

from generate_umls import generate
from timing import ONTOSIM, run

BUILDS = {
    "tables": ("META", "MSH,OMIM"),
    "zip": ("full.zip", "MSH,OMIM"),
    "snomed": ("META", "SNOMEDCT_US"),
}
BARE_LOOP = """
import sys
for path in sys.argv[1:]:
    for line in open(path, encoding="utf-8"):
        line.split("|")
"""
QUERIES = {
    "first map": ["map", "diabetis mellitus"],
    "second map": ["map", "diabetis mellitus"],
    "related": ["concepts", "asthma", "albuterol", "--measure", "related"],
    "ancestors": ["ancestors", "asthma"],
    "descendants": ["descendants", "neoplasms"],
    "umls-similarity": ["umls-similarity", "hand", "skull"],
}


def measure(label: str, *command: str | Path, **environment: str) -> None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    usage = run(*command, **environment)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{label}: {cpu:.1f} s of CPU, {usage.seconds:.1f} s by the clock, {usage.gigabytes:.2f} GB",
        flush=True,
    )


def build(data: Path, folder: Path) -> None:
    if not (folder / "full.zip").exists():
        generate(data, folder)
    for name, (release, sources) in BUILDS.items():
        store = folder / f"{name}.sqlite"
        store.unlink(missing_ok=True)
        command = "build", "umls", folder / release, "--sab", sources, "--store", store
        measure(f"{sources} from {release}", *ONTOSIM, *command)
    tables = [folder / "META" / f"{name}.RRF" for name in ("MRCONSO", "MRREL")]
    measure("A bare loop that splits every line", sys.executable, "-c", BARE_LOOP, *tables)


def query(folder: Path) -> None:
    indexes = folder / "cache" / "indexes"
    if indexes.exists():
        shutil.rmtree(indexes)
    for label, arguments in QUERIES.items():
        command = *ONTOSIM, *arguments, "--store", folder / "zip.sqlite"
        measure(label, *command, ONTOSIM_CACHE=str(indexes.parent))


if __name__ == "__main__":
    data, folder, *halves = sys.argv[1:]
    if halves != ["query"]:
        build(Path(data), Path(folder))
    if halves != ["build"]:
        query(Path(folder))
