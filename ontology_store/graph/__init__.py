"""The hierarchy: breaking its cycles, freezing it, and its frozen form."""
