"""Information content and concept measures over arrays. Internal: programs import `ontosim`."""
