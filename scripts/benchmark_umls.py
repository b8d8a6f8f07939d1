"""Builds from generated RRF files the size of a full UMLS release.

Usage: python scripts/benchmark_umls.py DATA

It needs 8 GB in the temporary folder, and deletes what it writes.
"""

import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from mesh_as_rrf import Descriptor, atom, atoms, cui, link, links, read_descriptors
from timing import ONTOSIM, run

import ontosim

NAME_ROWS, RELATION_ROWS, TYPE_ROWS = 17_000_000, 60_000_000, 4_000_000
SUPPLEMENTARY, OMIM, SNOMED = 320_000, 100_000, 360_000
BARE_LOOP = """
import sys
for path in sys.argv[1:]:
    for line in open(path, encoding="utf-8"):
        line.split("|")
"""


def snomed_parents(number: int, chance: random.Random) -> set[int]:
    """A tree four wide, with up to four more parents from nearby: heavy multiple inheritance."""
    first = (number - 1) // 4
    more = chance.choice((0, 0, 1, 1, 2, 4))
    return {first, *(max(first - chance.randrange(1, 2000), 0) for _ in range(more))}


def source_rows(descriptors: list[Descriptor], share: float) -> tuple[list[str], list[str]]:
    """The rows of MSH, OMIM and SNOMEDCT_US, in the numbers that a real release has."""
    chance, names, relations = random.Random(0), list(atoms(descriptors)), list(links(descriptors))
    for n in range(len(descriptors)):
        relations += [link(cui(n), cui(q), relation="AQ") for q in range(20)]
    for n in range(int(SUPPLEMENTARY * share)):
        concept, code = f"C1{n:06}", f"C{n:09}"
        names += [
            atom(concept, "MSH", t, code, f"supplementary substance {t} {n}") for t in ("NM", "CE")
        ]
        for heading in chance.sample(range(len(descriptors)), 1 + n % 2):
            relations.append(link(concept, cui(heading), relation="RB", attribute="mapped_from"))
    for n in range(int(OMIM * share)):
        concept = f"C2{n:06}"
        names += [
            atom(concept, "OMIM", t, str(n), f"INHERITED CONDITION {t} {n}") for t in ("PT", "ET")
        ]
        relations += [link(concept, f"C2{n // 50:06}", "OMIM")] * (n % 2)
        relations += [link(concept, f"C2{chance.randrange(n + 1):06}", "OMIM", "RO")] * 2
    for n in range(int(SNOMED * share)):
        concept = f"C3{n:06}"
        names += [
            atom(concept, "SNOMEDCT_US", t, str(n), f"clinical finding {t} {n}")
            for t in ("PT", "FN", "SY")
        ]
        for parent in snomed_parents(n, chance) if n else ():
            relations.append(
                link(concept, f"C3{parent:06}", "SNOMEDCT_US", attribute="inverse_isa")
            )
    return names, relations


def write_mixed(path: Path, wanted: list[str], filler: list[str], rows: int) -> None:
    """Spreads the wanted rows evenly among other sources' rows, as sorting by CUI does."""
    missing = rows - sum(text.count("\n") for text in wanted)
    per_filler = filler[0].count("\n")
    others: Iterator[str] = chain.from_iterable(iter(lambda: filler, None))
    with path.open("w", encoding="utf-8") as file:
        written = 0
        for number, text in enumerate(wanted, 1):
            due = missing * number // len(wanted) // per_filler
            file.write(text + "".join(islice(others, due - written)))
            written = due


def generate(descriptors: list[Descriptor], folder: Path, share: float) -> None:
    folder.mkdir()
    names, relations = source_rows(descriptors[: int(len(descriptors) * share)], share)
    sources = ["NCI", "MEDCIN", "LNC", "MSHFRE", "RXNORM", "MDR", "NCBI", "ICD10CM", "SCTSPA", "GO"]
    numbers = range(10_000)
    other_names = [
        atom(f"C4{n:06}", sources[n % 10], "PT", str(n), f"a term of some other vocabulary {n}")
        for n in numbers
    ]
    other_links = [
        link(f"C4{n:06}", f"C4{n // 3:06}", sources[n % 10], attribute="inverse_isa")
        for n in numbers
    ]
    write_mixed(folder / "MRCONSO.RRF", names, other_names, int(NAME_ROWS * share))
    write_mixed(folder / "MRREL.RRF", relations, other_links, int(RELATION_ROWS * share))
    with (folder / "MRSTY.RRF").open("w", encoding="utf-8") as file:
        row = "|T047|B2.2.1.2.1|Disease or Syndrome|AT00000001||\n"
        file.writelines(
            f"C{n:07}{row}" for n in range(1_000_000, 1_000_000 + int(TYPE_ROWS * share))
        )


def main(data: Path, folder: Path) -> None:
    descriptors = read_descriptors(data / "mesh" / "descriptors2024.tsv.gz")
    for name, share in (("tenth", 0.1), ("full", 1.0)):
        generate(descriptors, folder / name, share)
    files = [folder / "full" / f"{name}.RRF" for name in ("MRCONSO", "MRREL")]
    print(f"{sum(file.stat().st_size for file in files) / 2**30:.1f} GB of MRCONSO and MRREL")
    bare = run(sys.executable, "-c", BARE_LOOP, *files)
    print(f"A bare loop that splits every line: {bare}", flush=True)
    for sources in ("MSH,OMIM", "SNOMEDCT_US"):
        tenth, full = (
            run(
                *ONTOSIM,
                "build",
                "umls",
                folder / name,
                "--sab",
                sources,
                "--store",
                folder / f"{name}{sources}",
            )
            for name in ("tenth", "full")
        )
        stored = ontosim.open(folder / f"full{sources}")["umls"]._stored
        ancestors = stored.taxonomy.ancestors.lengths().mean()
        print(
            f"{sources}: {stored.concept_count:,} concepts, {stored.edge_count:,} edges, {ancestors:.0f} "
            f"ancestors each; {full}; {full.seconds / bare.seconds:.2f} times the bare loop; "
            f"{full.seconds / tenth.seconds:.1f} times a tenth of the input",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
