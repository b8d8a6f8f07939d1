"""Words to WordNet synsets, by the suffix rules of WordNet's morphy and the stored exceptions."""

from collections.abc import Iterator, Sequence

import numpy as np

from ontology_store.reader import StoredOntology

# A word with more senses than this is too vague to guess from.
MOST_SENSES = 5
HYPERNYM_STEPS = 3
_SUFFIXES = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
}
_RULES = [(part, *rule.split(":")) for part, rules in _SUFFIXES.items() for rule in rules.split()]
_RULES_BY_LAST_LETTER = {
    last: [rule for rule in _RULES if rule[1][-1] == last] for last in "sndgrt"
}


def _base_forms(key: str) -> list[tuple[str, str]]:
    return [
        (key[: -len(ending)] + replacement, part)
        for part, ending, replacement in _RULES_BY_LAST_LETTER.get(key[-1:], ())
        if key.endswith(ending) and len(key) > len(ending) + 1
    ]


def synsets(wordnet: StoredOntology, keys: Sequence[str]) -> list[list[int]]:
    """For each name key, its own synsets and those of each lemma that it may be a form of."""
    bases = list(map(_base_forms, keys))
    found = wordnet.concepts_named([*keys, *(base for forms in bases for base, _ in forms)])
    types = wordnet.types({n for forms in bases for base, _ in forms for n in found.get(base, ())})
    result = []
    for key, forms in zip(keys, bases, strict=True):
        senses = set(found.get(key, ()))
        for base, part in forms:
            if base in found:
                senses.update([sense for sense in found[base] if types[sense] == part])
        result.append(sorted(senses))
    return result


def names_upwards(wordnet: StoredOntology, key: str) -> Iterator[list[str]]:
    """A noun's synonyms, then its hypernyms' names, a level at a time.

    Names in their own first sense come before all others, since a drug's hypernym "medicine" is
    not the profession.
    """
    spellings = [key, *(f"{key[:i]} {key[i:]}" for i in range(3, len(key) - 3) if len(key) < 30)]
    senses = next(filter(None, synsets(wordnet, spellings)), [])
    nouns = [sense for sense, part in wordnet.types(senses).items() if part == "noun"]
    taxonomy = wordnet.taxonomy
    nodes = taxonomy.concept_nodes.take(np.array(nouns, int)).values
    other_senses = []
    for _ in range(HYPERNYM_STEPS + 1 if len(nouns) <= MOST_SENSES else 0):
        rows = [
            row for n in taxonomy.owner[nodes].tolist() if n >= 0 for row in wordnet.names_of(n)
        ]
        ids = [f"{row.text.lower().replace(' ', '_')}.n.01" for row in rows]
        first = wordnet.find_ids(ids)
        yield [
            row.text
            for row, id_ in zip(rows, ids, strict=True)
            if row.concept in first.get(id_, ())
        ]
        other_senses.append([row.text for row in rows])
        nodes = taxonomy.parents.take(nodes).values
    yield from other_senses[:2]
