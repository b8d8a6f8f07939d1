"""What a loader yields and the store's writer takes."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum, StrEnum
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


class NameKind(StrEnum):
    """What a name is, as evidence for the mapper."""

    PREFERRED = "preferred"
    EXACT = "exact"
    RELATED = "related"
    BROADER = "broader"  # the name means more than the concept does
    NARROWER = "narrower"  # the name means a kind or a part of the concept
    ABBREVIATION = "abbreviation"
    BRAND = "brand"
    LAY = "lay"
    INFLECTION = "inflection"
    USER = "user"


KIND_BY_RANK = {
    Rank.LABEL: NameKind.PREFERRED,
    Rank.SYNONYM: NameKind.EXACT,
    Rank.BORROWED: NameKind.EXACT,
    Rank.ALIAS: NameKind.RELATED,
    Rank.BORROWED_ALIAS: NameKind.RELATED,
    Rank.NARROWER: NameKind.NARROWER,
    Rank.INFLECTION: NameKind.INFLECTION,
}


class Name(NamedTuple):
    text: str
    rank: Rank = Rank.SYNONYM
    kind: NameKind | None = None  # None where the rank says it all
    term_type: str = ""  # the source's own word for it, such as UMLS's TTY
    sources: Sequence[str] = ()  # the vocabularies that give it


class Concept(NamedTuple):
    """A concept. A second record with the same id adds to the first."""

    id: str
    name: str
    # To give the details of `name` itself, put it first here too, with the rank LABEL.
    synonyms: Sequence[Name] = ()
    types: Sequence[str] = ()
    # Its nodes, such as MeSH tree numbers. With none, it has one node, keyed by its id.
    positions: Sequence[str] = ()
    # None keeps it outside every taxonomy, unless an edge ties it to the unnamed one.
    taxonomy: str | None = ""
    sources: Sequence[str] = ()
    definition: str = ""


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


class Label(NamedTuple):
    """The name of an edge's end that is no concept here, such as a drug class from ChEBI."""

    id: str
    name: str


class Match(StrEnum):
    """What the target of a cross-reference is to the concept that has it."""

    EXACT = "exact"
    BROADER = "broader"
    NARROWER = "narrower"
    RELATED = "related"


class CrossReference(NamedTuple):
    """A concept's counterpart in another vocabulary. Unlike an AltId, it is not the concept."""

    concept: str
    target: str  # PREFIX:code, such as MESH:D003920, UMLS:C0011849 or ICD10CM:E11.9
    match: Match = Match.EXACT


class Provenance(NamedTuple):
    format: str
    source: str
    version: str
    licence: str


Record = Concept | Heading | AltId | Edge | Label | CrossReference | Provenance


class AnnotationSet(NamedTuple):
    """A disease, gene or patient with its concepts. It is added to an ontology that is built."""

    id: str
    name: str
    members: Sequence[str]  # ids, which unlike numbers outlast a rebuild
    frequencies: Sequence[float | None] = ()  # of each member, where the source has any
    excluded: Sequence[str] = ()  # ids of the concepts that it is stated to lack


class UserName(NamedTuple):
    """A user's own synonym or abbreviation. It is added to an ontology that is built."""

    text: str
    concept: str


def name_key(text: str) -> str:
    """The form in which names are looked up."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.replace("_", " ").casefold().split())
