"""How much of MeSH's vocabulary the starter set has, and how much of ICD-10-CM it maps.

python scripts/measure_starter.py DATA STORE
"""

import gzip
import sys
from collections import Counter, defaultdict
from pathlib import Path

from ontology_store.reader import Database, StoredOntology
from ontology_store.records import name_key


def entry_terms(mesh: StoredOntology, descriptors: Path) -> Counter[str]:
    """NLM's names of diseases and chemicals, by where the most trusted name of that spelling leads."""
    expected = defaultdict(set)
    with gzip.open(descriptors, "rt", encoding="utf-8") as lines:
        for line in lines:
            id_, name, terms, tree_numbers = line.rstrip("\n").split("\t")
            if any(number.startswith(("C", "D", "F03")) for number in tree_numbers.split("|")):
                for text in filter(None, [name, *terms.split("|")]):
                    expected[name_key(text)].add(mesh.concept_numbers[id_])
    found = mesh.find_names(expected)
    outcomes = Counter(missing=len(expected) - len(found))
    for key, rows in found.items():
        first = min(rows, key=lambda row: row.rank)
        outcomes["right" if first.concept in expected[key] else "wrong"] += 1
    return outcomes


def mapped_codes(icd: StoredOntology) -> Counter[str]:
    """The codes of diseases and symptoms, chapters A to R, by their match in MeSH."""
    numbers = [n for code, n in icd.concept_numbers.items() if code < "S" and "-" not in code]
    outcomes = Counter(row.match for row in icd.xrefs_of(numbers))
    return outcomes + Counter(none=len(numbers) - outcomes.total())


def show(title: str, outcomes: Counter[str]) -> None:
    shares = ", ".join(f"{name} {count / outcomes.total():.1%}" for name, count in outcomes.items())
    print(f"{outcomes.total():,} {title}: {shares}")


if __name__ == "__main__":
    data, store = map(Path, sys.argv[1:])
    ontologies = Database(store).ontologies
    show("names", entry_terms(ontologies["mesh"], data / "mesh" / "descriptors2024.tsv.gz"))
    show("codes", mapped_codes(ontologies["icd10cm"]))
