"""Generate a UMLS release of real size, both as RRF tables and as a Full Release zip.

Usage: python scripts/generate_umls.py DATA FOLDER [SHARE]

MeSH's descriptors are real. The other names are random runs of MeSH's words. At the default share
of 1, FOLDER needs 14 GB.
"""

import gzip
import random
import sys
import zipfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from mesh_as_rrf import Descriptor, atom, atoms, cui, link, links, read_descriptors, source_row

NAME_ROWS, RELATION_ROWS, TYPE_ROWS, DEFINITION_ROWS = 17_000_000, 60_000_000, 4_000_000, 450_000
SUPPLEMENTARY, OMIM, SNOMED = 320_000, 100_000, 360_000
ARCHIVE_BYTES = 2_000_000_000  # each .nlm, with the tables that ontosim does not read
PART_BYTES = 1 << 30
OTHERS = ["NCI", "MEDCIN", "LNC", "MSHFRE", "RXNORM", "MDR", "NCBI", "ICD10CM", "SCTSPA", "GO"]
TYPES = [
    "T047|B2.2.1.2.1|Disease or Syndrome",
    "T109|A1.4.1.2.1|Organic Chemical",
    "T033|A2.2|Finding",
]


class Generator:
    def __init__(self, descriptors: list[Descriptor], share: float) -> None:
        self.share = share
        self.descriptors = descriptors[: self.scaled(len(descriptors))]
        self.chance = random.Random(0)
        self.words = [word.strip(",") for d in descriptors for t in d.terms for word in t.split()]

    def scaled(self, count: int) -> int:
        return int(count * self.share)

    def text(self, fewest: int = 2, most: int = 6) -> str:
        return " ".join(self.chance.choices(self.words, k=self.chance.randint(fewest, most)))

    def with_own_ids(self, rows: str) -> str:
        """Or the tables would pack far better than real ones."""
        for same in ("A00000001", "A00000002", "R00000001", "L0000001", "S0000001"):
            rows = rows.replace(same, f"{same[0]}{self.chance.randrange(10**8):08}")
        return rows

    def chosen_names(self) -> Iterator[str]:
        """The rows of MSH, OMIM and SNOMEDCT_US, in the numbers that a real release has."""
        yield from atoms(self.descriptors)
        for digit, source, count, term_types in (
            (1, "MSH", SUPPLEMENTARY, ("NM", "CE")),
            (2, "OMIM", OMIM, ("PT", "ET")),
            (3, "SNOMEDCT_US", SNOMED, ("PT", "FN", "SY")),
        ):
            for n in range(self.scaled(count)):
                code = f"C{n + 100_000:09}" if source == "MSH" else str(n)
                for term_type in term_types:
                    yield atom(f"C{digit}{n:06}", source, term_type, code, self.text())

    def chosen_links(self) -> Iterator[str]:
        chance, headings = self.chance, range(len(self.descriptors))
        yield from links(self.descriptors)
        for n in headings:
            yield from (link(cui(n), cui(q), relation="AQ") for q in range(20))
        for n in range(self.scaled(SUPPLEMENTARY)):
            for heading in chance.sample(headings, 1 + n % 2):
                yield link(f"C1{n:06}", cui(heading), relation="RB", attribute="mapped_from")
        for n in range(self.scaled(OMIM)):
            yield from [link(f"C2{n:06}", f"C2{n // 50:06}", "OMIM")] * (n % 2)
            yield from [link(f"C2{n:06}", f"C2{chance.randrange(n + 1):06}", "OMIM", "RO")] * 2
        # A tree four wide, with up to four more parents from nearby: heavy multiple inheritance.
        for n in range(1, self.scaled(SNOMED)):
            first, more = (n - 1) // 4, chance.choice((0, 0, 1, 1, 2, 4))
            nearby = (max(first - chance.randrange(1, 2000), 0) for _ in range(more))
            for parent in {first, *nearby}:
                yield link(f"C3{n:06}", f"C3{parent:06}", "SNOMEDCT_US", attribute="inverse_isa")

    def write_mixed(self, path: Path, chosen: list[str], filler: list[str], rows: int) -> None:
        """Spreads the chosen rows evenly among other sources' rows, as sorting by CUI does."""
        missing = self.scaled(rows) - sum(text.count("\n") for text in chosen)
        per_filler = filler[0].count("\n")
        others = cycle(map(self.with_own_ids, filler))
        with path.open("w", encoding="utf-8") as file:
            written = 0
            for number, text in enumerate(chosen, 1):
                due = missing * number // len(chosen) // per_filler
                file.write(text + "".join(islice(others, due - written)))
                written = due

    def write_tables(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        numbers = range(10_000)
        names = [atom(f"C4{n:06}", OTHERS[n % 10], "PT", str(n), self.text()) for n in numbers]
        self.write_mixed(folder / "MRCONSO.RRF", list(self.chosen_names()), names, NAME_ROWS)
        edges = [
            link(f"C4{n:06}", f"C4{n // 3:06}", OTHERS[n % 10], attribute="inverse_isa")
            for n in numbers
        ]
        self.write_mixed(folder / "MRREL.RRF", list(self.chosen_links()), edges, RELATION_ROWS)
        with (folder / "MRSTY.RRF").open("w", encoding="utf-8") as file:
            for n in range(self.scaled(TYPE_ROWS)):
                file.write(f"C{1 + n % 4}{n // 4:06}|{TYPES[n % 3]}|AT{n:08}||\n")
        with (folder / "MRDEF.RRF").open("w", encoding="utf-8") as file:
            for n in range(self.scaled(DEFINITION_ROWS)):
                concept, source = (cui(n), "MSH") if n < len(self.descriptors) else (cui(0), "NCI")
                file.write(f"{concept}|A{n:08}|AT{n:08}||{source}|{self.text(10, 40)}.|N||\n")
        versions = (source_row(name, f"{name}2025", "Y") for name in ("MSH", "OMIM", "SNOMEDCT_US"))
        (folder / "MRSAB.RRF").write_text("".join(versions), encoding="utf-8")

    def write_full_release(self, tables: Path, path: Path) -> None:
        """Gzipped parts in two .nlm zips, in a deflated zip that has the installer too."""
        contents = (["MRCONSO", "MRDEF", "MRSAB", "MRSTY"], ["MRREL"])
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as release:
            for number, names in enumerate(contents, 1):
                archive = path.with_name(f"2025ab-{number}-meta.nlm")
                self.write_archive([tables / f"{name}.RRF" for name in names], archive)
                release.write(archive, f"2025AB-full/{archive.name}")
                archive.unlink()
            with (
                release.open("2025AB-full/mmsys.zip", "w") as file,
                zipfile.ZipFile(file, "w") as installer,
            ):
                installer.write(tables / "MRSAB.RRF", "config/2025AB/MRSAB.RRF")
                installer.writestr("config/2025AB/MRSTY.RRF", "")

    def write_archive(self, tables: list[Path], path: Path) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            for table in tables:
                size = self.scaled(PART_BYTES)
                with table.open("rb") as file:
                    for letter in "abcdefghij"[: table.stat().st_size // size + 1]:
                        part = gzip.compress(file.read(size), compresslevel=1)
                        archive.writestr(f"2025AB/META/{table.name}.a{letter}.gz", part)
            padding = self.chance.randbytes(1 << 20)
            room = self.scaled(ARCHIVE_BYTES) - path.stat().st_size
            with archive.open(f"2025AB/META/{path.stem}-other-tables.gz", "w") as file:
                file.writelines([padding] * (room // len(padding)))


def generate(data: Path, folder: Path, share: float = 1.0) -> None:
    """Writes FOLDER/META and FOLDER/full.zip."""
    generator = Generator(read_descriptors(data / "mesh" / "descriptors2024.tsv.gz"), share)
    generator.write_tables(folder / "META")
    generator.write_full_release(folder / "META", folder / "full.zip")


if __name__ == "__main__":
    generate(Path(sys.argv[1]), Path(sys.argv[2]), *map(float, sys.argv[3:]))
