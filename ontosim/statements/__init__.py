"""What a sentence asserts, and where two of them differ."""
