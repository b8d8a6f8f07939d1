"""MRREL: the links between CUIs."""

from collections.abc import Iterator
from sys import intern

from loaders.umls.atoms import Atoms
from loaders.umls.rrf import RrfTable
from loaders.umls.selection import Selection
from ontology_store.errors import InputError
from ontology_store.records import Edge

# REL says what CUI2 is to CUI1. Each link is stored both ways, and kept here under its upward name.
UPWARD = {"PAR": "PAR", "CHD": "PAR", "RB": "RB", "RN": "RB"}
SIDEWAYS = ("RO", "RQ", "RL", "RU", "SY", "SIB", "AQ", "QB")
# From a supplementary concept of MeSH to its descriptor. It is loaded whatever is selected.
MAPPING = "mapped_to"
MAPPING_ATTRIBUTES = ("mapped_from", "mapped_to")


def read_edges(table: RrfTable, atoms: Atoms, selection: Selection) -> Iterator[Edge]:
    named = atoms.by_cui
    # (child, parent, relation, source) to the RELA values of its upward and downward rows
    links: dict[tuple[str, str, str, str], tuple[str, ...]] = {}
    mappings: dict[tuple[str, str], None] = {}
    for row in table.rows(selection.sources):
        relation, attribute, source = row[3], row[7], row[10]
        maps = attribute in MAPPING_ATTRIBUTES and source == "MSH" and relation in UPWARD
        if not (maps or relation in selection.relations) or source not in selection.sources:
            continue
        child, parent = (row[4], row[0]) if relation in ("CHD", "RN") else (row[0], row[4])
        if row[14] != "N" or child == parent:
            continue
        child, parent = intern(child), intern(parent)
        if maps and child in atoms.supplementary and parent in named:
            mappings[child, parent] = None
        elif relation not in selection.relations:
            continue
        elif relation in UPWARD or (child in named and parent in named):
            key = (child, parent, UPWARD.get(relation) or intern(relation), intern(source))
            attributes = links.setdefault(key, ())
            if attribute and attribute not in attributes:
                links[key] = (*attributes, intern(attribute))
    if not any(child in named for child, *_ in links):
        raise InputError(
            f"{table.parts[0].label} has no {','.join(selection.relations)} rows from "
            f"{', '.join(sorted(selection.sources))}. Choose other relations with --rel, "
            "such as RB,RN."
        )

    for (child, parent, relation, source), attributes in links.items():
        # A qualifier is no concept here, but its links count in UMLS::Similarity's graph.
        hierarchical = relation in UPWARD and child in named
        attribute = intern("|".join(sorted(attributes)))
        yield Edge(child, parent, relation, hierarchical, source, attribute)
    for child, parent in mappings:
        yield Edge(child, parent, MAPPING, source="MSH")
    placed = {child for child, _, relation, source in links if (relation, source) == ("PAR", "MSH")}
    for cui, mesh_id in atoms.non_preferred:
        if atoms.headings.get(mesh_id, cui) != cui and cui not in placed:
            yield Edge(cui, atoms.headings[mesh_id], "entry_concept_of", source="MSH")
