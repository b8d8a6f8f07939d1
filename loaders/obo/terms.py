"""What the OBO formats share: terms, their names and references, and how obsolete ones redirect."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ontology_store.errors import unknown_choice
from ontology_store.records import (
    AltId,
    Concept,
    CrossReference,
    Edge,
    Match,
    Name,
    NameKind,
    Rank,
    Record,
)

log = logging.getLogger("ontosim")

IS_A = "is_a"
_OBO_IRI = re.compile(r"https?://purl\.obolibrary\.org/obo/([A-Za-z][A-Za-z0-9]*)_(.+)")
_OTHER_IRI = re.compile(r"https?://.*[/#]([A-Za-z][A-Za-z0-9]*)_(\d+)")
_RELATION_NAMES = {"BFO:0000050": "part_of", "BFO:0000051": "has_part"}
# Words of a synonym's type or scope. OMO:0003000 is the standard id of "abbreviation".
_NAME_KINDS = {
    "abbreviation": NameKind.ABBREVIATION,
    "acronym": NameKind.ABBREVIATION,
    "0003000": NameKind.ABBREVIATION,
    "brand": NameKind.BRAND,
    "layperson": NameKind.LAY,
    "broad": NameKind.BROADER,
    "narrow": NameKind.NARROWER,
}
# Mondo's and SKOS's words in a cross-reference's qualifiers. The first that is found counts.
_MATCHES = {
    Match.EXACT: re.compile("equivalent|exactmatch"),
    Match.BROADER: re.compile("isnarrowerthan|subclassof|broadmatch"),
    Match.NARROWER: re.compile("isbroaderthan|superclassof|narrowmatch"),
    Match.RELATED: re.compile("relatedto|relatedmatch|closematch|siblingof|otherhierarchy"),
}
_PREFIXES = {
    "MESH": "MESH",
    "MSH": "MESH",
    "UMLS": "UMLS",
    "UMLS_CUI": "UMLS",
    "NCI": "NCIT",
    "NCIT": "NCIT",
    "SCTID": "SNOMEDCT_US",
}
# By custom a plain reference to one of these names the same concept, so it serves as an id.
_IDENTIFYING = ("MESH:", "UMLS:")


class Xref(NamedTuple):
    target: str
    match: Match | None = None  # None where the file does not say


@dataclass
class Term:
    name: str = ""
    definition: str = ""
    synonyms: list[Name] = field(default_factory=list)
    namespaces: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    relations: list[tuple[str, str]] = field(default_factory=list)
    alt_ids: list[str] = field(default_factory=list)
    xrefs: list[Xref] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)
    obsolete: bool = False


def compact(id_: str) -> str:
    """http://purl.obolibrary.org/obo/HP_0000118 is HP:0000118, and so for others' IRIs."""
    found = _OBO_IRI.fullmatch(id_) or _OTHER_IRI.fullmatch(id_)
    return f"{found[1]}:{found[2]}" if found else id_


def term_for(id_: str, terms: defaultdict[str, Term]) -> Term:
    """The term under its short id. An IRI that cannot be told from that id resolves too."""
    term = terms[compact(id_)]
    if _OTHER_IRI.fullmatch(id_) and not _OBO_IRI.fullmatch(id_):
        term.alt_ids.append(id_)
    return term


def synonym(text: str, scope: str, type_: str) -> Name:
    words = f"{type_} {scope}".lower()
    kind = next((kind for word, kind in _NAME_KINDS.items() if word in words), None)
    return Name(text, Rank.SYNONYM if "exact" in scope.lower() else Rank.ALIAS, kind)


def xref(target: str, qualifiers: str = "") -> Xref:
    prefix, colon, code = compact(target).partition(":")
    prefix = re.sub(r"_\d{4}_\d\d_\d\d$", "", prefix)  # SNOMEDCT_US_2023_03_01
    target = _PREFIXES.get(prefix.upper(), prefix) + colon + code
    for match, words in _MATCHES.items():
        if words.search(qualifiers.lower()):
            return Xref(target, match)
    return Xref(target)


