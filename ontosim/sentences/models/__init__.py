"""Saved models, and those that ship."""
