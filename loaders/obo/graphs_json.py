"""OBO Graphs JSON."""

import json
import re
from typing import Any

from loaders.files import File
from loaders.obo.terms import Term, synonym_rank
from loaders.text import encoding_of
from ontology_store.errors import InputError

_OBO_IRI = re.compile(r"https?://purl\.obolibrary\.org/obo/([A-Za-z][A-Za-z0-9]*)_(.+)")


def compact(iri: str) -> str:
    """http://purl.obolibrary.org/obo/HP_0000118 is HP:0000118."""
    found = _OBO_IRI.fullmatch(iri)
    return f"{found[1]}:{found[2]}" if found else iri


def read(file: File, terms: dict[str, Term]) -> tuple[str, str]:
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


def _add_graph(graph: dict[str, Any], terms: dict[str, Term]) -> None:
    other_nodes = set()
    for node in graph.get("nodes") or ():
        id_ = compact(_text(node["id"]))
        if node.get("type", "CLASS") != "CLASS":
            other_nodes.add(id_)
            continue
        term, meta = terms[id_], node.get("meta") or {}
        term.name = _text(node.get("lbl") or term.name)
        term.obsolete = term.obsolete or bool(meta.get("deprecated"))
        for synonym in meta.get("synonyms") or ():
            term.synonyms.append((_text(synonym["val"]), synonym_rank(synonym.get("pred", ""))))
        term.xrefs += [_text(xref["val"]) for xref in meta.get("xrefs") or ()]
        term.namespaces += _properties(meta, "hasOBONamespace")
        term.alt_ids += map(compact, _properties(meta, "hasAlternativeId"))
        term.replaced_by += map(compact, _properties(meta, "IAO_0100001"))
    for edge in graph.get("edges") or ():
        child, relation, parent = (compact(_text(edge[key])) for key in ("sub", "pred", "obj"))
        if relation == "is_a" and not {child, parent} & other_nodes:
            terms[child].parents.append(parent)
        elif child in terms and parent in terms:
            terms[child].relations.append((relation, parent))


def _properties(meta: dict[str, Any], suffix: str) -> list[str]:
    values = meta.get("basicPropertyValues") or ()
    return [_text(value["val"]) for value in values if value["pred"].endswith(suffix)]


def _text(value: Any) -> str:
    """Raises for anything but valid text."""
    return value.encode().decode()
