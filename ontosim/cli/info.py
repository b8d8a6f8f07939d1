"""ontosim info"""

from contextlib import closing
from typing import Any

import click

from ontology_store.reader import Database
from ontosim.cli import options
from ontosim.cli.console import say, say_json
from ontosim.store import Store
from ontosim.support.notices import log_notices
from ontosim.support.old_starter import old_starter_notices


@click.command()
@options.as_json
@options.store
def info(as_json: bool, store: Store) -> None:
    """Show what the store holds."""
    with closing(Database(store.path)) as database:
        described = {name: stored.describe() for name, stored in database.ontologies.items()}
    log_notices(old_starter_notices(database.ontologies.values()))
    if as_json:
        say_json(
            {"store": str(store.path), "format_version": database.version, "ontologies": described}
        )
        return
    say(f"{store.path} (format version {database.version})")
    for name, facts in described.items():
        _say_ontology(name, facts)


def _say_ontology(name: str, facts: dict[str, Any]) -> None:
    say("\n{}: {concepts:,} concepts, {edges:,} edges, depth {depth}".format(name, **facts))
    for key in ("source", "version", "licence"):
        say(f"  {key}: {facts[key]}")
    say(f"  information content: {', '.join(facts['ic'])}")
    for key in ("hierarchy", "other_relations", "annotations"):
        if facts[key]:
            counts = ", ".join(f"{kind} ({count:,})" for kind, count in facts[key].items())
            say(f"  {key.replace('_', ' ')}: {counts}")
    if facts["user_names"]:
        say(f"  your own synonyms: {facts['user_names']:,}")
    if facts["dropped_edges"]:
        say(f"  edges dropped to break cycles: {len(facts['dropped_edges'])}")
