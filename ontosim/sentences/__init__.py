"""Sentence methods, each behind the scorer protocol."""
