"""Choosing among the proposed concepts, and saying how sure the choice is."""
