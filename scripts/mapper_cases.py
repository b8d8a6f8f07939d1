"""Cases made from the starter set, for what abstracts lack: slips, doses, symbols, nonsense."""

import random
import string
from collections.abc import Callable, Iterator
from typing import NamedTuple

import wordfreq

from concept_mapper.index.entries import Entry, Group, Trust
from concept_mapper.index.names import NameIndex
from concept_mapper.mentions.plausibility import is_technical
from concept_mapper.text.frequency import frequency
from concept_mapper.text.qualifiers import ROLES
from concept_mapper.text.word_forms import is_symbol, words_of

MODIFIERS = ["mild", "severe", "recurrent", "left", "bilateral", "chronic", "acute", "persistent"]
AFTER_DISORDER = [
    "stage 2",
    "flare",
    "without complication",
    "in remission",
    "due to {}",
    "with {}",
]
AFTER_DRUG = ["20", "hydrochloride 5 mg", "sodium", "100 mg by mouth for {}", "low dose"]


class Case(NamedTuple):
    kind: str
    text: str
    concepts: set[tuple[int, int]]  # the right ones, by ontology and number; none for nonsense


def made_cases(index: NameIndex, chance: random.Random) -> Iterator[Case]:
    entries = index.entries(chance.sample(range(len(index.names)), 250_000))
    main = [e for e in entries if not e.is_supplementary and e.ontology == 0 and "," not in e.name]
    names = [e for e in main if e.trust <= Trust.BRAND and not is_symbol(e.name)]
    # Only BC5CDR can tell how often another ontology's name for a disorder is right.
    names = [e for e in names if e.trust <= Trust.SYNONYM or e.group != Group.DISORDER]
    # People write the names that are in use, and not one drawn evenly from MeSH.
    used = [e for e in names if all(frequency(w.folded) > 5e-8 for w in words_of(e.name))]
    used = [entry for entry in used if len(entry.name.split()) <= 3]
    disorders = [entry for entry in used if entry.group == Group.DISORDER]
    drugs = [entry for entry in used if entry.group == Group.CHEMICAL and entry.name.isalpha()]
    genes = [entry for entry in entries if entry.group == Group.GENE and is_symbol(entry.name)]

    def cases(
        kind: str, pool: list[Entry], count: int, write: Callable[[str], str]
    ) -> Iterator[Case]:
        for entry in chance.choices(pool, k=count):
            yield Case(kind, write(entry.name), {entry.key})

    def with_qualifier(name: str) -> str:
        if chance.random() < 0.5:
            return f"{chance.choice(MODIFIERS)} {name.lower()}"
        return (
            f"{name} {chance.choice(AFTER_DISORDER).format(chance.choice(disorders).name.lower())}"
        )

    def with_dose(name: str) -> str:
        return f"{name} {chance.choice(AFTER_DRUG).format(chance.choice(disorders).name.lower())}"

    yield from cases(
        "name", used, 500, lambda n: chance.choice([n, n.lower(), n.lower(), n.upper()])
    )
    yield from cases(
        "name", [e for e in entries if e.is_supplementary and e.trust <= Trust.BRAND], 150, str
    )
    yield from cases("symbol", [e for e in genes if e.trust == Trust.LABEL], 150, str)
    yield from cases(
        "symbol",
        [
            e
            for e in genes
            if e.trust == Trust.LABEL
            and e.name.isalpha()
            and len(e.name) > 3
            and frequency(e.name.lower()) < 1e-6
        ],
        40,
        str.title,
    )
    for gene in chance.sample(
        [e for e in entries if e.group == Group.GENE and e.trust != Trust.LABEL], 150
    ):
        # An alias may mean any of its owners, but a descriptor's own name means the descriptor.
        named = [
            e for e in index.spelt_as(words_of(gene.name)) if e.name.lower() == gene.name.lower()
        ]
        own = [
            e
            for e in named
            if e.trust <= Trust.SYNONYM and e.ontology == 0 and not e.is_supplementary
        ]
        yield Case("symbol", gene.name, {e.key for e in own or named})
    shared = [
        e
        for e in main
        if e.trust <= Trust.SYNONYM
        and any(
            o.group == Group.GENE and not is_symbol(o.name)
            for o in index.spelt_as(words_of(e.name))
        )
    ]
    yield from cases("name", shared, 100, str)
    yield from cases(
        "variant",
        used,
        150,
        lambda name: name.lower().removesuffix("s") if name.endswith("s") else name.lower() + "s",
    )
    yield from cases(
        "variant",
        [e for e in disorders if e.name.count(" ") == 1],
        100,
        lambda name: " of the ".join(name.lower().split()[::-1]),
    )
    eponyms = [
        e
        for e in disorders
        if e.trust == Trust.LABEL and e.name.lower().endswith((" disease", " syndrome"))
    ]
    yield from cases(
        "variant",
        [e for e in eponyms if is_technical(words_of(e.name)[0])],
        60,
        lambda name: name.rpartition(" ")[0].lower(),
    )
    yield from cases("symbol", [e for e in genes if not e.name.isalpha()], 60, str.lower)
    yield from cases("qualifier", disorders, 250, with_qualifier)
    qualified = [
        e for e in disorders if e.trust <= Trust.SYNONYM and e.name.split()[0].lower() in ROLES
    ]
    yield from cases("qualifier", qualified, 80, with_qualifier)
    yield from cases("qualifier", drugs, 80, with_dose)
    for pool, count in ((disorders, 400), (drugs, 250), (used, 100)):
        # The commoner a name, the more often it is misspelt.
        weights = [
            min(frequency(w.folded) for w in words_of(e.name)) ** 0.5 / len(e.name.split()) ** 2
            for e in pool
        ]
        yield from cases(
            "slip",
            chance.choices(pool, weights, k=count),
            count,
            lambda name: misspelt(name.lower(), chance),
        )
    for entry in chance.sample(disorders, 60):
        denial = f"{chance.choice(['non-', 'non ', 'no ', 'not '])}{entry.name.lower()}"
        if not index.spelt_as(words_of(denial)):
            yield Case("denial", denial, set())
    yield from _nonsense(index, chance)


