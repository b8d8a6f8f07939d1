"""What the commands on terms share."""

from collections.abc import Sequence
from typing import Any

from measures.concepts import measure_row
from ontosim.cli.console import warn
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.resolved import Resolved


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
    warn([*ontology.notices([measure]), *resolved.notices])
    return resolved


def facts(resolved: Resolved) -> dict[str, Any]:
    """How the terms were read, for JSON."""
    found: dict[str, Any] = {"ontology": resolved.stored.name, "taken": resolved.taken}
    if resolved.unknown:
        found["unknown"] = resolved.unknown
    if resolved.without_concept:
        found["without_concept"] = resolved.without_concept
    return found
