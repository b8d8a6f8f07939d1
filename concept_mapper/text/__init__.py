"""Tokens, normal forms, lemmas and word frequency."""
