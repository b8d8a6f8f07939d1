"""Writing an ontology or a branch for other tools, a few thousand concepts at a time."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TextIO
from xml.sax.saxutils import escape, quoteattr

import numpy as np

from ontology_store.atomic import replacing
from ontology_store.errors import InputError
from ontology_store.reader import NameRow, StoredOntology
from ontology_store.records import NameKind
from ontosim.concepts import graph
from ontosim.concepts.ontologies import Ontologies
from ontosim.concepts.resolved import Resolved
from ontosim.tables.writer import write_table

_TABLE_ENDINGS = (".tsv", ".csv", ".jsonl", ".xlsx")
_CONCEPTS_AT_ONCE = 5_000
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SYNONYM_PREDICATES: dict[str, str] = {
    NameKind.RELATED: "hasRelatedSynonym",
    NameKind.BROADER: "hasBroadSynonym",
    NameKind.NARROWER: "hasNarrowSynonym",
}


class _Node(NamedTuple):
    number: int
    id: str
    name: str
    definition: str


class _Edge(NamedTuple):
    subject: str
    subject_name: str
    relation: str
    object: str
    object_name: str


class Branch:
    """The concepts at or under a term, or all of them, and the edges among those."""

    def __init__(self, stored: StoredOntology, top: Resolved | None) -> None:
        self.stored = stored
        self._has_node = np.ones(stored.taxonomy.size, bool) if top is None else graph.branch(top)
        self._has_concept = graph.concepts_of(stored.taxonomy, self._has_node)

    @classmethod
    def within(cls, ontologies: Ontologies, name: str, term: str | None) -> "Branch":
        top = None if term is None else ontologies[name].resolve([term])
        return cls(ontologies.stored(name), top)

    def __len__(self) -> int:
        return np.count_nonzero(self._has_concept)

    def nodes(self) -> Iterator[_Node]:
        for numbers in self._blocks():
            rows, definitions = self.stored.concepts(numbers), self.stored.definitions(numbers)
            for number in numbers.tolist():
                yield _Node(number, rows[number].id, rows[number].name, definitions.get(number, ""))

    def edges(self) -> Iterator[_Edge]:
        for numbers in self._blocks():
            links = self._typed_links(numbers)
            if self.stored.format != "obo":
                links += self._parent_links(numbers)
            rows = self.stored.concepts({n for low, _, high in links for n in (low, high)})
            for low, relation, high in sorted(set(links)):
                yield _Edge(rows[low].id, rows[low].name, relation, rows[high].id, rows[high].name)

    def _typed_links(self, numbers: np.ndarray) -> list[tuple[int, str, int]]:
        """Outside OBO, the hierarchy's relations are names for is-a, which the taxonomy has."""
        number_of = {row.id: number for number, row in self.stored.concepts(numbers).items()}
        rows = self.stored.relations_from(number_of)
        rows = [row for row in rows if self.stored.format == "obo" or not row.hierarchical]
        objects = self.stored.find_ids({row.object for row in rows})
        return [
            (number_of[row.subject], row.relation, objects[row.object][0])
            for row in rows
            if row.object in objects and self._has_concept[objects[row.object][0]]
        ]

    def _parent_links(self, numbers: np.ndarray) -> list[tuple[int, str, int]]:
        taxonomy = self.stored.taxonomy
        parents = taxonomy.parents.unite(taxonomy.concept_nodes.take(numbers))
        parents = parents.where(self._has_node[parents.values])
        ends = zip(numbers[parents.rows()].tolist(), taxonomy.owner[parents.values], strict=True)
        return [(low, "is_a", int(high)) for low, high in ends if 0 <= high != low]

    def _blocks(self) -> Iterator[np.ndarray]:
        numbers = np.flatnonzero(self._has_concept)
        for start in range(0, len(numbers), _CONCEPTS_AT_ONCE):
            yield numbers[start : start + _CONCEPTS_AT_ONCE]


def write_branch(branch: Branch, output: Path) -> None:
    """The file's ending chooses the format. The file appears only when it is whole."""
    ending = output.suffix.lower()
    if ending in _TABLE_ENDINGS:
        write_table(output, _Edge._fields, branch.edges())
    elif ending in _WRITERS:
        with replacing(output) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            _WRITERS[ending](branch, file)
    else:
        raise InputError(
            f"Cannot tell a format by the name {output.name!r}. End it in .graphml, in .json for "
            f"OBO Graphs, or for a table of edges in one of {', '.join(_TABLE_ENDINGS)}."
        )


def _write_graphml(branch: Branch, file: TextIO) -> None:
    def data(**values: str) -> str:
        return "".join(
            f'<data key="{key}">{escape(text)}</data>' for key, text in values.items() if text
        )

    def write(element: str) -> None:
        file.write(_NOT_IN_XML.sub(" ", element) + "\n")

    stored = branch.stored
    write('<?xml version="1.0" encoding="UTF-8"?>')
    write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">')
    owners = {"version": "graph", "licence": "graph", "name": "node", "definition": "node"}
    for key, owner in (owners | {"relation": "edge"}).items():
        write(f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="string"/>')
    write(f'<graph id={quoteattr(stored.name)} edgedefault="directed">')
    write(data(version=stored.version, licence=stored.licence))
    for node in branch.nodes():
        facts = data(name=node.name, definition=node.definition)
        write(f"<node id={quoteattr(node.id)}>{facts}</node>")
    for edge in branch.edges():
        ends = f"source={quoteattr(edge.subject)} target={quoteattr(edge.object)}"
        write(f"<edge {ends}>{data(relation=edge.relation)}</edge>")
    write("</graph>\n</graphml>")


def _write_obo_graphs(branch: Branch, file: TextIO) -> None:
    def write_list(key: str, items: Iterator[Any]) -> None:
        file.write(f',\n"{key}": [')
        for position, item in enumerate(items):
            file.write(f"{',' if position else ''}\n{json.dumps(item, ensure_ascii=False)}")
        file.write("\n]")

    stored = branch.stored
    licence = {"pred": "http://purl.org/dc/terms/license", "val": stored.licence}
    meta = {"version": stored.version, "basicPropertyValues": [licence]}
    file.write(f'{{"graphs": [{{"id": {json.dumps(stored.name)}, "meta": {json.dumps(meta)}')
    write_list("nodes", (_obo_node(node, stored.names_of(node.number)) for node in branch.nodes()))
    edges = ({"sub": e.subject, "pred": e.relation, "obj": e.object} for e in branch.edges())
    write_list("edges", edges)
    file.write("\n}]}\n")


def _obo_node(node: _Node, names: list[NameRow]) -> dict[str, Any]:
    meta: dict[str, Any] = {"definition": {"val": node.definition}} if node.definition else {}
    meta["synonyms"] = [
        {"pred": _SYNONYM_PREDICATES.get(name.kind, "hasExactSynonym"), "val": name.text}
        for name in names
        if name.text != node.name and name.kind not in (NameKind.INFLECTION, NameKind.USER)
    ]
    return {"id": node.id, "lbl": node.name, "type": "CLASS", "meta": meta}


_WRITERS: dict[str, Callable[[Branch, TextIO], None]] = {
    ".graphml": _write_graphml,
    ".json": _write_obo_graphs,
}
