"""Ids, and ICD-10-CM codes. A code proposes its cross-references, and its title as a wording."""

import re
from typing import NamedTuple

from concept_mapper.candidates.proposals import Proposal, Wording
from concept_mapper.index.entries import Entry
from concept_mapper.index.names import NameIndex
from concept_mapper.text.ids import ICD_CODE, dotted, id_spellings, looks_like_icd_code
from concept_mapper.text.qualifiers import without_doses_and_status
from concept_mapper.text.word_forms import words_of
from ontology_store.reader import StoredOntology
from ontology_store.records import Match

# A code beside its description, as exports write them: "Asthma (J45.909)", "I10 - Hypertension".
_CODE_BESIDE_TEXT = re.compile(
    r"(?:ICD\S* )?\b[A-Z]\d\d\.[\dA-Z]{1,4}\b|^[A-Z]\d\d(?= ?[-:–] )|(?<=[(\[])[A-Z]\d\d(?=[)\]])"
)
# The chance that a broader concept is the best that there is, and that "p53" is a code.
_BROADER_PRIOR = 0.5
_LOWER_CASE_PRIOR = 0.05


class Code(NamedTuple):
    titles: list[Wording]  # its own, then those of the codes above it
    cross_references: list[Proposal]


def with_id(index: NameIndex, term: str) -> list[Entry]:
    """The concepts whose own id this is; failing those, any that have it as another id."""
    spellings = list(id_spellings(term))
    own: list[Entry] = []
    alternative: list[Entry] = []
    for place, ontology in enumerate(index.ontologies):
        for numbers in ontology.find_ids(spellings).values():
            for number, concept in ontology.concepts(numbers).items():
                found = own if concept.id in spellings else alternative
                found.append(index.label_entry(place, number))
    return list(dict.fromkeys(own + alternative))


def without_icd_code(term: str) -> str:
    return _CODE_BESIDE_TEXT.sub(" ", term)


def read_icd_code(index: NameIndex, icd: StoredOntology, term: str) -> Code | None:
    written = ICD_CODE.fullmatch(term.strip())
    if written is None:
        return None
    code = dotted(written)
    lineage = [code[:length] for length in range(len(code), 2, -1) if code[length - 1] != "."]
    numbers = icd.find_ids(lineage)
    is_certain = looks_like_icd_code(term)
    # A code of another year or country is read by its category, but only if it surely is a code.
    if not numbers or not (code in numbers or is_certain):
        return None
    prior = 1.0 if is_certain or term.isupper() else _LOWER_CASE_PRIOR
    titles: list[Wording] = []
    cross_references: list[Proposal] = []
    for id_ in filter(numbers.__contains__, lineage):
        number = numbers[id_][0]
        words = without_doses_and_status(icd.concept(number).name)
        titles.append(Wording(words, prior, "code" if id_ == code else "broader"))
        cross_references = cross_references or _cross_references(index, icd, number, titles[-1])
        prior *= _BROADER_PRIOR**2
    return Code(titles, cross_references)


def _cross_references(
    index: NameIndex, icd: StoredOntology, number: int, title: Wording
) -> list[Proposal]:
    """From either side. Each is weighed as its concept's own name would be."""
    found = [
        (entry, xref.match)
        for xref in icd.xrefs_of([number])
        for entry in with_id(index, xref.target)
        if xref.match in (Match.EXACT, Match.BROADER)
    ]
    for place, ontology in enumerate(index.ontologies):
        for xref in ontology.find_xrefs([f"ICD10CM:{icd.concept(number).id}"]):
            if xref.match == Match.EXACT:
                found.append((index.label_entry(place, xref.concept), xref.match))
    broader = Wording((), title.prior * _BROADER_PRIOR, "broader")
    return [
        Proposal((title if match == Match.EXACT else broader)._replace(words=words_of(e.name)), e)
        for e, match in found
    ]