def misspelt(name: str, chance: random.Random) -> str:
    for _ in range(chance.choice([1, 1, 1, 2]) if len(name) > 7 else 1):
        at = chance.choice([at for at in range(1, len(name)) if name[at].isalpha()] or [0])
        before, letter, after = name[:at], name[at], name[at + 1 :]
        other = chance.choice("aeiouy" if letter in "aeiouy" else string.ascii_lowercase)
        slips = [after, after[:1] + letter + after[1:], other + after, letter + other + after]
        name = before + chance.choice(slips)
    return name


def _nonsense(index: NameIndex, chance: random.Random) -> Iterator[Case]:
    """Random letters, and everyday words that name no concept, or no clinical one."""

    def groups(word: str) -> set[int]:
        entries = index.spelt_as(words_of(word)) + index.with_roots(words_of(word))
        return {
            entry.group
            for entry in entries
            if not is_symbol(entry.name) and entry.trust != Trust.ALIAS
        }

    words = [w for w in wordfreq.top_n_list("en", 6000) if w.isalpha() and w not in ROLES]
    unnamed = [word for word in words if not groups(word)]
    everyday = [word for word in words[:2000] if groups(word) <= {Group.OTHER, Group.GENE}]
    for word in chance.sample(unnamed, 300):
        yield Case("nonsense", word, set())
    for word in [word for word in unnamed if index.spelt_as(words_of(word))][:120]:
        yield Case("nonsense", word, set())
    for _ in range(250):
        yield Case("nonsense", " ".join(chance.sample(everyday, chance.randint(2, 4))), set())
    for _ in range(150):
        letters = chance.choices(string.ascii_lowercase + "aeiou" * 2, k=chance.randint(4, 9))
        yield Case("nonsense", "".join(letters), set())
