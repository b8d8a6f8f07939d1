"""The UMLS Metathesaurus, as a graph of CUIs."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern

from loaders.files import Progress, find, no_progress
from loaders.umls.rrf import WIDTHS, RrfTable
from ontology_store.errors import InputError, unknown_choice
from ontology_store.records import AltId, Concept, Edge, Provenance, Rank, Record

log = logging.getLogger("ontosim")

SOURCES = ("MSH", "OMIM")
RELATIONS = ("PAR", "CHD")
LICENCE = "UMLS Metathesaurus License; this store may not be passed on"
# REL says what CUI2 is to CUI1. Each link is stored both ways, and kept here under its upward name.
_UPWARD = {"PAR": "PAR", "CHD": "PAR", "RB": "RB", "RN": "RB"}
_SIDEWAYS = ("RO", "RQ", "RL", "RU", "SY", "SIB", "AQ", "QB")
_MESH_HEADINGS = ("MH", "NM")
_MESH_NON_PREFERRED = ("PEP", "PEN", "PCE")
_PREFERRED_TERM_TYPES = ("MH", "NM", "PT", "HT", "RHT", *_MESH_NON_PREFERRED)


@dataclass
class _Atoms:
    """What MRCONSO says of the chosen sources."""

    names: dict[str, list[str]] = field(default_factory=dict)  # the preferred one first
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)
    codes: dict[tuple[str, str], None] = field(default_factory=dict)  # (code, CUI), in order
    headings: dict[str, str] = field(default_factory=dict)  # MeSH id to CUI
    non_preferred: dict[tuple[str, str], None] = field(default_factory=dict)  # (CUI, MeSH id)
    supplementary: set[str] = field(default_factory=set)


def load(
    paths: Sequence[Path],
    sources: Collection[str] = SOURCES,
    relations: Collection[str] = RELATIONS,
    language: str = "ENG",
    progress: Progress = no_progress,
) -> Iterator[Record]:
    for relation in relations:
        if relation not in _UPWARD and relation not in _SIDEWAYS:
            raise unknown_choice("relation", relation, [*_UPWARD, *_SIDEWAYS])
    files = find(paths, progress)
    tables = {name: RrfTable(name, files) for name in WIDTHS}
    where = ", ".join(map(str, paths))
    for name in ("MRCONSO", "MRREL"):
        if not tables[name].parts:
            raise InputError(f"{where} has no {name}.RRF. Name a release's META folder or its zip.")
    for table in tables.values():
        table.check_end()

    sources = set(sources)
    atoms = _read_atoms(tables["MRCONSO"], sources, language)
    types: dict[str, list[str]] = defaultdict(list)
    for row in tables["MRSTY"].rows():
        if row[0] in atoms.names:
            types[row[0]] += (intern(row[1]), intern(row[3]))
    for cui, (name, *others) in atoms.names.items():
        synonyms = [(other, Rank.SYNONYM) for other in others]
        yield Concept(cui, name, synonyms, types.get(cui, ()), (), None, atoms.sources[cui])
    yield from (AltId(code, cui) for code, cui in atoms.codes)
    yield from _merges(tables["MRCUI"])
    yield from _edges(tables["MRREL"], atoms, sources, relations)
    versions = [row[2] for row in tables["MRSAB"].rows() if row[3] in sources and row[21] == "Y"]
    chosen = f"sources {','.join(sorted(sources))}; relations {','.join(relations)}; {language}"
    yield Provenance("umls", f"UMLS ({chosen})", ", ".join(versions) or "unknown", LICENCE)


def _read_atoms(table: RrfTable, sources: set[str], language: str) -> _Atoms:
    atoms = _Atoms()
    preference: dict[str, tuple[bool, ...]] = {}
    named_sources = set()
    for row in table.rows({*sources, "SRC"}):
        cui, source, term_type, code, text = row[0], row[11], row[12], row[13], row[14]
        if source == "SRC":  # a source's root is filed under SRC, though its edges are not
            source = code.removeprefix("V-") if term_type == "RHT" else ""
        if source not in sources or row[16] != "N" or (source == "MSH" and code[:1] == "Q"):
            continue
        if row[1] == language and row[11] != "SRC":
            named_sources.add(source)
        # The flags are set across all sources, so a subset may have no row with all three.
        flagged = row[2] == "P" and row[4] == "PF" and row[6] == "Y"
        merit = (row[1] == language, flagged, term_type in _PREFERRED_TERM_TYPES)
        names = atoms.names.setdefault(cui, [])
        if not names or merit > preference[cui]:
            if names and not preference[cui][0]:
                names.clear()  # a label in another language serves only until one in ours comes
            names.insert(0, text)
            preference[cui] = merit
        elif merit[0]:
            names.append(text)
        if source not in atoms.sources.get(cui, ()):
            atoms.sources[cui] = (*atoms.sources.get(cui, ()), intern(source))
        if row[11] == "MSH":
            _note_mesh_atom(atoms, cui, term_type, row[10] or code)
        elif row[11] == "SRC":
            atoms.codes[code, cui] = None
        elif term_type == "PT":
            atoms.codes[f"{source}:{code}", cui] = None
    _check_sources(table, sources - named_sources, bool(named_sources), language)
    return atoms


def _note_mesh_atom(atoms: _Atoms, cui: str, term_type: str, mesh_id: str) -> None:
    if term_type in _MESH_HEADINGS:
        atoms.headings[mesh_id] = cui
        atoms.codes[mesh_id, cui] = None
        if term_type == "NM":
            atoms.supplementary.add(cui)
    elif term_type in _MESH_NON_PREFERRED:
        atoms.non_preferred[cui, mesh_id] = None


def _check_sources(table: RrfTable, nameless: set[str], any_named: bool, language: str) -> None:
    if not any_named:
        raise InputError(
            f"{table.parts[0].label} has no usable {language} names from "
            f"{', '.join(sorted(nameless))}. Give --sab as in its SAB column, such as MSH or "
            "SNOMEDCT_US, and --language as in its LAT column."
        )
    for source in sorted(nameless):
        log.warning("%s has no %s names from %s.", table.parts[0].label, language, source)


def _merges(table: RrfTable) -> Iterator[AltId]:
    """Only SY marks a merge; the other kinds of retirement change the meaning."""
    merged = {row[0]: row[5] for row in table.rows() if row[2] == "SY" and row[5]}
    for retired, target in merged.items():
        seen = {retired}
        while target in merged and target not in seen:
            seen.add(target)
            target = merged[target]
        yield AltId(retired, target)


def _edges(
    table: RrfTable, atoms: _Atoms, sources: set[str], relations: Collection[str]
) -> Iterator[Edge]:
    # (child, parent, relation, source) to the RELA values of its upward and downward rows
    links: dict[tuple[str, str, str, str], set[str]] = {}
    attached: dict[tuple[str, str], None] = {}
    for row in table.rows(sources):
        relation, source = row[3], row[10]
        maps = row[7] in ("mapped_from", "mapped_to") and source == "MSH" and relation in _UPWARD
        if not (maps or relation in relations) or source not in sources:
            continue
        child, parent = (row[4], row[0]) if relation in ("CHD", "RN") else (row[0], row[4])
        if row[14] != "N" or child == parent:
            continue
        if child not in atoms.names:  # a qualifier, or suppressed
            continue
        if maps:
            if child in atoms.supplementary and parent in atoms.names:
                attached[child, parent] = None
        elif relation in _UPWARD or parent in atoms.names:
            key = (child, parent, _UPWARD.get(relation) or intern(relation), intern(source))
            links.setdefault(key, set()).add(intern(row[7]))
    if not links:
        raise InputError(
            f"{table.parts[0].label} has no {','.join(relations)} rows from "
            f"{', '.join(sorted(sources))}. Choose other relations with --rel, such as RB,RN."
        )
    for (child, parent, relation, source), attributes in links.items():
        attribute = "|".join(sorted(attributes - {""}))
        yield Edge(child, parent, relation, relation in _UPWARD, source, attribute)
    for child, parent in attached:
        yield Edge(child, parent, "mapped_to", source="MSH")
    placed = {child for child, _, relation, source in links if (relation, source) == ("PAR", "MSH")}
    for cui, mesh_id in atoms.non_preferred:
        if atoms.headings.get(mesh_id, cui) != cui and cui not in placed:
            yield Edge(cui, atoms.headings[mesh_id], "entry_concept_of", source="MSH")
