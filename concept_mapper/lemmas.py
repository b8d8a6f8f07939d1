"""Words to WordNet synsets, by the suffix rules of WordNet's morphy and the stored exceptions."""

from collections.abc import Iterator, Sequence

from ontology_store.reader import StoredOntology

_SUFFIXES = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
}
_RULES = [(part, *rule.split(":")) for part, rules in _SUFFIXES.items() for rule in rules.split()]
_ENDINGS = tuple({ending for _, ending, _ in _RULES})


def _base_forms(key: str) -> Iterator[tuple[str, str]]:
    if key.endswith(_ENDINGS):
        for part, ending, replacement in _RULES:
            if key.endswith(ending) and len(key) > len(ending) + 1:
                yield key[: -len(ending)] + replacement, part


def synsets(wordnet: StoredOntology, keys: Sequence[str]) -> list[list[int]]:
    """For each name key, its own synsets and those of each lemma that it may be a form of."""
    bases = [list(_base_forms(key)) for key in keys]
    found = wordnet.find_names({*keys, *(base for forms in bases for base, _ in forms)})
    derived = {row.concept for forms in bases for base, _ in forms for row in found.get(base, ())}
    types = wordnet.types(derived)
    result = []
    for key, forms in zip(keys, bases, strict=True):
        senses = {row.concept for row in found.get(key, ())}
        for base, part in forms:
            senses.update(row.concept for row in found.get(base, ()) if types[row.concept] == part)
        result.append(sorted(senses))
    return result
