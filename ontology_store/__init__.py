"""The SQLite store and the frozen taxonomy. Internal: programs import `ontosim`."""
