"""Text to concepts: a dictionary, then scispaCy. Internal: programs import `ontosim`."""
