"""ontosim umls-similarity"""

import logging
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ontosim.cli import options
from ontosim.cli.console import say
from ontosim.concepts.ontology import Ontology
from ontosim.tables.reader import Layout, local_file, read_table
from ontosim.umls_similarity.files import read_config, read_values

if TYPE_CHECKING:
    from ontosim.umls_similarity.hierarchy import Hierarchy

log = logging.getLogger("ontosim")


def _database_flags(command: options.Command) -> options.Command:
    """Scripts pass these for MySQL and its indexes, which are not needed here."""
    for name in ("username", "password", "hostname", "socket", "database", "realtime", "forcerun"):
        is_flag = name in ("realtime", "forcerun")
        command = click.option(f"--{name}", is_flag=is_flag, hidden=True, expose_value=False)(
            command
        )
    return command


@click.command()
@click.argument("pair", nargs=-1, metavar="[A B]")
@click.option(
    "--measure",
    type=click.Choice(["path", "lch", "wup", "res", "lin", "jcn"]),
    default="path",
    help="The measure.",
)
@click.option("--config", type=options.FILE, help="SAB, REL and RELA lines.")
@click.option("--infile", type=options.FILE, help="term<>term on each line.")
@click.option(
    "--matrix", is_flag=True, help="The infile has one item on each line; score all pairs."
)
@click.option("--precision", type=click.IntRange(0, 20), default=4, help="Decimal places.")
@click.option("--allsenses", is_flag=True, help="Print every pair of senses, not only the best.")
@click.option("--icfrequency", type=options.FILE, help="A file of CUI<>count.")
@click.option("--icpropagation", type=options.FILE, help="A file of CUI<>probability.")
@click.option("--smooth", is_flag=True, help="Add one to each count of --icfrequency.")
@click.option(
    "--intrinsic", type=click.Choice(["seco", "sanchez"]), help="IC from the hierarchy alone."
)
@click.option("--in", "ontology", metavar="NAME", help="The ontology; else your UMLS, else MeSH.")
@_database_flags
@options.store
def umls_similarity(
    pair: tuple[str, ...],
    measure: str,
    config: Path | None,
    infile: Path | None,
    matrix: bool,
    precision: int,
    allsenses: bool,
    icfrequency: Path | None,
    icpropagation: Path | None,
    smooth: bool,
    intrinsic: str | None,
    ontology: str | None,
    store: options.StoreAccess,
) -> None:
    """Stand in for umls-similarity.pl, with its flags, files, output and conventions."""
    from ontosim.umls_similarity.hierarchy import NO_SCORE, Hierarchy

    if len(pair) != (0 if infile else 2) or (matrix and not infile):
        raise click.UsageError("Give two terms or CUIs, or else --infile, which --matrix needs.")
    if sum(map(bool, (icfrequency, icpropagation, intrinsic))) > 1 or (smooth and not icfrequency):
        raise click.UsageError("Give one source of IC; --smooth goes with --icfrequency.")
    rows = list(_rows(infile, 1 if matrix else 2)) if infile else [list(pair)]
    chosen = store()[ontology or store()._linking.setup(mapper="dictionary").ontologies[0]]
    hierarchy = Hierarchy(chosen._stored, read_config(config) if config else None)
    ic: dict[str, float] = {}
    if icpropagation:
        ic = hierarchy.ic_from_probabilities(read_values(icpropagation, most=1)[0])
    elif icfrequency:
        ic = hierarchy.ic_from_counts(*read_values(icfrequency), smooth)
    elif measure in ("res", "lin", "jcn"):
        if not intrinsic:
            log.warning(
                "UMLS::Similarity's default IC file is not here, so --intrinsic seco is used."
            )
        ic = hierarchy.intrinsic_ic(intrinsic or "seco")
    senses = _senses(chosen, hierarchy, list({item for row in rows for item in row}))

    def scored(a: str, b: str) -> list[tuple[float, str, str]]:
        found = [
            (
                max(hierarchy.score(measure, x, y, ic) for x, y in product(left, right)),
                label_a,
                label_b,
            )
            for (label_a, left), (label_b, right) in product(senses[a], senses[b])
        ]
        return sorted(found, key=lambda sense: -sense[0]) or [(NO_SCORE, a, b)]

    if matrix:
        items = [item for (item,) in rows]
        say("\t".join(["", *items]))
        for a in items:
            say("\t".join([a, *(f"{scored(a, b)[0][0]:.{precision}f}" for b in items)]))
    for a, b in () if matrix else rows:
        for score, label_a, label_b in scored(a, b)[: None if allsenses else 1]:
            say(f"{score:.{precision}f}<>{label_a}<>{label_b}")


def _rows(path: Path, width: int) -> Iterator[list[str]]:
    with local_file(path) as file:
        table = read_table(file, Layout(header=False, delimiter="<>"), "sets")
        for line, cells in table.rows():
            items = [cell.strip() for cell in cells if cell.strip()]
            if len(items) != width:
                expected = "one term or CUI" if width == 1 else "term<>term"
                raise click.ClickException(
                    f"{table.label}, line {line}: expected {expected}. Correct it."
                )
            yield items


def _senses(
    ontology: Ontology, hierarchy: "Hierarchy", items: list[str]
) -> dict[str, list[tuple[str, list[str]]]]:
    """For each item, the label and the nodes of each concept that it names."""
    senses: dict[str, list[tuple[str, list[str]]]] = {}
    for item, numbers in ontology._resolver.direct(items).items():
        senses[item] = []
        for number in numbers:
            concept = ontology._stored.concept(number)
            inside = concept.name if re.fullmatch(r"C\d{7}", item) else concept.id
            if nodes := hierarchy.nodes_of(number):
                senses[item].append((f"{item}({inside})", nodes))
    return senses
