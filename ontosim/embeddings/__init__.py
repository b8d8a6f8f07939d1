"""Word embeddings, each behind one small protocol."""
