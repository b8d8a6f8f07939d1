"""ontosim methods"""

import click

import ontosim
from ontosim.cli import console, options


@click.command()
@options.as_json
def methods(as_json: bool) -> None:
    """List the sentence methods, with those of installed plug-ins."""
    if as_json:
        console.say_json({"methods": ontosim.methods()})
        return
    for name, description in ontosim.methods().items():
        console.say(f"{name:<12} {description}")
