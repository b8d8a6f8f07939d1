"""The UMLS Metathesaurus, as a graph of CUIs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from sys import intern

from loaders.files import Progress, no_progress
from loaders.umls.atoms import Atoms, names_of, read_atoms
from loaders.umls.relations import SIDEWAYS, UPWARD, read_edges
from loaders.umls.release import open_release
from loaders.umls.rrf import RrfTable
from loaders.umls.selection import Selection, root_code
from ontology_store.errors import unknown_choice
from ontology_store.records import AltId, Concept, Provenance, Record

SOURCES = ("MSH", "OMIM")
RELATIONS = ("PAR", "CHD")
LICENCE = "UMLS Metathesaurus License; this store may not be passed on"


def load(
    paths: Sequence[Path],
    sources: Collection[str] = SOURCES,
    relations: Collection[str] = RELATIONS,
    language: str = "ENG",
    progress: Progress = no_progress,
) -> Iterator[Record]:
    for relation in relations:
        if relation not in UPWARD and relation not in SIDEWAYS:
            raise unknown_choice("relation", relation, [*UPWARD, *SIDEWAYS])
    selection = Selection(frozenset(sources), tuple(relations), language)
    with open_release(paths, progress) as tables:
        atoms = read_atoms(tables["MRCONSO"], selection)
        versions = []
        for row in tables["MRSAB"].rows():
            root, version, source, is_current = row[1], row[2], row[3], row[21] == "Y"
            if source in selection.sources and is_current:
                versions.append(version)
                if root in atoms.by_cui or (root and source not in atoms.roots):
                    atoms.roots[source] = root
        yield from _concepts(tables, atoms)
        yield from (AltId(code, cui) for code, cui in atoms.codes())
        yield from (AltId(root_code(source), cui) for source, cui in atoms.roots.items())
        yield from _merges(tables["MRCUI"])
        yield from read_edges(tables["MRREL"], atoms, selection)
    yield Provenance("umls", selection.description, ", ".join(versions) or "unknown", LICENCE)


def _concepts(tables: Mapping[str, RrfTable], atoms: Atoms) -> Iterator[Concept]:
    types: dict[str, list[str]] = defaultdict(list)
    for row in tables["MRSTY"].rows():
        if row[0] in atoms.by_cui:
            types[row[0]] += (intern(row[1]), intern(row[3]))
    # A definition has no language of its own, so it goes by its source's.
    definitions: dict[str, str] = {}
    for row in tables["MRDEF"].rows(atoms.named_sources):
        if row[4] in atoms.named_sources and row[6] == "N":
            definitions.setdefault(row[0], row[5])
    source_by_root = {cui: source for source, cui in atoms.roots.items()}
    for cui, own in atoms.by_cui.items():
        names = names_of(own)
        sources = (source_by_root.get(cui, "SRC") if a.source == "SRC" else a.source for a in own)
        yield Concept(
            cui,
            names[0].text,
            names,
            types.get(cui, ()),
            taxonomy=None,
            sources=list(dict.fromkeys(sources)),
            definition=definitions.get(cui, ""),
        )
        own.clear()  # from here on only the CUI is needed
    for cui, source in source_by_root.items():
        if cui not in atoms.by_cui:  # a subset may leave out SRC
            yield Concept(cui, cui, taxonomy=None, sources=[source])


def _merges(table: RrfTable) -> Iterator[AltId]:
    """Only SY marks a merge; the other kinds of retirement change the meaning."""
    merged = {row[0]: row[5] for row in table.rows() if row[2] == "SY" and row[5]}
    for retired, target in merged.items():
        seen = {retired}
        while target in merged and target not in seen:
            seen.add(target)
            target = merged[target]
        yield AltId(retired, target)
