"""Methods over any word embedding (Ranasinghe, Orasan and Mitkov, 2019)."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from concept_mapper.text.words import STOP_WORDS, TOKEN, is_word
from ontology_store.errors import InputError
from ontosim.embeddings.protocol import WordEmbedding, unit_length
from ontosim.sentences.context import Context
from ontosim.sentences.protocol import Batch, Method
from ontosim.sentences.scorers.vectors import VectorMethod, no_known_word, without_component
from ontosim.support.extras import check_installed

MAX_MOVED_WORDS = 5_000
_SENTENCES_AT_ONCE = 256


def build_average(context: Context, nostop: str | None, embedding: str) -> Method:
    return AverageScorer(context.embedding(embedding), keep_stop_words=not nostop)


def build_mover(context: Context, nostop: str | None, embedding: str) -> Method:
    return MoverScorer(context.embedding(embedding), keep_stop_words=not nostop)


def embedded_words(
    embedding: WordEmbedding, texts: Sequence[str], keep_stop_words: bool
) -> Iterator[tuple[int, list[str], np.ndarray]]:
    """Each text's number, known words in lower case, and their vectors, shortest text first.

    Punctuation and stop words are dropped after embedding, since they are context.
    """
    order = sorted(range(len(texts)), key=lambda number: len(texts[number]))
    for start in range(0, len(order), _SENTENCES_AT_ONCE):
        numbers = order[start : start + _SENTENCES_AT_ONCE]
        valid = (texts[number].encode(errors="replace").decode() for number in numbers)
        sentences = [[token.strip() for token in TOKEN.findall(text)] for text in valid]
        for number, tokens, vectors in zip(
            numbers, sentences, embedding.embed(sentences), strict=True
        ):
            known = vectors.any(axis=1)
            keep = [
                i
                for i, token in enumerate(tokens)
                if known[i]
                and is_word(token)
                and (keep_stop_words or token.lower() not in STOP_WORDS)
            ]
            yield number, [tokens[i].lower() for i in keep], vectors[keep].astype(np.float64)


class AverageScorer(VectorMethod):
    """The cosine of weighted averages: plain, tf-idf, or SIF when there is a component."""

    def __init__(
        self,
        embedding: WordEmbedding,
        keep_stop_words: bool = True,
        weight: Callable[[str], float] = lambda word: 1.0,
        component: np.ndarray | None = None,
    ) -> None:
        self._embedding, self._keep_stop_words = embedding, keep_stop_words
        self._weight, self._component = weight, component

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        rows = {}
        for number, words, vectors in embedded_words(self._embedding, texts, self._keep_stop_words):
            weights = np.array([self._weight(word) for word in words]).reshape(-1, 1)
            rows[number] = (weights * vectors).sum(axis=0) / max(len(words), 1)
        averages = np.stack([rows[number] for number in range(len(texts))])
        if self._component is None:
            return averages
        if len(self._component) != averages.shape[1]:
            raise InputError("The embedding is not the one SIF was fitted on. Train SIF again.")
        return without_component(averages, self._component)


class MoverScorer(Method):
    """1 - WMD / 2, with Word Mover's Distance (Kusner et al., 2015) between unit vectors."""

    batch_characters = 300_000  # every word's vector is kept

    def __init__(self, embedding: WordEmbedding, keep_stop_words: bool) -> None:
        check_installed("ot", "Word Mover's Distance")
        self._embedding, self._keep_stop_words = embedding, keep_stop_words

    def compare(self, batch: Batch) -> np.ndarray:
        import ot
        from scipy.spatial.distance import cdist

        bags = batch.read_once(self, lambda texts: self._bags(texts, batch.notices))
        scores = np.zeros(len(batch.left))
        for row, (a, b) in enumerate(batch.pairs()):
            if len(bags[a]) and len(bags[b]):
                scores[row] = 1 - ot.emd2([], [], cdist(bags[a], bags[b]), numItermax=10**8) / 2
        return scores

    def _bags(self, texts: list[str], notices: list[str]) -> dict[int, np.ndarray]:
        bags = {}
        for number, words, vectors in embedded_words(self._embedding, texts, self._keep_stop_words):
            if len(words) > MAX_MOVED_WORDS:
                raise InputError(
                    f"A text has {len(words):,} words, and wmd takes at most "
                    f"{MAX_MOVED_WORDS:,}. Split it, or use avg."
                )
            bags[number] = unit_length(vectors).astype(np.float32)
        if unknown := [texts[number] for number, bag in bags.items() if not len(bag)]:
            notices.append(no_known_word(unknown))
        return bags
