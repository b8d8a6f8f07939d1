"""OBO Graphs JSON."""

import json
from collections import defaultdict
from typing import Any

from loaders.files import File
from loaders.obo.terms import IS_A, Term, compact, synonym, term_for, xref
from loaders.text import encoding_of
from ontology_store.errors import InputError


def read(file: File, terms: defaultdict[str, Term]) -> tuple[str, str]:
    """Adds to `terms`, and returns the version and licence."""
    encoding = encoding_of(file)
    content = b"".join(file.blocks())
    try:
        graphs = json.loads(content.decode(encoding))["graphs"]
        for graph in graphs:
            _add_graph(graph, terms)
        meta = graphs[0].get("meta") or {}
        licences = _properties(meta, "license")
        return _text(meta.get("version", "unknown")), licences[0] if licences else "not stated"
    except RecursionError as error:
        raise InputError(f"{file.label} is nested too deeply. Check the file's format.") from error
    except ValueError as error:
        raise InputError(f"{file.label} is cut off or not JSON ({error}). Get it again.") from error
    except (LookupError, TypeError, AttributeError) as error:
        raise InputError(
            f"{file.label} is not OBO Graphs JSON ({error!r}). It needs 'graphs', each with nodes "
            "that have an 'id' and edges that have 'sub', 'pred' and 'obj'."
        ) from error


def _add_graph(graph: dict[str, Any], terms: defaultdict[str, Term]) -> None:
    other_nodes = {}  # relations and individuals, each with its label as one word
    for node in graph.get("nodes") or ():
        id_ = _text(node["id"])
        if node.get("type", "CLASS") == "CLASS":
            _add_node(node, term_for(id_, terms))
        else:
            other_nodes[compact(id_)] = "_".join(_text(node.get("lbl") or compact(id_)).split())
    for edge in graph.get("edges") or ():
        child, relation, parent = (compact(_text(edge[key])) for key in ("sub", "pred", "obj"))
        if _properties(edge.get("meta") or {}, "gci_relation"):
            continue  # it holds only under a condition, such as in one species
        if child in other_nodes or parent in other_nodes:
            continue
        if relation == IS_A:
            terms[child].parents.append(parent)
        elif child in terms:
            terms[child].relations.append((other_nodes.get(relation, relation), parent))


def _add_node(node: dict[str, Any], term: Term) -> None:
    meta = node.get("meta") or {}
    term.name = _text(node.get("lbl") or term.name)
    term.definition = _text((meta.get("definition") or {}).get("val") or term.definition)
    term.obsolete = term.obsolete or bool(meta.get("deprecated"))
    for entry in meta.get("synonyms") or ():
        scope, type_ = entry.get("pred", ""), entry.get("synonymType", "")
        term.synonyms.append(synonym(_text(entry["val"]), scope, type_))
    for entry in meta.get("xrefs") or ():
        term.xrefs.append(xref(_text(entry["val"]), " ".join(_properties(entry.get("meta") or {}))))
    term.namespaces += _properties(meta, "hasOBONamespace")
    term.alt_ids += map(compact, _properties(meta, "hasAlternativeId"))
    term.replaced_by += _properties(meta, "IAO_0100001")


def _properties(meta: dict[str, Any], suffix: str = "") -> list[str]:
    values = meta.get("basicPropertyValues") or ()
    return [_text(value["val"]) for value in values if value["pred"].endswith(suffix)]


def _text(value: Any) -> str:
    """Raises for anything but valid text."""
    return value.encode().decode()
