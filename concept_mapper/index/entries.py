"""A name of a concept, with what the ranker wants to know of both."""

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from ontology_store.reader import NameRow
from ontology_store.records import NameKind, Rank


class Trust(IntEnum):
    """Whose name it is, and whether it means just the concept."""

    USER = 0
    LABEL = 1
    SYNONYM = 2
    BORROWED = 3
    BRAND = 4
    ALIAS = 5  # an unofficial symbol, or a name that is only related
    NARROWER = 6


class Group(IntEnum):
    DISORDER = 0  # or a concept with no semantic type, whose ontology the user chose
    CHEMICAL = 1
    GENE = 2
    OTHER = 3


class Entry(NamedTuple):
    name: str
    trust: int
    ontology: int  # its place in the index's list
    concept: int
    label: int  # the number of the concept's preferred name
    group: int
    name_count: int
    generality: int  # 0 for a leaf, 100 for the root
    is_supplementary: int  # one of MeSH's supplementary records

    @property
    def key(self) -> tuple[int, int]:
        """The same for all the names of a concept."""
        return self.ontology, self.concept

    @property
    def may_be_brand(self) -> bool:
        """Lists of drug names seldom mark their brands, some of which are ordinary words."""
        is_borrowed_drug = self.trust == Trust.BORROWED and self.group == Group.CHEMICAL
        return is_borrowed_drug or self.trust == Trust.BRAND


# MeSH's categories, and UMLS's semantic types by McCray et al.'s (2001) groups.
_DISORDERS = {"Diseases", "Psychiatry and Psychology", "T019", "T020", "T033", "T037", "T046"}
_DISORDERS |= {"T047", "T048", "T049", "T050", "T184", "T190", "T191"}
_CHEMICALS = {"Chemicals and Drugs", "T103", "T104", "T109", "T114", "T116", "T121", "T122"}
_CHEMICALS |= {"T123", "T125", "T126", "T127", "T129", "T130", "T131", "T195", "T196", "T197"}
_CHEMICALS |= {"T120", "T192", "T200"}
_TRUST_BY_KIND = {
    NameKind.USER: Trust.USER,
    NameKind.BRAND: Trust.BRAND,
    NameKind.RELATED: Trust.ALIAS,
    NameKind.BROADER: Trust.ALIAS,
    NameKind.NARROWER: Trust.NARROWER,
}
_TRUST_BY_RANK = {
    Rank.LABEL: Trust.LABEL,
    Rank.SYNONYM: Trust.SYNONYM,
    Rank.BORROWED: Trust.BORROWED,
    Rank.ALIAS: Trust.ALIAS,
    Rank.BORROWED_ALIAS: Trust.ALIAS,
    Rank.NARROWER: Trust.NARROWER,
    Rank.INFLECTION: Trust.BORROWED,
}


def trust_of(name: NameRow) -> Trust:
    return _TRUST_BY_KIND.get(name.kind, _TRUST_BY_RANK[name.rank])  # type: ignore[call-overload, index]


def group_of(ontology_format: str, types: Collection[str]) -> Group:
    if ontology_format == "genes" or "T028" in types:
        return Group.GENE
    if not _CHEMICALS.isdisjoint(types):
        return Group.CHEMICAL
    if not _DISORDERS.isdisjoint(types) or ontology_format not in ("mesh", "umls"):
        return Group.DISORDER
    return Group.OTHER
