"""Words to WordNet synsets, by the suffix rules of WordNet's morphy and the stored exceptions."""

from collections.abc import Sequence

from ontology_store.reader import StoredOntology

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
