"""The ontologies of one store file and the linker over them. Every job is handed these."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ontology_store.errors import InputError, StoreError
from ontology_store.reader import Database, StoredOntology
from ontosim.concepts.hierarchy import Hierarchy
from ontosim.concepts.linker import Linker, LinkSetup
from ontosim.concepts.ontology import Ontology
from ontosim.concepts.terms import TermResolver
from ontosim.concepts.token_cache import TokenCache
from ontosim.support.cue import Cue
from ontosim.support.locations import named_store
from ontosim.support.old_starter import old_starter_notices
from ontosim.support.sequences import listed

if TYPE_CHECKING:
    from concept_mapper.term_mapper import TermMapper

# How many terms are looked at to choose an ontology for all of them.
_SAMPLE_TERMS = 400
_LONGEST_SAMPLE_TERM = 100


class NoSuchOntologyError(InputError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class _Parts(NamedTuple):
    ontology: Ontology
    hierarchy: Hierarchy
    resolver: TermResolver


class _Opened(NamedTuple):
    database: Database
    linker: Linker
    parts: dict[str, _Parts]


class Ontologies(Mapping[str, Ontology]):
    """The file is opened on first need, so a job that uses no ontology needs no store."""

    def __init__(
        self,
        path: Path,
        when_missing: Callable[[Path], object] | None = None,
        cues: Sequence[Cue] = (),
    ) -> None:
        self.path = path
        self.cues = cues  # the user's own, for reading statements
        self.token_cache = TokenCache()
        self._when_missing = when_missing
        self._lock = threading.Lock()
        self._opened: _Opened | None = None

    def __getitem__(self, name: str) -> Ontology:
        return self._parts(name).ontology

    def __iter__(self) -> Iterator[str]:
        return iter(self.open().parts)

    def __len__(self) -> int:
        return len(self.open().parts)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (
            self.path.resolve(),
            self.fingerprints() if self._opened else None,
            self.cues,
        )

    def exists(self) -> bool:
        """Whether it can be used with nothing built or downloaded."""
        return self._opened is not None or self.path.exists()

    @property
    def database(self) -> Database:
        return self.open().database

    @property
    def linker(self) -> Linker:
        return self.open().linker

    def hierarchy(self, name: str) -> Hierarchy:
        return self._parts(name).hierarchy

    def stored(self, name: str) -> StoredOntology:
        return self.hierarchy(name).stored

    def resolver(self, name: str) -> TermResolver:
        return self._parts(name).resolver

    def fingerprints(self) -> dict[str, str]:
        return {name: self.stored(name).fingerprint for name in self}

    def link_setup(
        self,
        names: Sequence[str] | None = None,
        mapper: str | None = None,
        types: Sequence[str] = (),
        spacy_model: str | None = None,
    ) -> LinkSetup:
        known = [self[name].name for name in listed(names)]
        return self.linker.setup(known, mapper, listed(types), spacy_model)

    def term_mapper(self, names: Sequence[str] | None, types: Sequence[str] = ()) -> "TermMapper":
        """For the ontologies that are named, or else the linker's own choice."""
        setup = self.link_setup(names, types=types)
        return self.linker.term_mapper(setup.ontologies, setup.types)

    def mapping_notices(self, names: Sequence[str] | None) -> list[str]:
        return old_starter_notices(map(self.stored, self.link_setup(names).ontologies))

    def choose(self, name: str | None, terms: Sequence[str]) -> Ontology:
        """The one named; else the first that has over half of the terms, or else knows the most.

        WordNet has some entry for most slips and acronyms, so the mapper is asked before it.
        """
        if name is not None:
            return self[name]
        first = self.linker.default_ontologies()[:1]
        names = sorted(self, key=lambda n: (n not in first, self.stored(n).format == "wordnet"))
        distinct = dict.fromkeys(terms[:_SAMPLE_TERMS])
        sample = [term for term in distinct if 0 < len(term.strip()) <= _LONGEST_SAMPLE_TERM]
        # An abbreviation is also the symbol of some gene, so it tells nothing.
        telling = sample
        for main in first:
            telling = [term for term in sample if not self.resolver(main).is_abbreviation(term)]
        known = {}
        for candidate in names:
            named = self.resolver(candidate).direct(telling)
            known[candidate] = {term for term in telling if named[term]}
            is_enough = 2 * len(known[candidate]) > len(telling) or not telling
            if is_enough and self.stored(candidate).format != "wordnet":
                return self[candidate]
        for main in first:
            known[main] |= self.resolver(main).recognised(
                [t for t in sample if t not in known[main]]
            )
        return self[max(known, key=lambda candidate: len(known[candidate]), default="mesh")]

    def create_if_missing(self) -> None:
        if self._when_missing and not self.path.exists():
            self._when_missing(self.path)

    def open(self) -> _Opened:
        with self._lock:
            if self._opened is None:
                self.create_if_missing()
                self._opened = self._read(Database(self.path))
            return self._opened

    def close(self) -> None:
        if self._opened:
            self._opened.database.close()

    def _read(self, database: Database) -> _Opened:
        linker, parts = Linker(database.ontologies, self.token_cache), {}
        for name, stored in database.ontologies.items():
            hierarchy, resolver = Hierarchy(stored), TermResolver(stored, linker)
            parts[name] = _Parts(
                Ontology(hierarchy, resolver, self, database.ontologies), hierarchy, resolver
            )
        return _Opened(database, linker, parts)

    def _parts(self, name: str) -> _Parts:
        parts = self.open().parts
        if name not in parts:
            raise NoSuchOntologyError(
                f"The store has no ontology {name!r}; it has {', '.join(parts) or 'none'}. "
                "Choose one of those, or add it with 'ontosim build'."
            )
        return parts[name]


def _reopen(path: Path, fingerprints: dict[str, str] | None, cues: Sequence[Cue]) -> Ontologies:
    """At the same path, or on another machine at its own ONTOSIM_STORE."""
    ontologies = Ontologies(path if path.exists() else named_store(None) or path, cues=cues)
    if fingerprints and not fingerprints.items() <= ontologies.fingerprints().items():
        raise StoreError(
            f"The store at {ontologies.path} is not the one in use where this job was made. "
            "Copy that store here, or open this one and start again."
        )
    return ontologies
