"""Ontologies: finding their concepts in terms and texts, and querying them."""
