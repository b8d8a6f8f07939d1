"""MRCONSO: the names and codes that the chosen sources give each CUI."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from sys import intern
from typing import NamedTuple

from loaders.umls.rrf import RrfTable
from loaders.umls.selection import Selection
from ontology_store.errors import InputError
from ontology_store.records import Name, NameKind, Rank

log = logging.getLogger("ontosim")

_MESH_HEADINGS = ("MH", "NM")
_MESH_NON_PREFERRED = ("PEP", "PEN", "PCE")
_PREFERRED_TERM_TYPES = ("MH", "NM", "PT", "HT", "RHT", *_MESH_NON_PREFERRED)
_KIND_BY_TERM_TYPE = {
    **dict.fromkeys(("AB", "ACR", "AA", "MTH_ACR"), NameKind.ABBREVIATION),
    **dict.fromkeys(("BN", "FBD"), NameKind.BRAND),
    **dict.fromkeys(("ET", "ETAL"), NameKind.RELATED),
}
_LAY_SOURCES = ("CHV", "MEDLINEPLUS")
# Where atoms share a string, the first of their kinds in this order is the name's.
_KINDS = (NameKind.ABBREVIATION, NameKind.BRAND, NameKind.EXACT, NameKind.LAY, NameKind.RELATED)


class Claim(IntEnum):
    """A code may be on the atoms of several CUIs. It resolves to those with the strongest claim."""

    SUPPRESSED = 0
    OTHER_TERM = 1
    PREFERRED_TERM = 2
    MAIN_TERM = 3


class Merit(NamedTuple):
    """How fit an atom is to be the label. A subset may lack the atom that UMLS prefers."""

    in_language: bool
    preferred_atom: bool
    preferred_term: bool
    preferred_term_type: bool


class Atom(NamedTuple):
    text: str
    source: str
    term_type: str
    merit: Merit


@dataclass
class Atoms:
    by_cui: dict[str, list[Atom]] = field(default_factory=dict)  # suppressed ones are left out
    named_sources: set[str] = field(default_factory=set)  # those with names in the language
    claims: list[dict[tuple[str, str], None]] = field(  # for each Claim, (code, CUI) in order
        default_factory=lambda: [{} for _ in Claim]
    )
    roots: dict[str, str] = field(default_factory=dict)  # source to CUI
    headings: dict[str, str] = field(default_factory=dict)  # MeSH id to CUI
    non_preferred: dict[tuple[str, str], None] = field(default_factory=dict)  # (CUI, MeSH id)
    supplementary: set[str] = field(default_factory=set)

    def codes(self) -> Iterator[tuple[str, str]]:
        """Each code with its CUI. They are given once, and then forgotten to save memory."""
        settled: set[str] = set()
        while self.claims:
            pairs = [(code, cui) for code, cui in self.claims.pop() if cui in self.by_cui]
            yield from ((code, cui) for code, cui in pairs if code not in settled)
            settled.update(code for code, _ in pairs)


def read_atoms(table: RrfTable, selection: Selection) -> Atoms:
    atoms = Atoms()
    shared_merit = cache(Merit)  # millions of atoms have a handful of values
    for row in table.rows({*selection.sources, "SRC"}):
        cui, source, term_type, code, text = row[0], row[11], row[12], row[13], row[14]
        in_language, usable = row[1] == selection.language, row[16] == "N"
        if source == "SRC":  # a source's root is filed under SRC, though its edges are not
            if term_type not in ("RHT", "RPT") or code.removeprefix("V-") not in selection.sources:
                continue
            atoms.roots[code.removeprefix("V-")] = cui
        elif source not in selection.sources or (source == "MSH" and code.startswith("Q")):
            continue
        else:
            _note_code(atoms, cui, source, term_type, code, usable)
            if usable and in_language:
                atoms.named_sources.add(source)
        if not usable:
            continue
        if source == "MSH":
            _note_mesh_atom(atoms, cui, term_type, row[10] or code)
        flagged = row[2] == "P" and row[4] == "PF" and row[6] == "Y"
        merit = shared_merit(
            in_language, flagged, row[2] == "P", term_type in _PREFERRED_TERM_TYPES
        )
        atom = Atom(text, intern(source), intern(term_type), merit)
        atoms.by_cui.setdefault(cui, []).append(atom)
    _check_sources(table, atoms.named_sources, selection)
    return atoms


def names_of(atoms: list[Atom]) -> list[Name]:
    """Each string once, the label first. Only the label may be in another language."""
    label = max(atoms, key=lambda atom: atom.merit)
    by_text = {label.text: [label]}
    for atom in atoms:
        if atom is not label and atom.merit.in_language:
            by_text.setdefault(atom.text, []).append(atom)
    names = []
    for text, same in by_text.items():
        sources = sorted({atom.source for atom in same})
        if text == label.text:
            names.append(Name(text, Rank.LABEL, NameKind.PREFERRED, label.term_type, sources))
        else:
            telling = min(same, key=lambda atom: _KINDS.index(_kind(atom)))
            names.append(Name(text, Rank.SYNONYM, _kind(telling), telling.term_type, sources))
    return names


def _kind(atom: Atom) -> NameKind:
    if atom.source in _LAY_SOURCES:
        return NameKind.LAY
    if atom.source == "MSH":  # its entry terms are synonyms; the looser ones have their own CUIs
        return NameKind.EXACT
    return _KIND_BY_TERM_TYPE.get(atom.term_type, NameKind.EXACT)


def _note_code(
    atoms: Atoms, cui: str, source: str, term_type: str, code: str, usable: bool
) -> None:
    if code in ("", "NOCODE"):
        return
    if not usable:
        claim = Claim.SUPPRESSED
    elif term_type in ("PT", *_MESH_HEADINGS):
        claim = Claim.MAIN_TERM
    elif term_type in _PREFERRED_TERM_TYPES:
        claim = Claim.PREFERRED_TERM
    else:
        claim = Claim.OTHER_TERM
    # MeSH's ids are written bare, and GO's, HPO's and HGNC's codes have their own prefix.
    prefix, colon, _ = code.partition(":")
    if source != "MSH" and not (colon and prefix.isalpha() and source.startswith(prefix)):
        code = f"{source}:{code}"
    if (code, cui) not in atoms.claims[Claim.MAIN_TERM]:
        atoms.claims[claim][code, cui] = None


def _note_mesh_atom(atoms: Atoms, cui: str, term_type: str, mesh_id: str) -> None:
    if term_type in _MESH_HEADINGS:
        atoms.headings[mesh_id] = cui
        if term_type == "NM":
            atoms.supplementary.add(cui)
    elif term_type in _MESH_NON_PREFERRED:
        atoms.non_preferred[cui, mesh_id] = None


def _check_sources(table: RrfTable, named: set[str], selection: Selection) -> None:
    nameless = sorted(selection.sources - named)
    if not named:
        raise InputError(
            f"{table.parts[0].label} has no usable {selection.language} names from "
            f"{', '.join(nameless)}. Give --sab as in its SAB column, such as MSH or "
            "SNOMEDCT_US, and --language as in its LAT column."
        )
    for source in nameless:
        log.warning("%s has no %s names from %s.", table.parts[0].label, selection.language, source)
