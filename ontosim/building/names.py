"""The names that users give to what they store."""

import re

from measures import information
from ontology_store.errors import InputError


def check_name(name: str) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise InputError(f"{name!r} cannot be a name. Use letters, digits, '.', '_' and '-'.")


def check_ic_name(name: str) -> None:
    check_name(name)
    if name in (*information.INTRINSIC, "cohort"):
        raise InputError(f"The name {name!r} is taken. Choose another.")