def records(terms: Mapping[str, Term], hierarchy: Collection[str] = (IS_A,)) -> Iterator[Record]:
    """The relations named in `hierarchy` make it. The others are kept beside it.

    An obsolete term with no successor stays, outside the hierarchy, so that its id resolves.
    """
    successors = _successors(terms)
    claims = _Claims(terms)
    edge_counts: Counter[str] = Counter()
    for old, targets in successors.items():
        yield from (AltId(old, target) for target in targets)
    for id_, term in terms.items():
        if successors.get(id_):
            continue
        name = term.name or id_
        if term.obsolete:
            yield Concept(id_, name, types=["obsolete"], taxonomy=None, definition=term.definition)
            continue
        types = list(dict.fromkeys(term.namespaces))
        yield Concept(id_, name, term.synonyms, types, definition=term.definition)
        for relation, written in [(IS_A, parent) for parent in term.parents] + term.relations:
            relation, target = _RELATION_NAMES.get(relation, relation), _id_of(written, terms)
            edge_counts[relation] += 1
            for current in successors.get(target) or [target]:
                yield Edge(id_, current, relation, hierarchical=relation in hierarchy)
        for reference in term.xrefs:
            yield from claims.records(id_, reference)
    _check_hierarchy(hierarchy, edge_counts)


def _id_of(written: str, terms: Mapping[str, Term]) -> str:
    """Files refer to HP:0000118 by its IRI too, and as HP_0000118."""
    if written in terms:
        return written
    with_colon = written.replace("_", ":", 1)
    return with_colon if with_colon in terms else compact(written)


def _successors(terms: Mapping[str, Term]) -> dict[str, list[str]]:
    """For each alternative or replaced id, the current terms that it leads to."""
    redirects = {alt_id: [id_] for id_, term in terms.items() for alt_id in term.alt_ids}
    for id_, term in terms.items():
        if not term.obsolete:
            redirects.pop(id_, None)
        elif term.replaced_by:
            redirects[id_] = [_id_of(written, terms) for written in term.replaced_by]

    def current(id_: str) -> list[str]:
        reached = [id_]
        for step in reached:
            reached += [target for target in redirects.get(step, ()) if target not in reached]
        return [end for end in reached if end not in redirects and end in terms]

    return {old: current(old) for old in redirects}


class _Claims:
    """Decides what a cross-reference means where the file does not say."""

    def __init__(self, terms: Mapping[str, Term]) -> None:
        live = [set(term.xrefs) for term in terms.values() if not term.obsolete]
        self._counts = Counter(reference for xrefs in live for reference in xrefs)

    def records(self, id_: str, reference: Xref) -> Iterator[Record]:
        target, match = reference
        if ":" not in target or "://" in target:
            return
        is_id = target.startswith(_IDENTIFYING) and match in (Match.EXACT, None)
        if match is None:
            is_id = is_id and not self._counts[Xref(target, Match.EXACT)]
            match = Match.EXACT if is_id and self._counts[reference] == 1 else Match.RELATED
        if is_id:
            yield AltId(target.partition(":")[2], id_)
        yield CrossReference(id_, target, match)


def _check_hierarchy(hierarchy: Collection[str], edge_counts: Counter[str]) -> None:
    for relation in hierarchy:
        if relation != IS_A and relation not in edge_counts:
            raise unknown_choice("relation", relation, sorted({IS_A, *edge_counts}))
    others = [(name, count) for name, count in edge_counts.most_common() if name not in hierarchy]
    if others:
        example = "part_of" if "part_of" in dict(others) else "NAME"
        log.warning(
            "Kept as relations, but left out of the hierarchy: %s%s. To score over one, build "
            "with --hierarchy %s.",
            ", ".join(f"{name} ({count:,})" for name, count in others[:5]),
            f" and {len(others) - 5} more" if len(others) > 5 else "",
            ",".join([*hierarchy, example]),
        )
