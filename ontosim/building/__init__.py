"""Writing to a store."""
