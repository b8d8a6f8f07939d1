"""Names for the starter's MeSH that follow from those it has."""

import re

from loaders.starter.borrowed_names import DISEASES, BorrowedNames
from ontology_store.records import Rank

_SALT = re.compile(
    r"(\w{6,}) (?:(?:di)?hydro(?:chlor|brom)ide|sulfate|mesylate|maleate|tartrate|besylate"
    r"|fumarate|succinate|citrate|sodium|potassium|calcium)",
    re.IGNORECASE,
)
# These endings are as often part of a compound's own name, so they count in descriptors alone.
_ESTER = re.compile(
    r"([a-z]{7,}) (?:phosphate|acetate|bromide|palmitate|furoate|xinafoate|dimesylate)",
    re.IGNORECASE,
)
_CLASS = re.compile(r"([a-z]{7,}) compounds", re.IGNORECASE)
_ACID = re.compile(r"([a-z-]{2,}(?: [a-z]+)?|\S{3,})ic acid", re.IGNORECASE)
_DISEASE_OF = re.compile(r"([a-z]+) diseases?|([a-z]+o)pathy")
_HARMS = ("injury", "damage", "dysfunction", "impairment", "toxicity", "lesion", "complication")
# Infections, animals' diseases, and such as Acute Disease.
_OF_NO_ORGAN = ("C01", "C22", "C23")


def add_chemical_names(names: BorrowedNames) -> None:
    """Text names a drug without its salt, and an acid by its anion: valproate."""
    for record in names.records.values():
        is_descriptor = bool(record.tree_numbers)
        longer = _SALT.fullmatch(record.name)
        if is_descriptor and not longer:
            longer = _ESTER.fullmatch(record.name) or _CLASS.fullmatch(record.name)
        if longer:
            # Methyl is a group and no compound, and dextran is one of the Dextrans.
            if not longer[1].endswith("yl") and not names.named_by_mesh(f"{longer[1]}s"):
                names.add(record.id, [longer[1]], "rule")
        elif acid := _ACID.fullmatch(record.name):
            rank = Rank.SYNONYM if is_descriptor else Rank.BORROWED
            names.add(record.id, [f"{acid[1]}ate"], "rule", rank)


def add_harms(names: BorrowedNames) -> None:
    """MeSH files any harm to an organ under its diseases: "renal damage", "nephrotoxicity"."""
    for key, mesh_id in list(names.owners.items()):
        site = _DISEASE_OF.fullmatch(key)
        if site and names.records[mesh_id].tree_numbers and _is_of_an_organ(names, mesh_id):
            harms = [f"{site[1]} {harm}" for harm in _HARMS] if site[1] else [f"{site[2]}toxicity"]
            names.add(mesh_id, harms, "rule", Rank.NARROWER)


def _is_of_an_organ(names: BorrowedNames, mesh_id: str) -> bool:
    positions = [number for number in names.positions(mesh_id) if number.startswith(DISEASES)]
    return not all(number.startswith(_OF_NO_ORGAN) for number in positions)
