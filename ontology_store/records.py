"""What a loader yields and the store's writer takes."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple


class Rank(IntEnum):
    """How far a name is trusted. Where concepts share a name, the lowest rank wins."""

    LABEL = 0
    SYNONYM = 1
    BORROWED = 2  # from a cross-reference
    ALIAS = 3  # an unofficial or former symbol, or a related term
    BORROWED_ALIAS = 4
    NARROWER = 5  # names something that the ontology lacks, of which this is the nearest concept
    INFLECTION = 6  # an irregular form, such as "mice"


class Concept(NamedTuple):
    """A concept. A second record with the same id adds to the first."""

    id: str
    name: str
    synonyms: Sequence[tuple[str, Rank]] = ()
    types: Sequence[str] = ()
    # Its nodes, such as MeSH tree numbers. With none, it has one node, keyed by its id.
    positions: Sequence[str] = ()
    # None keeps it outside every taxonomy, unless an edge ties it to the unnamed one.
    taxonomy: str | None = ""
    sources: Sequence[str] = ()


class Heading(NamedTuple):
    """A node that gives structure but is no concept, such as a MeSH category."""

    key: str
    label: str


class AltId(NamedTuple):
    """Another id for a concept: retired, merged or from another vocabulary."""

    id: str
    concept: str


class Edge(NamedTuple):
    """Each end is a node's key, or a concept's id, which stands for all its nodes."""

    child: str
    parent: str
    relation: str = "is_a"
    hierarchical: bool = True
    source: str = ""
    attribute: str = ""


class Provenance(NamedTuple):
    format: str
    source: str
    version: str
    licence: str


Record = Concept | Heading | AltId | Edge | Provenance


def name_key(text: str) -> str:
    """The form in which names are looked up."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.replace("_", " ").casefold().split())
