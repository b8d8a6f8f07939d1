"""Named sets of terms from any file that holds them: a table, HPOA, GAF or phenopackets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from loaders.annotations import annotation_format, read_annotations
from loaders.files import File
from ontology_store.errors import InputError
from ontology_store.reader import StoredOntology
from ontology_store.records import AnnotationSet
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved
from ontosim.tables.columns import read_list, read_sets, split_terms
from ontosim.tables.headers import plain
from ontosim.tables.reader import read_table
from ontosim.tables.table import Layout, Row, Table


class TermSets(NamedTuple):
    sets: list[AnnotationSet]  # whose members are terms as the file has them
    format: str  # "table", or as `annotation_format` names it
    notices: list[str]

    def by_id(self) -> dict[str, list[str]]:
        return {one.id: list(one.members) for one in self.sets}


class ResolvedSets(NamedTuple):
    terms: Resolved  # the distinct ones of all the sets
    sets: dict[str, Resolved]

    def dropped(self) -> dict[str, list[str]]:
        """The unknown terms of each set that has any."""
        unknown = set(self.terms.unknown)
        by_set = {name: [t for t in one.terms if t in unknown] for name, one in self.sets.items()}
        return {name: terms for name, terms in by_set.items() if terms}


def read_term_sets(file: File, layout: Layout) -> TermSets:
    if format := annotation_format(file):
        return _checked(file, TermSets(read_annotations(file, format), format, []))
    table = _without_denials(read_table(file, layout, "sets"))
    sets = [
        AnnotationSet(id_, id_, terms) for id_, terms in read_sets(table, layout.columns).items()
    ]
    return _checked(file, TermSets(sets, "table", table.notices))


def read_queries(file: File, layout: Layout, stored: StoredOntology) -> TermSets:
    """As `read_term_sets`, but a file that only lists terms is one set."""
    if not annotation_format(file):
        columns = layout.columns or read_table(file, layout, "sets").header
        if len(columns) == 1:
            table = read_table(file, layout, "list")
            cells = [cell for _, cell in read_list(table, layout.columns)]
            return _one_set(file, [t for cell in cells for t in split_terms(cell)], table.notices)
    found = read_term_sets(file, layout)
    names = found.by_id()
    if found.format == "table" and not layout.columns and len(stored.find_ids(names)) == len(names):
        notice = f"{file.label}: each row starts with a concept's id, so all are one query."
        others = stored.find_ids(term for terms in names.values() for term in terms)
        return _one_set(file, [*names, *others], [notice])
    return found


def resolve_sets(
    ontology: Ontology, sets: Mapping[str, Sequence[str]], **options: bool
) -> ResolvedSets:
    """Each distinct term is resolved once. `options` are those of `Ontology.resolve`."""
    distinct = list(dict.fromkeys(term for members in sets.values() for term in members))
    terms, place = ontology.resolve(distinct, **options), {t: i for i, t in enumerate(distinct)}
    return ResolvedSets(terms, {name: terms[[place[t] for t in own]] for name, own in sets.items()})


def _without_denials(table: Table) -> Table:
    """A table too may have a column "qualifier", with NOT for a term that its set lacks."""
    headings = [plain(heading) for heading in table.header] if table.has_header else []
    if "qualifier" not in headings:
        return table
    column = headings.index("qualifier")

    def rows() -> Iterator[Row]:
        for line, cells in table.rows():
            if column >= len(cells):
                yield line, cells
            elif "NOT" not in cells[column].strip().upper().split("|"):
                yield line, [*cells[:column], "", *cells[column + 1 :]]

    return replace(table, rows=rows)


def _one_set(file: File, terms: list[str], notices: list[str]) -> TermSets:
    return _checked(file, TermSets([AnnotationSet(file.name, file.name, terms)], "table", notices))


def _checked(file: File, found: TermSets) -> TermSets:
    if not any(one.members for one in found.sets):
        raise InputError(f"{file.label} has no set with a term that is present. Check the file.")
    return found
