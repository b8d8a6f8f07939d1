"""Where aligned statements disagree."""
