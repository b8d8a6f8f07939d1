"""The starter's MeSH as it gains names. It lacks most entry terms: Neoplasms has no "cancer"."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from loaders.mesh.tree import MeshRecord
from ontology_store.records import Name, NameKind, Rank, name_key

DISEASES = ("C", "F03")
CHEMICALS = ("D",)


class BorrowedNames:
    """A name belongs to the first concept that gets it, and never displaces MeSH's own."""

    def __init__(self, records: Mapping[str, MeshRecord]) -> None:
        self.records = records
        self.definitions: dict[str, str] = {}
        self._names: dict[str, dict[str, Name]] = defaultdict(dict)  # by MeSH id, then by key
        self._own: dict[str, str] = {}
        for record in records.values():
            self._own.setdefault(name_key(record.name), record.id)
            for name in record.synonyms:
                self._own.setdefault(name_key(name.text), record.id)
        self.owners = dict(self._own)  # of MeSH's own names and of borrowed ones, by key

    def named_by_mesh(self, text: str) -> str | None:
        return self._own.get(name_key(text))

    def owner(self, text: str) -> str | None:
        return self.owners.get(name_key(text))

    def add(
        self,
        mesh_id: str,
        texts: Iterable[str],
        source: str,
        rank: Rank = Rank.BORROWED,
        kind: NameKind | None = None,
    ) -> None:
        """Add the names that no concept has yet."""
        for text in texts:
            # Na is sodium, whoever has NA.
            key = text if len(text) == 2 and text.istitle() else name_key(text)
            names = self._names[mesh_id]
            if key not in self.owners:
                self.owners[key] = mesh_id
                names[key] = Name(text, rank, kind, sources=(source,))
            elif key in names and names[key].text.islower() and not text[1:].islower():
                names[key] = names[key]._replace(text=text)  # its first source had lost its case

    def add_rival(
        self, mesh_id: str, texts: Iterable[str], source: str, kind: NameKind | None = None
    ) -> None:
        """Add names at a low rank, whichever other concepts have them."""
        for text in texts:
            name = Name(text, Rank.BORROWED_ALIAS, kind, sources=(source,))
            self._names[mesh_id].setdefault(f"rival {text}", name)

    def lies_in(self, mesh_id: str, branches: tuple[str, ...]) -> bool:
        return any(number.startswith(branches) for number in self.positions(mesh_id))

    def all_in(self, branches: tuple[str, ...]) -> list[MeshRecord]:
        records = self.records.values()
        descriptors = {r.id for r in records if r.tree_numbers and self.lies_in(r.id, branches)}
        return [r for r in records if r.id in descriptors or descriptors.intersection(r.mapped_to)]

    def positions(self, mesh_id: str) -> list[str]:
        """A descriptor's tree numbers. A supplementary record lies just under its descriptors'."""
        record = self.records[mesh_id]
        headings = [self.records[id_] for id_ in record.mapped_to if id_ in self.records]
        below = [f"{number}.{mesh_id}" for heading in headings for number in heading.tree_numbers]
        return [*record.tree_numbers, *below]

    def borrowed(self, mesh_id: str) -> list[Name]:
        return list(self._names[mesh_id].values()) if mesh_id in self._names else []

    def enriched(self) -> Iterator[MeshRecord]:
        for id_, record in self.records.items():
            if id_ in self._names or id_ in self.definitions:
                synonyms = [*record.synonyms, *self.borrowed(id_)]
                record = record._replace(
                    synonyms=synonyms, definition=self.definitions.get(id_, "")
                )
            yield record
