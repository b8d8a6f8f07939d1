"""From a text to its statements: tokens, then pieces, then clauses, then context."""
