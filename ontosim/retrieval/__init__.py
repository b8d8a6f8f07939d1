"""Search and dedupe."""
