"""One module for each file format, yielding plain records. Internal: programs import `ontosim`."""
