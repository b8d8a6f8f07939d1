"""The index of names, which is built from the store once and then memory-mapped."""
