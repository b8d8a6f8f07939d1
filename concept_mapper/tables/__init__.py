"""The mapper's word lists. They are model-labelled, and docs/mapping.md describes each."""

from pathlib import Path


def read_table(name: str) -> list[list[str]]:
    """The rows under the header."""
    lines = Path(__file__).with_name(f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines[1:]]
