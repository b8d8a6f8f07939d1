"""Lay a MeSH table out as a UMLS release under made-up CUIs, with the quirks of a real one.

Usage: python scripts/mesh_as_rrf.py DESCRIPTORS.tsv[.gz] FOLDER

The table has an id, a name, terms and tree numbers, the last two joined by "|". No UMLS row may
be shared, so this is what the UMLS loader is tested on.
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from loaders.files import File
from loaders.mesh.tree import CATEGORIES
from loaders.text import lines

# Real CUIs are far below these.
MESH_ROOT, DESCRIPTORS, TOPICAL, OMIM_ROOT = (f"C999000{n}" for n in range(4))
QUALIFIER, QUALIFIER_PARENT, RETIRED, DELETED, OTHER_SOURCE = (f"C999001{n}" for n in range(5))
OMIM_HEADING, OMIM_FINDING, OMIM_SIBLING, OMIM_DISEASE = (f"C999002{n}" for n in range(4))
_INVERSE = {"PAR": "CHD", "RB": "RN", "RO": "RO", "AQ": "QB"}
_INVERSE_ATTRIBUTE = {
    "mapped_from": "mapped_to",
    "inverse_isa": "isa",
    "has_manifestation": "manifestation_of",
}


class Descriptor(NamedTuple):
    id: str
    name: str
    terms: list[str]
    tree_numbers: list[str]


def read_descriptors(path: Path) -> list[Descriptor]:
    rows = (line.rstrip("\n").split("\t") for _, line in lines(File.at(path)))
    return [
        Descriptor(r[0], r[1], *(cell.split("|") if cell else [] for cell in r[2:4])) for r in rows
    ]


def cui(number: int, kind: int = 0) -> str:
    """Kind 0 is a descriptor, 1 its non-preferred concept, 2 a supplementary concept under it."""
    return f"C9{kind}{number:05}"


def atom(
    concept: str,
    source: str,
    term_type: str,
    code: str,
    text: str,
    flags: str = "P|PF|Y",
    language: str = "ENG",
    suppress: str = "N",
) -> str:
    status, variant, preferred = flags.split("|")
    descriptor = code if source == "MSH" else ""
    return (
        f"{concept}|{language}|{status}|L0000001|{variant}|S0000001|{preferred}|A00000001||M0000001|"
        f"{descriptor}|{source}|{term_type}|{code}|{text}|0|{suppress}|256|\n"
    )


def link(
    low: str,
    high: str,
    source: str = "MSH",
    relation: str = "PAR",
    attribute: str = "",
    suppress: str = "N",
) -> str:
    """Both of a link's rows. REL says what the second CUI is to the first."""
    rest = f"R00000001||{source}|{source}|||{suppress}||\n"
    inverse = f"{_INVERSE[relation]}|{low}|A00000002|AUI|{_INVERSE_ATTRIBUTE.get(attribute, '')}"
    return (
        f"{low}|A00000002|AUI|{relation}|{high}|A00000001|AUI|{attribute}|{rest}"
        f"{high}|A00000001|AUI|{inverse}|{rest}"
    )


def _category(letter: str) -> str:
    return f"C99901{ord(letter)}"


def atoms(descriptors: list[Descriptor]) -> Iterator[str]:
    yield atom(MESH_ROOT, "SRC", "RHT", "V-MSH", "MeSH")
    yield atom(DESCRIPTORS, "MSH", "HT", "U000001", "MeSH Descriptors")
    yield atom(TOPICAL, "MSH", "HT", "U000002", "Topical Descriptor")
    for letter in sorted({number[0] for d in descriptors for number in d.tree_numbers}):
        yield atom(
            _category(letter),
            "MSH",
            "HT",
            f"U0001{ord(letter)}",
            f"{CATEGORIES[letter]} (category)",
        )
    for n, (id_, name, terms, _) in enumerate(descriptors):
        for term in terms:
            yield atom(cui(n), "MSH", "ET", id_, term, "S|PF|Y")
        # Another source holds every tenth concept's preferred name.
        yield atom(cui(n), "MSH", "MH", id_, name, "P|PF|N" if n % 10 == 0 else "P|PF|Y")
        if n % 10 == 0:
            yield atom(cui(n), "NCI", "PT", f"C{n}", f"{name} as NCI has it")
            yield atom(cui(n), "MSHFRE", "MH", id_, f"{name} en français", language="FRE")
            yield atom(cui(n), "MSH", "ET", id_, f"withdrawn {name}", "S|PF|Y", suppress="O")
            yield atom(cui(n, 1), "MSH", "PEP", id_, f'"narrow {name}')
            yield atom(cui(n, 2), "MSH", "NM", f"C{n:06}", f"supplement to {name}")
    yield atom(QUALIFIER, "MSH", "TQ", "Q000001", "a qualifier")
    yield atom(QUALIFIER_PARENT, "MSH", "TQ", "Q000002", "its parent qualifier")
    yield atom(OTHER_SOURCE, "NCI", "PT", "C1", "NA")
    yield atom(OMIM_ROOT, "SRC", "RHT", "V-OMIM", "OMIM")
    yield atom(OMIM_HEADING, "OMIM", "HT", "MTHU000001", "INVENTED HEADING")
    yield atom(OMIM_FINDING, "OMIM", "PTCS", "MTHU000002", "Invented finding")
    yield atom(OMIM_SIBLING, "OMIM", "PTCS", "MTHU000003", "Second invented finding")
    yield atom(OMIM_DISEASE, "OMIM", "PT", "999999", "INVENTED SYNDROME")


