"""Limits on the text that users give. Those on files stand beside their readers in `loaders`."""

from ontology_store.errors import InputError

MAX_TEXT_CHARACTERS = 100_000
MAX_TERM_CHARACTERS = 1_000


def check_text(text: object, limit: int = MAX_TEXT_CHARACTERS) -> None:
    if not isinstance(text, str):
        raise InputError(f"Expected text but got {text!r:.60}. Pass strings only.")
    if len(text) > limit:
        raise InputError(
            f"The text {text[:30]!r}... has {len(text):,} characters, and the limit is "
            f"{limit:,}. Split it."
        )
