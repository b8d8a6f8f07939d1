"""What the store says of a term: its concept's name, definition and parents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from concept_mapper.text.piece_vectors import PieceVectors
from ontology_store.reader import StoredOntology
from ontology_store.records import name_key

MAX_PARENTS = 4
MAX_DEFINITION_WORDS = 30
# A WordNet gloss whose vector is farther than this from the term's is about another sense.
MIN_GLOSS_COSINE = 0.3
# Of a word's senses, the medical one is meant: an eruption is a rash.
_MEDICINE = "symptom of a disease in the body of a patient, or a drug that treats it"


class Term(NamedTuple):
    words: str  # empty for an id
    concept: int | None


class Description(NamedTuple):
    """Any part but `words` may be empty."""

    words: str
    name: str
    definition: str
    parents: str

    def __str__(self) -> str:
        names = ", ".join(filter(None, dict.fromkeys([self.words.lower(), self.name.lower()])))
        return ". ".join(filter(None, [names, self.definition, self.parents]))


def describe(
    terms: Sequence[Term],
    stored: StoredOntology,
    wordnet: StoredOntology | None,
    vectors: PieceVectors,
) -> list[Description]:
    """Where the concept has no definition, or there is no concept, WordNet's gloss serves."""
    numbers = list({term.concept for term in terms if term.concept is not None})
    rows, definitions = stored.concepts(numbers), stored.definitions(numbers)
    parents = _parent_names(stored, numbers)
    found = []
    for words, concept in terms:
        if concept is None:
            found.append(Description(words, "", "", ""))
        else:
            name, definition = rows[concept].name, definitions.get(concept, "")
            found.append(Description(words or name, name, definition, parents[concept]))
    if wordnet is not None:
        glosses = _glosses([one for one in found if not one.definition], wordnet, vectors)
        found = [one._replace(definition=glosses.get(one, one.definition)) for one in found]
    return [one._replace(definition=_shortened(one.definition)) for one in found]


def _parent_names(stored: StoredOntology, numbers: list[int]) -> dict[int, str]:
    taxonomy = stored.taxonomy
    parents = taxonomy.parents.unite(taxonomy.concept_nodes.take(np.array(numbers, int)))
    parents = parents.where(taxonomy.depth[parents.values] > 1)  # a root says nothing
    nodes = stored.nodes(set(parents.values.tolist()))
    names = {}
    for row, number in enumerate(numbers):
        distinct = dict.fromkeys(nodes[node].name for node in parents.row(row).tolist())
        names[number] = "; ".join([*distinct][:MAX_PARENTS])
    return names


def _glosses(
    descriptions: list[Description], wordnet: StoredOntology, vectors: PieceVectors
) -> dict[Description, str]:
    keys = [[name_key(one.words), name_key(one.name)] for one in descriptions]
    senses = wordnet.concepts_named({key for pair in keys for key in pair})
    glosses = wordnet.definitions({sense for own in senses.values() for sense in own})
    gloss_vectors = dict(zip(glosses, vectors.embed([*glosses.values()]), strict=True))
    term_vectors = vectors.embed([f"{one.words} {one.name}" for one in descriptions])
    (medicine,) = vectors.embed([_MEDICINE])
    chosen = {}
    for description, own_keys, vector in zip(descriptions, keys, term_vectors, strict=True):
        own = [sense for key in own_keys for sense in senses.get(key, ()) if sense in glosses]
        fits = {
            sense: gloss_vectors[sense] @ (vector + medicine)
            for sense in own
            if gloss_vectors[sense] @ vector >= MIN_GLOSS_COSINE
        }
        if fits:
            chosen[description] = glosses[max(fits, key=fits.__getitem__)]
    return chosen


def _shortened(definition: str) -> str:
    return " ".join(definition.split()[:MAX_DEFINITION_WORDS]).rstrip(".")
