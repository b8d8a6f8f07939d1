"""NLM's MeSH files."""
