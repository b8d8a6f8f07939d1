"""Which part of a release to load."""

import re
from dataclasses import dataclass

from ontology_store.errors import StoreError

_DESCRIPTION = re.compile(r"UMLS \(sources (.+); relations (.+); (.+)\)")


@dataclass(frozen=True)
class Selection:
    sources: frozenset[str]
    relations: tuple[str, ...]
    language: str

    @property
    def description(self) -> str:
        """A store keeps this as the ontology's source, so its form is fixed."""
        sources, relations = ",".join(sorted(self.sources)), ",".join(self.relations)
        return f"UMLS (sources {sources}; relations {relations}; {self.language})"

    @classmethod
    def from_description(cls, description: str) -> "Selection":
        found = _DESCRIPTION.fullmatch(description)
        if not found:
            raise StoreError(f"{description!r} names no UMLS sources. Run: ontosim build umls")
        return cls(frozenset(found[1].split(",")), tuple(found[2].split(",")), found[3])


def root_code(source: str) -> str:
    """UMLS files each source's root under the source SRC, with this code."""
    return f"V-{source}"
