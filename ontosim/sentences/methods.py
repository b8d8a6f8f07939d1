"""The table of sentence methods. A method's module is imported only when it is asked for."""

import os
import re
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from measures.concepts import MEASURES
from ontology_store.errors import InputError
from ontosim.concepts.ontologies import Ontologies
from ontosim.sentences.context import Context
from ontosim.sentences.models.loading import load_model
from ontosim.sentences.protocol import Method
from ontosim.sentences.scorers.plugin import load_plugin, plugins
from ontosim.support import model_files
from ontosim.support.locations import StrPath


class MethodRow(NamedTuple):
    name: str  # as it is listed; ":E" marks one that cannot run without an argument
    pattern: str  # of all its spellings; the named groups are the builder's arguments
    builder: str  # module:callable in this package, which takes the context first
    needs: str  # any of: wordnet, concepts, model
    description: str


def _string(name: str, description: str) -> MethodRow:
    return MethodRow(name, f"(?P<measure>{name})", "scorers.strings:build", "", description)


def _joint(name: str, needs: str, description: str) -> MethodRow:
    pattern = f"(?P<kind>{name})(?:-(?P<measure>{'|'.join(MEASURES)}))?(?P<plain>-plain)?"
    return MethodRow(name, pattern, "scorers.joint:build", needs, description)


def _default(name: str, needs: str, description: str) -> MethodRow:
    return MethodRow(name, f"(?P<name>{name})", "models.loading:load_default", needs, description)


def _shipped(name: str, needs: str, description: str) -> MethodRow:
    return MethodRow(name, f"(?P<name>{name})", "models.loading:load_shipped", needs, description)


METHODS = (
    _default(
        "best",
        "concepts model",
        "The default, from 0 to 4: concepts, piece vectors and a sentence encoder",
    ),
    _default("fast", "concepts", "From 0 to 4, with no neural model"),
    _string("qgram", "Shared character trigrams"),
    _string("block", "Shared word counts"),
    _string("jaccard", "Shared words over all words"),
    _string("overlap", "Shared words over the shorter sentence's"),
    _string("levenshtein", "Edit distance"),
    _string("liblock", "The mean of block and the cosine of the word sets"),
    _joint(
        "wbsm",
        "wordnet",
        "Words in WordNet. Add -lin or another measure, and -plain for no weights or threshold",
    ),
    _joint("ubsm", "concepts", "Linked concepts and the words left over. Takes the same endings"),
    _joint("com", "wordnet concepts", "The mean of wbsm and ubsm. Takes the same endings"),
    MethodRow(
        "align",
        "align(?::(?P<encoder>.+))?",
        "scorers.alignment:AlignmentScorer",
        "wordnet concepts",
        "Units aligned one to one; align:E also compares them with the encoder E",
    ),
    MethodRow(
        "doc2vec",
        "doc2vec",
        "scorers.compact_doc2vec:CompactDoc2VecScorer",
        "",
        "Paragraph vectors, from a compact model that ships",
    ),
    _shipped("sif", "", "Word-piece vectors, weighted by rarity, less their first component"),
    _shipped("biosses", "wordnet concepts", "From 0 to 4: the BIOSSES paper's regression"),
    MethodRow(
        "greedy",
        "greedy",
        "scorers.greedy:GreedyScorer",
        "concepts",
        "Each concept or word matched to its closest, by the ontology and the piece vectors",
    ),
    MethodRow("adw", "adw", "scorers.adw:WalkScorer", "wordnet", "Random walks over WordNet"),
    MethodRow(
        "pieces",
        "pieces",
        "scorers.vectors:PieceScorer",
        "",
        "The sum of biomedical word-piece vectors, from a small table that ships",
    ),
    MethodRow(
        "encoder:E",
        "encoder(?P<quick>-quick)?(?::(?P<encoder>.+))?",
        "scorers.encoder:EncoderScorer",
        "model",
        "A sentence encoder, by Hugging Face name or folder; encoder-quick runs it in 8 bits",
    ),
    MethodRow(
        "avg:E",
        "avg(?P<nostop>-nostop)?:(?P<embedding>.+)",
        "scorers.word_vectors:build_average",
        "model",
        "The mean of word vectors; avg-nostop:E drops stop words; '+' stacks embeddings",
    ),
    MethodRow(
        "wmd:E",
        "wmd(?P<nostop>-nostop)?:(?P<embedding>.+)",
        "scorers.word_vectors:build_mover",
        "model",
        "Word Mover's Distance; wmd-nostop:E drops stop words",
    ),
)


# Version 0.1 had no such methods, so a user's own model may have one of these names.
_NAMES_SINCE_0_2 = ("doc2vec", "sif", "biosses", "greedy", "adw", "pieces")


def as_given(method: StrPath) -> str:
    """A user's method as a string, spelt as a path where their model has a newer method's name."""
    name = os.fspath(method)
    if name in _NAMES_SINCE_0_2 and Path(name).is_file() and model_files.is_model(Path(name)):
        return f"./{name}"
    return name


def build_method(name: str, context: Context) -> Method:
    for row in METHODS:
        if found := re.fullmatch(row.pattern, name):
            return resolve_name(f"ontosim.sentences.{row.builder}")(context, **found.groupdict())
    if is_saved_model(name):
        return load_model(Path(name), context)
    if name in plugins():
        return load_plugin(name, context)
    raise InputError(
        f"Unknown method {name!r}, and no saved model has that path. "
        "Choose one such as best, fast, com or qgram; 'ontosim methods' lists all."
    )


def is_built_in(name: str) -> bool:
    return any(re.fullmatch(row.pattern, name) for row in METHODS)


def is_saved_model(name: str) -> bool:
    # Path.is_file raises on a name that is too long to be a path.
    return not is_built_in(name) and os.path.isfile(name)  # noqa: PTH113


def column_name(name: str) -> str:
    return Path(name).stem if is_saved_model(name) else name


def describe_methods() -> dict[str, str]:
    described = {row.name: row.description for row in METHODS}
    described["PATH"] = "A model saved by 'ontosim fit' or 'ontosim train'"
    for name, point in plugins().items():
        described.setdefault(name, f"Plug-in: {point.value}")
    return described


def all_methods() -> list[str]:
    """Every method that runs by its name alone, with the plug-ins."""
    names = [row.name.removesuffix(":E") for row in METHODS]
    return list(dict.fromkeys([*filter(is_built_in, names), *plugins()]))


def methods_for(ontologies: Ontologies, *, with_model: bool) -> list[str]:
    """The built-in methods, named alone, whose ontologies the store has."""
    linker = ontologies.linker
    has = {
        "wordnet": linker.wordnet(),
        "concepts": linker.default_ontologies(),
        "model": with_model,
    }
    usable = (row for row in METHODS if all(has[need] for need in row.needs.split()))
    return [row.name for row in usable if ":" not in row.name]
