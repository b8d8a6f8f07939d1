"""What the commands on terms share."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from measures.concepts import measure_row
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved
from ontosim.concepts.results import labelled
from ontosim.support.notices import log_notices


def resolve_options(exact: bool, measure: str = "path", from_file: bool = False) -> dict[str, bool]:
    """In a file, an unknown term is reported and the rest go on."""
    reads_words = measure_row(measure).reads_words
    return {"approximate": not exact, "allow_unknown": from_file, "allow_words": reads_words}


def resolve(
    ontology: Ontology,
    terms: Sequence[str],
    exact: bool,
    measure: str = "path",
    from_file: bool = False,
) -> Resolved:
    resolved = ontology.resolve(terms, **resolve_options(exact, measure, from_file))
    log_notices([*ontology.notices([measure]), *resolved.notices])
    if len(terms) == 1 and not resolved.taken:
        log_notices(naming_notices(terms[0], list(map(asdict, resolved.concepts(0)))))
    return resolved


def naming_notices(term: str, senses: Sequence[Mapping[str, Any]]) -> list[str]:
    """Which concept a term names, unless it is that concept's preferred name."""
    if all(sense["name"].casefold() == term.strip().casefold() for sense in senses):
        return []
    more = f", or {len(senses) - 3} more" if len(senses) > 3 else ""
    return [f"{term!r} is {', or '.join(map(labelled, senses[:3]))}{more}."]


def facts(resolved: Resolved) -> dict[str, Any]:
    """How the terms were read, for JSON."""
    found: dict[str, Any] = {"ontology": resolved.stored.name, "taken": resolved.taken}
    if resolved.unknown:
        found["unknown"] = resolved.unknown
    if resolved.without_concept:
        found["without_concept"] = resolved.without_concept
    return found
