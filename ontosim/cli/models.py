"""Making and listing methods: fit, train and methods."""

import logging
from collections.abc import Sequence
from pathlib import Path

import click

from loaders.corpus import paragraphs
from ontosim.cli import console, options
from ontosim.sentences.models import saved_paths
from ontosim.sentences.registry import Options, Registry, plugins
from ontosim.support import model_files
from ontosim.tables.columns import read_rated
from ontosim.tables.reader import Layout, local_file, read_table

log = logging.getLogger("ontosim")

_DESCRIPTIONS = {
    "best": "The default, from 0 to 4: ontologies, strings and a sentence encoder",
    "fast": "From 0 to 4, with no neural model",
    "qgram": "Shared character trigrams",
    "block": "Shared word counts",
    "jaccard": "Shared words over all words",
    "overlap": "Shared words over the shorter sentence's",
    "levenshtein": "Edit distance",
    "liblock": "The mean of block and the cosine of the word sets",
    "wbsm": "Words in WordNet. Add -lin or another measure, and -plain for no weights or threshold",
    "ubsm": "Linked concepts and the words left over. Takes the same endings",
    "com": "The mean of wbsm and ubsm. Takes the same endings",
    "align": "Units aligned one to one; align:E also compares them with the encoder E",
    "encoder:E": "A sentence encoder, by Hugging Face name or folder",
    "avg:E": "The mean of word vectors; avg-nostop:E drops stop words; '+' stacks embeddings",
    "wmd:E": "Word Mover's Distance; wmd-nostop:E drops stop words",
    "PATH": "A model saved by 'ontosim fit' or 'ontosim train'",
}
_model_output = click.option(
    "--output", "-o", type=options.FILE, required=True, help="The model file to write."
)


@click.command()
@options.as_json
def methods(as_json: bool) -> None:
    """List the sentence methods, with those of installed plug-ins."""
    listed = {name: f"Plug-in: {point.value}" for name, point in plugins().items()}
    listed = _DESCRIPTIONS | {
        name: text for name, text in listed.items() if name not in _DESCRIPTIONS
    }
    if as_json:
        console.say_json({"methods": listed})
    for name, description in () if as_json else listed.items():
        console.say(f"{name:<12} {description}")


@click.command()
@click.argument("rated_pairs", type=options.FILE)
@click.option(
    "--method",
    "methods",
    metavar="M",
    multiple=True,
    required=True,
    help="A feature; repeat for more.",
)
@_model_output
@options.rating
@click.option(
    "--folds",
    type=click.IntRange(2),
    default=10,
    show_default=True,
    help="Folds of cross-validation.",
)
@click.option(
    "--repeats", type=click.IntRange(1), default=10, show_default=True, help="Its repeats."
)
@click.option(
    "--curve",
    type=click.Choice(["linear", "bounded", "isotonic"]),
    default="linear",
    show_default=True,
    help="What maps the weighted sum to a score.",
)
@click.option("--drop-citations", is_flag=True, help="Remove citation markers before scoring.")
@options.as_json
@options.scoring
@options.layout
@options.store
def fit(
    rated_pairs: Path,
    methods: Sequence[str],
    output: Path,
    rating: str | None,
    folds: int,
    repeats: int,
    curve: str,
    drop_citations: bool,
    as_json: bool,
    scoring: Options,
    layout: Layout,
    store: options.StoreAccess,
) -> None:
    """Fit a regression from methods' scores to ratings. With one method it calibrates it."""
    from ontosim.training import fitting

    options.check_model_output(output, [rated_pairs])
    with local_file(rated_pairs) as file:
        rated = read_rated(read_table(file, layout), layout.columns, rating, "sentences")
    model = fitting.fit(
        Registry(store, scoring),
        list(dict.fromkeys(methods)),
        rated.pairs,
        rated.ratings,
        output,
        curve=curve,
        drop_citations=drop_citations,
        fold_count=folds,
        repeats=repeats,
        fitted_on=rated_pairs.name,
    )
    if as_json:
        console.say_json(model)
        return
    for name, value in model["cross_validation"].items():
        console.say(f"{name}\t{value}")
    console.say(f"intercept\t{model['intercept']:.4f}")
    for feature in model["features"]:
        console.say(f"weight of {feature['method']}\t{feature['weight']:.4f}")


@click.command()
@click.argument("kind", type=click.Choice(["doc2vec", "word2vec", "sif", "tfidf"]))
@click.argument("corpus", nargs=-1, required=True, type=options.FILE)
@_model_output
@click.option("--embedding", metavar="E", help="For sif and tfidf: the word embedding.")
@click.option(
    "--language", default="en", show_default=True, help="For sif: the corpus's language code."
)
@click.option(
    "--drop-stop-words", is_flag=True, help="For sif and tfidf: leave English stop words out."
)
@click.option(
    "--dimensions",
    type=click.IntRange(1, 10_000),
    default=100,
    show_default=True,
    help="The vectors' size.",
)
@click.option(
    "--epochs", type=click.IntRange(1), default=8, show_default=True, help="Passes over the corpus."
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="Rarer words are left out.",
)
@options.store
def train(
    kind: str,
    corpus: Sequence[Path],
    output: Path,
    embedding: str | None,
    language: str,
    drop_stop_words: bool,
    dimensions: int,
    epochs: int,
    min_count: int,
    store: options.StoreAccess,
) -> None:
    """Train a model on text, gzipped text, or PubMed or PMC XML."""
    if (embedding is None) == (kind in ("sif", "tfidf")):
        raise click.UsageError("sif and tfidf need --embedding, and the other kinds take none.")
    options.check_model_output(output, corpus)
    with console.progress() as progress:
        texts = paragraphs(corpus, progress)
        if embedding is None:
            from ontosim.sentences.scorers import doc2vec

            facts, arrays = doc2vec.train(kind, texts, dimensions, epochs, min_count, progress)
        else:
            from ontosim.embeddings.loading import load_embedding
            from ontosim.sentences.scorers import weighting

            loaded = load_embedding(embedding)
            facts, arrays = weighting.fit(kind, texts, loaded, language, not drop_stop_words)
            facts["embedding"] = saved_paths.for_saving(embedding, output)
    model_files.save(output, kind, facts, arrays)
    log.info("Saved %s.", output)
