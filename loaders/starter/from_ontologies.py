"""What other ontologies lend to the starter's MeSH: names, definitions, CUIs, cross-references."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from loaders.obo.terms import Term
from loaders.starter.borrowed_names import DISEASES, BorrowedNames
from ontology_store.records import AltId, CrossReference, Match, NameKind, Rank, Record

# Two or three capitals have too many meanings to stand for a neighbouring concept.
_SHORTEST_NARROWER_NAME = 6
# Disease with Syndrome, attributes such as Acute Disease, and Genetic Diseases, Inborn.
_TELLS_NOTHING = re.compile(r"C23\.550\.(?:288|291).*|C16\.320")


class Lenders:
    """Where two give one name or CUI to different concepts, the first is believed."""

    def __init__(
        self, names: BorrowedNames, curated: Mapping[str, Sequence[str]], adjectives: Container[str]
    ) -> None:
        """`curated` takes other vocabularies' ids to MeSH's."""
        self._adjectives = adjectives
        self.counterparts: dict[str, str] = {}  # a term's id to a MeSH id
        self._names = names
        self._curated = curated
        self._cuis = {
            id_.removeprefix("UMLS:"): mesh_ids[0]
            for id_, mesh_ids in curated.items()
            if id_.startswith("UMLS:")
        }
        self._xrefs: list[CrossReference] = []
        self._narrower: list[tuple[str, Term, str]] = []

    def borrow_from(self, source: str, terms: Mapping[str, Term]) -> None:
        live = {id_: term for id_, term in terms.items() if term.name and not term.obsolete}
        for id_, term in live.items():
            if mesh_id := self._counterpart(id_, term):
                self.counterparts[id_] = mesh_id
                self._borrow(mesh_id, id_, term, source)
        for id_, term in live.items():
            if id_ not in self.counterparts and (broader := self._nearest_disease(term)):
                self._narrower.append((broader, term, source))
                self._xrefs.append(CrossReference(broader, id_, Match.NARROWER))

    def add_narrower_names(self) -> None:
        """Names of diseases that MeSH lacks. Call it late, so that any true synonym comes first."""
        for mesh_id, term, source in self._narrower:
            texts = [text for text in _texts(term) if len(text) >= _SHORTEST_NARROWER_NAME]
            self._names.add(mesh_id, texts, source, Rank.NARROWER)

    def records(self) -> Iterator[Record]:
        for cui, mesh_id in self._cuis.items():
            yield AltId(cui, mesh_id)
        yield from self._xrefs

    def _nearest_disease(self, term: Term) -> str | None:
        """The deepest of its parents in MeSH. A whole branch, such as Neoplasms, is too far."""
        depths = {
            (number.count("."), mesh_id)
            for mesh_id in filter(None, map(self.counterparts.get, term.parents))
            for number in self._names.positions(mesh_id)
            if number.startswith(DISEASES) and not _TELLS_NOTHING.fullmatch(number)
        }
        depth, mesh_id = max(depths, default=(0, ""))
        return mesh_id if depth else None

    def _counterpart(self, id_: str, term: Term) -> str | None:
        """The concept that has the term's name, or else the only one that the term points to."""
        if same_name := self._names.named_by_mesh(term.name):
            return same_name
        targets = set(self._curated.get(id_) or codes(term, "MESH")) & self._names.records.keys()
        if len(targets) > 1:
            targets &= {self._names.named_by_mesh(text) for text in _texts(term)}
        return targets.pop() if len(targets) == 1 else None

    def _borrow(self, mesh_id: str, id_: str, term: Term, source: str) -> None:
        # A bare cross-reference is often to a broader heading, so only a shared name is proof.
        is_exact = any(self._names.named_by_mesh(text) == mesh_id for text in _texts(term))
        is_exact = is_exact and self._names.owner(term.name) in (mesh_id, None)
        match = Match.EXACT if is_exact else Match.RELATED
        self._xrefs.append(CrossReference(mesh_id, id_, match))
        cuis = codes(term, "UMLS")
        for cui in cuis:
            self._cuis.setdefault(cui, mesh_id)
            cui_match = match if len(cuis) == 1 else Match.RELATED
            self._xrefs.append(CrossReference(mesh_id, f"UMLS:{cui}", cui_match))
        if is_exact and term.definition:
            self._names.definitions.setdefault(mesh_id, term.definition)

        self._names.add(mesh_id, [term.name], source)
        for name in term.synonyms:
            if name.text.lower() in self._adjectives and not name.text.isupper():
                continue  # a fragment, as "allergic" is of allergic dermatitis
            rank = Rank.BORROWED if name.rank == Rank.SYNONYM else Rank.ALIAS
            is_acronym = name.text.isupper() and " " not in name.text
            kind = NameKind.ABBREVIATION if is_acronym else name.kind
            if is_acronym and self._names.owner(name.text) not in (mesh_id, None):
                self._names.add_rival(mesh_id, [name.text], source, kind)
            else:
                self._names.add(mesh_id, [name.text], source, rank, kind)


def codes(term: Term, prefix: str) -> list[str]:
    """Of the term's cross-references into one vocabulary."""
    targets = (reference.target.partition(":") for reference in term.xrefs)
    return [code for vocabulary, _, code in targets if vocabulary == prefix]


def _texts(term: Term) -> list[str]:
    return [term.name, *(name.text for name in term.synonyms if name.rank == Rank.SYNONYM)]
