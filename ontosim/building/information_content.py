"""Information content from counts: a counts file, WordNet's ic-*.dat, or the user's own text."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np

from concept_mapper.text.words import content_words
from loaders import corpus
from loaders.files import File, Progress
from loaders.wordnet import ic_file
from measures import information
from ontology_store.errors import InputError
from ontology_store.writer import editing
from ontosim.building.names import check_ic_name
from ontosim.concepts.mentions import find_mentions
from ontosim.concepts.ontologies import Ontologies
from ontosim.support.limits import MAX_TEXT_CHARACTERS
from ontosim.tables.columns import count_columns
from ontosim.tables.headers import plain
from ontosim.tables.numbers import parse_numbers
from ontosim.tables.reader import Layout, local_file, read_table

log = logging.getLogger("ontosim")

_TOTAL_NAMES = ("total", "totals", "grandtotal", "sum", "all")


def add_ic(
    store: Path,
    ontology: str,
    name: str,
    paths: Sequence[Path],
    *,
    from_text: bool,
    mapper: str | None,
    layout: Layout,
    progress: Progress,
) -> None:
    check_ic_name(name)
    if not paths:
        raise InputError("Name a file to count from.")
    if len(paths) > 1 and not from_text:
        raise InputError("Give one file of counts, or --text for a corpus of several files.")
    with closing(Ontologies(store)) as ontologies:
        fingerprint = ontologies.stored(ontology).fingerprint
        if from_text:
            counts = _mentions(ontologies, ontology, paths, mapper, progress)
            values = _from_counts(ontologies, ontology, counts)
        else:
            values = _from_file(ontologies, ontology, paths[0], layout)
    with editing(store) as editor:
        editor.put_ic(fingerprint, ontology, name, values)


def _from_file(ontologies: Ontologies, ontology: str, path: Path, layout: Layout) -> np.ndarray:
    with local_file(path) as file:
        if ic_file.is_ic_file(file):
            return _from_totals(ontologies, ontology, file)
        return _from_counts(ontologies, ontology, _read_counts(file, layout))


def _read_counts(file: File, layout: Layout) -> dict[str, float]:
    table = read_table(file, layout)
    term, count = count_columns(table, layout.columns)
    rows = list(table.rows())
    cells = [(line, row[count]) for line, row in rows]
    numbers = parse_numbers(cells, table.label, whole=True)
    if _ends_in_total([row[term] for _, row in rows], numbers):
        log.warning("%s, line %d is the total, so it is not counted.", table.label, rows[-1][0])
        rows, numbers = rows[:-1], numbers[:-1]
    counts: dict[str, float] = {}
    for (line, row), number in zip(rows, numbers.tolist(), strict=True):
        if number < 0:
            raise InputError(f"{table.label}, line {line}: a count is negative. Correct it.")
        counts[row[term]] = counts.get(row[term], 0) + number
    return counts


def _ends_in_total(terms: Sequence[str], counts: np.ndarray) -> bool:
    if len(terms) < 2 or plain(terms[-1]) not in _TOTAL_NAMES:
        return False
    return bool(np.isclose(counts[-1], counts[:-1].sum()))


def _mentions(
    ontologies: Ontologies,
    ontology: str,
    paths: Sequence[Path],
    mapper: str | None,
    progress: Progress,
) -> Counter[str]:
    counts: Counter[str] = Counter()
    texts = _within_limit(corpus.paragraphs(paths, progress))
    while chunk := list(islice(texts, 200)):
        if ontologies.stored(ontology).format == "wordnet":
            counts.update(word for text in chunk for word in content_words(text) if len(word) < 100)
        else:
            linked = find_mentions(
                ontologies.linker, chunk, ontologies.link_setup(ontology, mapper)
            )
            counts.update(mention.ids[0] for mentions in linked for mention in mentions)
    return counts


def _within_limit(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        while len(text) > MAX_TEXT_CHARACTERS:
            cut = text.rfind(" ", 1, MAX_TEXT_CHARACTERS) % MAX_TEXT_CHARACTERS
            yield text[:cut]
            text = text[cut:]
        yield text


def _from_counts(
    ontologies: Ontologies, ontology: str, counts: "dict[str, float] | Counter[str]"
) -> np.ndarray:
    concepts = ontologies.resolver(ontology).match([*counts], approximate=False).concepts
    is_known = concepts.lengths() > 0
    if not is_known.any():
        raise InputError(f"Nothing that was counted is in {ontology}. Check the file and --in.")
    if unknown := [term for term, known in zip(counts, is_known, strict=True) if not known]:
        log.warning(
            "Terms not in %s, and so not counted: %d, such as %r.",
            ontology,
            len(unknown),
            unknown[0],
        )
    taxonomy = ontologies.stored(ontology).taxonomy
    nodes = taxonomy.concept_nodes.unite(concepts)
    return information.from_counts(taxonomy, nodes, np.array([*counts.values()], float))


def _from_totals(ontologies: Ontologies, ontology: str, file: File) -> np.ndarray:
    stored, totals = ontologies.stored(ontology), ic_file.read(file)
    found, taxonomy = stored.find_ids(totals), stored.taxonomy
    expected = np.count_nonzero((taxonomy.component >= 0) & (taxonomy.owner >= 0))
    # The published files leave out a few dozen synsets, which count as zeros.
    if len(found) < max(len(totals), 0.999 * expected) or not any(totals.values()):
        raise InputError(
            f"{file.label} has counts for {len(found):,} of the {expected:,} nouns and verbs of "
            f"{ontology}, and for {len(totals) - len(found):,} others. It is cut off, or is for "
            "another WordNet: these files fit Princeton's 3.0."
        )
    by_node = np.zeros(taxonomy.size)
    by_node[taxonomy.concept_nodes.values[[found[offset][0] for offset in totals]]] = [
        *totals.values()
    ]
    return information.from_totals(taxonomy, by_node)