def links(descriptors: list[Descriptor]) -> Iterator[str]:
    at = {number: cui(n) for n, d in enumerate(descriptors) for number in d.tree_numbers}
    yield link(DESCRIPTORS, MESH_ROOT) + link(TOPICAL, DESCRIPTORS)
    yield from (link(_category(letter), TOPICAL) for letter in sorted({number[0] for number in at}))
    for number, child in at.items():  # a pair of CUIs repeats once for each position
        yield link(child, at.get(number.rpartition(".")[0]) or _category(number[0]))
    for n in range(0, len(descriptors), 10):
        yield link(cui(n, 2), cui(n), relation="RB", attribute="mapped_from")
        # A non-preferred concept has no PAR row, and may be broader than its heading.
        yield link(*(cui(n, 1), cui(n))[:: 1 if n % 20 else -1], relation="RB")
        yield link(cui(n), cui(n))
        yield link(cui(n), QUALIFIER, relation="AQ")
        yield link(cui(n), OTHER_SOURCE, "NCI", attribute="inverse_isa")
        yield link(cui(n), cui(1), suppress="O")
    yield link(cui(1), cui(2), relation="RB", attribute="inverse_isa")
    yield link(QUALIFIER, QUALIFIER_PARENT)
    yield link(OMIM_HEADING, OMIM_ROOT, "OMIM")
    yield link(OMIM_FINDING, OMIM_HEADING, "OMIM") + link(OMIM_SIBLING, OMIM_HEADING, "OMIM")
    yield link(OMIM_DISEASE, OMIM_FINDING, "OMIM", "RO", "has_manifestation")


def source_row(source: str, version: str, current: str, root: str = "") -> str:
    return "|".join(["", root, version, source, *[""] * 17, current, "Y", "", ""]) + "|\n"


def write_release(descriptors: list[Descriptor], folder: Path) -> None:
    def write(name: str, rows: Iterable[str], line_end: str = "\n") -> None:
        with (folder / f"{name}.RRF").open("w", encoding="utf-8", newline=line_end) as file:
            file.writelines(rows)

    folder.mkdir(parents=True, exist_ok=True)
    write("MRCONSO", atoms(descriptors), "\r\n")
    write("MRREL", links(descriptors))
    diseases = (n for n, d in enumerate(descriptors) if any(t[0] == "C" for t in d.tree_numbers))
    write(
        "MRSTY", (f"{cui(n)}|T047|B2.2.1.2.1|Disease or Syndrome|AT00000001||\n" for n in diseases)
    )
    versions = [("MSH", "MSH2023", "N"), ("MSH", "MSH2024", "Y"), ("OMIM", "OMIM2024", "Y")]
    write("MRSAB", (source_row(*version) for version in versions))
    definitions = [
        ("NCI", "As NCI has it."),
        ("MSHFRE", "En français."),
        ("MSH", "As MeSH has it."),
    ]
    write(
        "MRDEF", (f"{cui(0)}|A00000001|AT00000002||{sab}|{text}|N||\n" for sab, text in definitions)
    )
    write("MRCUI", [f"{RETIRED}|2020AA|SY|||{cui(1)}|Y|\n", f"{DELETED}|2020AA|DEL|||||\n"])


if __name__ == "__main__":
    write_release(read_descriptors(Path(sys.argv[1])), Path(sys.argv[2]))
