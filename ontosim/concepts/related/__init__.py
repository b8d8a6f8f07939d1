"""The measure `related`: a fitted blend of vectors, the hierarchy and shared classes."""
