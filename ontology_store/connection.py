"""A read-only connection to a store of any format up to the present one."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from ontology_store.errors import StoreError
from ontology_store.migrations import FORMAT_VERSION, read_as_upgraded

APPLICATION_ID = 0x4F53494D  # "OSIM"


class Connection:
    """It keeps seeing the store as it was when opened. Threads may share it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        if not path.exists():
            raise StoreError(f"There is no store at {path}. Make one: ontosim build starter")
        foreign = StoreError(f"{path} is not an ontosim store. Name another file as the store.")
        if not path.is_file():
            raise foreign
        try:
            address = read_only_uri(path.resolve())
            self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise StoreError(f"Cannot open {path}: {error}. Check its permissions.") from error
        if self.query("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise foreign
        self.query("PRAGMA cache_size = -32000")
        self.version: int = self.query("PRAGMA user_version")[0][0]
        if self.version > FORMAT_VERSION:
            raise StoreError(
                f"{path} has format version {self.version}, newer than the {FORMAT_VERSION} that "
                "this ontosim reads. Upgrade ontosim."
            )
        with self._explaining_errors():
            self._missing_columns = read_as_upgraded(self._connection, self.version)

    def column(self, table: str, name: str) -> str:
        """How to select a column that an older format may lack."""
        return self._missing_columns.get((table, name), name)

    def query(self, statement: str, *values: object) -> list[tuple]:
        with self._explaining_errors(), self._lock:
            return self._connection.execute(statement, values).fetchall()

    def damaged(self, cause: str) -> StoreError:
        return StoreError(
            f"{self.path} is damaged or is not an ontosim store ({cause}). "
            "Restore it, or move it away and build again."
        )

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError as error:
            raise StoreError(f"The store {self.path} is closed. Open it again.") from error
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise StoreError(
                    f"Another program has locked {self.path}. Close it there, and try again."
                ) from error
            raise self.damaged(str(error)) from error


def read_only_uri(path: PurePath) -> str:
    """The authority stays empty even for //server/share, since SQLite refuses any other."""
    absolute = f"/{path.as_posix()}" if path.drive.endswith(":") else path.as_posix()
    return f"file://{quote(os.fsencode(absolute), safe='/:')}?mode=ro"
