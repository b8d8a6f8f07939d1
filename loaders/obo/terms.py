"""What the two OBO formats share: terms, and how obsolete ones redirect."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ontology_store.records import AltId, Concept, Edge, Rank, Record


@dataclass
class Term:
    name: str = ""
    synonyms: list[tuple[str, Rank]] = field(default_factory=list)
    namespaces: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    relations: list[tuple[str, str]] = field(default_factory=list)
    alt_ids: list[str] = field(default_factory=list)
    xrefs: list[str] = field(default_factory=list)
    replaced_by: list[str] = field(default_factory=list)
    obsolete: bool = False


def synonym_rank(scope: str) -> Rank:
    return Rank.SYNONYM if "exact" in scope.lower() else Rank.ALIAS


def records(terms: Mapping[str, Term]) -> Iterator[Record]:
    """An obsolete term with no successor stays, outside the hierarchy, so that its id resolves."""
    redirects = {alt_id: [id_] for id_, term in terms.items() for alt_id in term.alt_ids}
    for id_, term in terms.items():
        if not term.obsolete:
            redirects.pop(id_, None)
        elif term.replaced_by:
            redirects[id_] = term.replaced_by

    def current(id_: str) -> list[str]:
        reached = [id_]
        for step in reached:
            reached += [target for target in redirects.get(step, ()) if target not in reached]
        return [end for end in reached if end not in redirects and end in terms]

    successors = {old: current(old) for old in redirects}
    for old, targets in successors.items():
        yield from (AltId(old, target) for target in targets)
    for id_, term in terms.items():
        if successors.get(id_):
            continue
        if term.obsolete:
            yield Concept(id_, term.name or id_, types=["obsolete"], taxonomy=None)
            continue
        yield Concept(id_, term.name or id_, term.synonyms, list(dict.fromkeys(term.namespaces)))
        for parent in term.parents:
            yield from (Edge(id_, target) for target in successors.get(parent) or [parent])
        for relation, target in term.relations:
            yield Edge(id_, target, relation, hierarchical=False)
        for xref in term.xrefs:
            prefix, _, code = xref.partition(":")
            if prefix.upper() in ("UMLS", "UMLS_CUI", "MESH", "MSH"):
                yield AltId(code, id_)
