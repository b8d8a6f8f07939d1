"""A row of a table of context cues. A store carries its user's own to where statements are read."""

from typing import NamedTuple


class Cue(NamedTuple):
    cue: str
    context: str
    direction: str
