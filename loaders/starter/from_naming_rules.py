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
_ACID = re.compile(r"(\S{3,})ic acid", re.IGNORECASE)
_DISEASE_OF = re.compile(r"([a-z]+) diseases?|([a-z]+o)pathy")
_HARMS = ("injury", "damage", "dysfunction", "impairment", "toxicity", "lesion")


def add_chemical_names(names: BorrowedNames) -> None:
    """Text names a drug without its salt, and an acid by its anion: valproate."""
    for record in names.records.values():
        if salt := _SALT.fullmatch(record.name):
            names.add(record.id, [salt[1]], "rule")
        elif record.tree_numbers and (ester := _ESTER.fullmatch(record.name)):
            if not ester[1].endswith("yl"):  # ethyl, carbamyl: a group, and no compound
                names.add(record.id, [ester[1]], "rule")
        elif record.tree_numbers and (acid := _ACID.fullmatch(record.name)):
            names.add(record.id, [f"{acid[1]}ate"], "rule", Rank.SYNONYM)


def add_harms(names: BorrowedNames) -> None:
    """MeSH files any harm to an organ under its diseases: "renal damage", "nephrotoxicity"."""
    for key, mesh_id in list(names.owners.items()):
        site = _DISEASE_OF.fullmatch(key)
        if site and names.records[mesh_id].tree_numbers and names.lies_in(mesh_id, DISEASES):
            harms = [f"{site[1]} {harm}" for harm in _HARMS] if site[1] else [f"{site[2]}toxicity"]
            names.add(mesh_id, harms, "rule", Rank.NARROWER)
