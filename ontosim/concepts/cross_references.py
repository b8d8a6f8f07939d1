"""From a concept to its counterparts in other vocabularies, whether or not the store has them."""

import re
from collections.abc import Iterable, Iterator

from ontology_store.reader import StoredOntology
from ontology_store.records import Match
from ontosim.concepts.results import CrossReference

# The formats whose ids have no prefix of their own, and the prefix that others cite them by.
_PREFIXES = {"mesh": "MESH", "umls": "UMLS", "icd10cm": "ICD10CM"}
_CUI = re.compile(r"C\d{7}")
_MESH_ID = re.compile(r"D\d{6}(\d{3})?|C\d{6}(\d{3})?")


def cross_references(
    stored: StoredOntology, number: int, alt_ids: list[str], ontologies: Iterable[StoredOntology]
) -> list[CrossReference]:
    """Those that either side states, and those by way of a shared id, such as a CUI.

    One is exact only if each step to it is. Exact ones come first.
    """
    own_id = _prefixed(stored, stored.concept(number).id)
    stated = _stated(stored, number, alt_ids, own_id)
    found = {id_: CrossReference(id_, "", None, is_exact) for id_, is_exact in stated.items()}
    for other in ontologies:
        if other is stored:
            continue
        counterparts: dict[int, bool] = {}
        for concept, is_exact in _counterparts(other, {own_id: True, **stated}):
            counterparts[concept] = counterparts.get(concept, False) or is_exact
        for concept, row in other.concepts(counterparts).items():
            id_ = _prefixed(other, row.id)
            found[id_] = CrossReference(id_, row.name, other.name, counterparts[concept])
    return sorted(found.values(), key=lambda one: (not one.exact, one.ontology is None, one.id))


def _stated(
    stored: StoredOntology, number: int, alt_ids: list[str], own_id: str
) -> dict[str, bool]:
    """The concept's ids in other vocabularies, and whether each is exact."""
    exact = {}
    for id_ in alt_ids:
        if _CUI.fullmatch(id_):
            id_ = f"UMLS:{id_}"
        elif _MESH_ID.fullmatch(id_):
            id_ = f"MESH:{id_}"
        if ":" in id_ and id_.partition(":")[0] != own_id.partition(":")[0]:
            exact[id_] = True
    return exact | {row.target: row.match == Match.EXACT for row in stored.xrefs_of([number])}


def _counterparts(other: StoredOntology, ids: dict[str, bool]) -> Iterator[tuple[int, bool]]:
    """The concepts of `other` that have or cite these ids. Two loose steps lead nowhere."""
    spellings = {id_: id_ for id_ in ids}
    for id_ in ids:
        prefix, _, code = id_.partition(":")
        if prefix in ("UMLS", "MESH", _PREFIXES.get(other.format)):
            spellings[code] = id_
    is_exact = {
        (concept, spellings[spelling]): True
        for spelling, concepts in other.find_ids(spellings).items()
        for concept in concepts
    }
    is_exact |= {
        (row.concept, row.target): row.match == Match.EXACT for row in other.find_xrefs(ids)
    }
    for (concept, id_), is_exact_there in is_exact.items():
        if ids[id_] or is_exact_there:
            yield concept, ids[id_] and is_exact_there


def _prefixed(stored: StoredOntology, id_: str) -> str:
    return f"{_PREFIXES[stored.format]}:{id_}" if stored.format in _PREFIXES else id_
