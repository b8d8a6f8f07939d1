"""Training a model on unrated text, and saving it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from loaders.corpus import paragraphs
from loaders.files import Progress
from ontology_store.errors import InputError, unknown_choice
from ontosim.embeddings.loading import load_embedding
from ontosim.sentences.models import saved_paths
from ontosim.support import model_files
from ontosim.support.extras import check_installed
from ontosim.support.locations import store_path
from ontosim.support.outputs import check_output
from ontosim.support.sequences import by_position, is_missing

KINDS = ("doc2vec", "word2vec", "sif", "tfidf")


class Settings(NamedTuple):
    embedding: str | None
    language: str
    drop_stop_words: bool
    dimensions: int
    epochs: int
    min_count: int


def train(
    kind: str,
    corpus: Sequence[Path],
    texts: Iterable[str] | None,
    output: Path,
    settings: Settings,
    progress: Progress,
) -> None:
    if kind not in KINDS:
        raise unknown_choice("kind of model", kind, KINDS)
    if (settings.embedding is None) == (kind in ("sif", "tfidf")):
        raise InputError("sif and tfidf need --embedding, and the other kinds take none.")
    if bool(corpus) == (texts is not None) or isinstance(texts, str):
        raise InputError("Give the files of a corpus, or else a list of texts.")
    if min(settings.dimensions, settings.epochs, settings.min_count) < 1:
        raise InputError("dimensions, epochs and min_count must each be 1 or more. Correct them.")
    check_output(output, [*corpus, store_path(), *filter(None, [settings.embedding])])
    documents = paragraphs(corpus, progress) if texts is None else _filled(texts)
    if settings.embedding is None:
        check_installed("gensim", f"Training {kind}")
        from ontosim.training import doc2vec

        sizes = (settings.dimensions, settings.epochs, settings.min_count)
        facts, arrays = doc2vec.train(kind, documents, *sizes, progress)
    else:
        from ontosim.training import weighting

        embedding, keep_stop_words = (
            load_embedding(settings.embedding),
            not settings.drop_stop_words,
        )
        facts, arrays = weighting.fit(
            kind, documents, embedding, settings.language, keep_stop_words
        )
        facts["embedding"] = saved_paths.for_saving(settings.embedding, output)
    model_files.save(output, kind, facts, arrays)


def _filled(texts: Iterable[str]) -> Iterator[str]:
    for text in texts if isinstance(texts, Iterator) else by_position(texts):
        if isinstance(text, str):
            yield text
        elif not is_missing(text):
            raise InputError(f"Expected text but got {text!r:.60}. Pass strings only.")
