"""UMLS::Similarity's files and conventions, kept apart from ontosim's own definitions."""
