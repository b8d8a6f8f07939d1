"""The hash of an ontology's rows, by which saved models and caches know it."""

import hashlib
from collections import defaultdict

# Part of the fingerprint's definition. Another number would change that of every large ontology.
GROUP_ROWS = 50_000


class Fingerprint:
    """Rows gather by table, and all are hashed whenever one table has GROUP_ROWS."""

    def __init__(self) -> None:
        self._digest = hashlib.sha256()
        self._groups: dict[str, list[tuple]] = defaultdict(list)

    def add(self, table: str, row: tuple) -> None:
        group = self._groups[table]
        group.append(row)
        if len(group) == GROUP_ROWS:
            self._hash_groups()

    def finish(self) -> str:
        self._hash_groups()
        return self._digest.hexdigest()[:16]

    def _hash_groups(self) -> None:
        for group in self._groups.values():
            self._digest.update(ascii(group).encode())
        self._groups.clear()
