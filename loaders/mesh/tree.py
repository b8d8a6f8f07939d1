"""MeSH records laid out over tree positions.

Merging a descriptor's positions into one node would give a quarter of MeSH false ancestors:
Eyebrows would fall under Sense Organs, by way of Eye.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ontology_store.records import AltId, Concept, Edge, Heading, Name, Record

log = logging.getLogger("ontosim")

LICENCE = "Courtesy of the U.S. National Library of Medicine, under its MeSH terms and conditions"
ROOT = "(MeSH)"
ACTION = "pharmacological_action"
CATEGORIES = {
    "A": "Anatomy",
    "B": "Organisms",
    "C": "Diseases",
    "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
    "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes",
    "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena",
    "J": "Technology, Industry, and Agriculture",
    "K": "Humanities",
    "L": "Information Science",
    "M": "Named Groups",
    "N": "Health Care",
    "V": "Publication Characteristics",
    "Z": "Geographicals",
}


class MeshRecord(NamedTuple):
    """A descriptor has tree numbers; a supplementary record maps to descriptors' ids or names."""

    id: str
    name: str
    synonyms: Sequence[Name] = ()
    tree_numbers: Sequence[str] = ()
    mapped_to: Sequence[str] = ()
    types: Sequence[str] = ()
    definition: str = ""
    actions: Sequence[str] = ()  # pharmacological actions, by descriptors' ids or names


def lay_out(records: Iterable[MeshRecord]) -> Iterator[Record]:
    """Each concept's categories, such as Diseases, count among its semantic types."""
    categories: dict[str, list[str]] = {}
    ids_by_name: dict[str, str] = {}
    positions: dict[str, None] = {}
    waiting, actions = [], []
    for record in records:
        actions += [(record.id, action) for action in record.actions]
        if not record.mapped_to:
            categories[record.id] = sorted({_category(number) for number in record.tree_numbers})
            ids_by_name[record.name] = record.id
            positions.update(dict.fromkeys(record.tree_numbers))
            yield _concept(record, categories[record.id])
            yield from (AltId(number, record.id) for number in record.tree_numbers)
        elif all(target in categories for target in record.mapped_to):
            yield from _supplementary(record, categories)
        else:
            waiting.append(record)
    stranded = []
    for record in waiting:
        targets = [ids_by_name.get(target, target) for target in record.mapped_to]
        yield from _supplementary(record._replace(mapped_to=targets), categories)
        if not any(target in categories for target in targets):
            stranded.append(record.id)
    if stranded:
        log.warning(
            "%d supplementary records, such as %s, map to no loaded descriptor and lie outside "
            "the hierarchy. Build from the descriptor file as well.",
            len(stranded),
            stranded[0],
        )
    yield from _tree(positions)
    for id_, action in actions:
        yield Edge(id_, ids_by_name.get(action, action), ACTION, hierarchical=False)


def _concept(record: MeshRecord, categories: list[str]) -> Concept:
    return Concept(
        record.id,
        record.name,
        record.synonyms,
        [*record.types, *categories],
        record.tree_numbers,
        taxonomy=None,
        definition=record.definition,
    )


def _supplementary(record: MeshRecord, categories: dict[str, list[str]]) -> Iterator[Record]:
    placed = [target for target in record.mapped_to if categories.get(target)]
    inherited = sorted({category for target in placed for category in categories[target]})
    yield _concept(record, inherited)
    for target in placed:
        yield Edge(record.id, target, "mapped_to")


def _category(tree_number: str) -> str:
    return CATEGORIES.get(tree_number[0], tree_number[0])


def _tree(positions: dict[str, None]) -> Iterator[Record]:
    """The root, the categories and any position that an excerpt lacks have no record."""
    waiting = list(positions)
    for position in waiting:
        if position == ROOT:
            continue
        is_category = position.startswith("(")
        parent = ROOT if is_category else position.rpartition(".")[0] or f"({position[0]})"
        yield Edge(position, parent)
        if parent not in positions:
            positions[parent] = None
            waiting.append(parent)
            label = _category(parent[1]) if parent.startswith("(") else parent
            yield Heading(parent, "MeSH" if parent == ROOT else label)
