"""ontosim umls-similarity"""

from pathlib import Path
from typing import Any

import click

from ontosim.cli import options
from ontosim.cli.console import say
from ontosim.store import Store, ontologies_of
from ontosim.support.notices import log_notices

# Scripts pass these for MySQL, for diagnostics, and for the measures that are not here.
_IGNORED_FLAGS = ("forcerun", "debug", "verbose", "info", "defraw", "stem")
_IGNORED_OPTIONS = (
    *("username", "password", "hostname", "socket", "database", "debugpath", "debugfile"),
    *("vectormatrix", "vectorindex", "dictfile", "stoplist", "compoundfile", "doubledef"),
)


class _GetoptCommand(click.Command):
    """As Perl's Getopt::Long: a flag has one dash or two, any case, and may be cut short."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        takes_value = {
            name: not parameter.is_flag
            for parameter in self.get_params(ctx)
            if isinstance(parameter, click.Option)
            for name in parameter.opts
        }
        spelled, is_value = [], False
        for position, argument in enumerate(args):
            if argument == "--" and not is_value:
                spelled += args[position:]
                break
            if argument.startswith("-") and argument != "-" and not is_value:
                flag, equals, value = argument.partition("=")
                argument = _full_flag(flag, list(takes_value), ctx) + equals + value
            is_value = not is_value and takes_value.get(argument, False)
            spelled.append(argument)
        return super().parse_args(ctx, spelled)


def _full_flag(flag: str, known: list[str], ctx: click.Context) -> str:
    start = "--" + flag.lstrip("-").lower()
    if flag in known:
        return flag
    matches = [name for name in known if name.startswith(start)]
    if start in known or not matches:
        return start
    if len(matches) > 1:
        raise click.UsageError(f"{flag} could be {' or '.join(matches)}. Write it out.", ctx)
    return matches[0]


def _ignored(command: options.Command) -> options.Command:
    for name in _IGNORED_FLAGS:
        command = click.option(f"--{name}", is_flag=True, hidden=True, expose_value=False)(command)
    for name in _IGNORED_OPTIONS:
        command = click.option(f"--{name}", hidden=True, expose_value=False)(command)
    return command


@click.command(cls=_GetoptCommand)
@click.argument("pair", nargs=-1, metavar="[A B]")
@click.option(
    "--measure",
    default="path",
    help="path (the default), upath, cdist, lch, wup, pks, zhong, nam, cmatch, batet, sanchez, "
    "res, lin, faith or jcn.",
)
@click.option("--config", type=options.FILE, help="SAB, REL and RELA lines.")
@click.option("--infile", type=options.FILE, help="term<>term on each line.")
@click.option(
    "--matrix", is_flag=True, help="The infile has one item on each line; score all pairs."
)
@click.option("--precision", type=click.IntRange(0, 20), default=4, help="Decimal places.")
@click.option("--allsenses", is_flag=True, help="Print every pair of senses, not only the best.")
@click.option("--original", is_flag=True, help="For cdist, zhong, nam and jcn: the distance.")
@click.option("--undirected", is_flag=True, help="With --realtime, path is upath.")
@click.option("--realtime", is_flag=True, hidden=True)
@click.option("--icfrequency", type=options.FILE, help="A file of CUI<>count.")
@click.option("--icpropagation", type=options.FILE, help="A file of CUI<>probability.")
@click.option("--smooth", is_flag=True, help="Add one to each count of --icfrequency.")
@click.option(
    "--intrinsic", type=click.Choice(["seco", "sanchez"]), help="IC from the hierarchy alone."
)
@click.option("--in", "ontology", metavar="NAME", help="The ontology; else your UMLS, else MeSH.")
@click.version_option(package_name="ontosim")
@_ignored
@options.store
def umls_similarity(
    pair: tuple[str, ...],
    infile: Path | None,
    matrix: bool,
    ontology: str | None,
    store: Store,
    **flags: Any,
) -> None:
    """Stand in for umls-similarity.pl, with its flags, files, output and conventions."""
    from ontosim.umls_similarity.files import read_items, read_pairs
    from ontosim.umls_similarity.program import Options, Program

    chosen = Options(**flags)
    if len(pair) != (0 if infile else 2) or (matrix and not infile):
        raise click.UsageError("Give two terms or CUIs, or else --infile, which --matrix needs.")
    ontologies = ontologies_of(store)
    stored = ontologies.stored(ontology or ontologies.link_setup(mapper="dictionary").ontologies[0])
    if infile and matrix:
        items = read_items(infile)
        lines = Program(stored, chosen).matrix_lines(items)
    else:
        pairs = read_pairs(infile) if infile else [(pair[0], pair[1])]
        lines = Program(stored, chosen).pair_lines(pairs)
    log_notices(chosen.notices)
    for line in lines:
        say(line)
