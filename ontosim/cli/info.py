"""ontosim info"""

import click

from ontosim.cli import options
from ontosim.cli.console import say, say_json
from ontosim.store import Store


@click.command()
@options.as_json
@options.store
def info(as_json: bool, store: options.StoreAccess) -> None:
    """Show what the store holds."""
    opened = Store(store.path)
    described = {name: ontology._stored.describe() for name, ontology in opened.items()}
    if as_json:
        say_json(
            {
                "store": str(opened.path),
                "format_version": opened._database.version,
                "ontologies": described,
            }
        )
        return
    say(f"{opened.path} (format version {opened._database.version})")
    for name, facts in described.items():
        sizes = "{concepts:,} concepts, {edges:,} edges, depth {depth}".format_map(facts)
        say(f"\n{name}: {sizes}")
        for key in ("source", "version", "licence"):
            say(f"  {key}: {facts[key]}")
        say(f"  information content: {', '.join(facts['ic'])}")
        if facts["dropped_edges"]:
            say(f"  edges dropped to break cycles: {len(facts['dropped_edges'])}")
