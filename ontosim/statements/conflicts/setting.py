"""Whether two passages, or two statements in them, are about the same thing."""

from collections.abc import Collection, Sequence
from itertools import product

from ontosim.statements.alignment import Alignment
from ontosim.statements.matching import are_opposites, main_terms
from ontosim.statements.reading.lexicon import topic_class, word_class
from ontosim.statements.records import Conflict, Kind, Passage, Span, Statement

# Of the shorter passage's terms, the share that the other must have too, unless both are short.
SHARED_TOPICS, FEW_TERMS = 0.3, 6
# The same for the clauses around two statements.
SHARED_SETTING = 0.5
# The shorter of two sentences may have this many terms of its own, and more as it shares more.
OWN_TERMS, SHARED_TERMS_FOR_ANOTHER = 2, 6
# Of the longer passage's terms, the share that is matched where the two "otherwise match".
NEARLY_ALL = 0.75
# These details tell where or when, as the axes in the class "setting" do, and make no claim.
_SETTING_TOPICS = {"side", "day", "date", "clock", "weekday", "week", "month", "time of day"}


def share_a_subject(a: Passage, b: Passage) -> bool:
    """A quick test, which spares most pairs their alignment."""
    shorter, longer = sorted((_topics(a), _topics(b)), key=len)
    if len(longer) <= FEW_TERMS:
        return True
    concepts = {concept for concept in longer.values() if concept}
    shared = sum(topic in longer or concept in concepts for topic, concept in shorter.items())
    return shared >= SHARED_TOPICS * max(len(shorter), 1)


def _topics(passage: Passage) -> dict[str, str | None]:
    terms = main_terms(passage.statements)
    return {term.topic: term.mention.concept if term.mention else None for term in terms}


def nearly_all_match(alignment: Alignment) -> bool:
    ours, theirs = main_terms(alignment.a.statements), main_terms(alignment.b.statements)
    matched = sum(term in alignment.partner for term in ours)
    return matched > 0 and matched >= NEARLY_ALL * max(len(ours), len(theirs))


def is_claim(x: Statement, y: Statement) -> bool:
    axes = {pole.axis for pole in x.poles} & {pole.axis for pole in y.poles}
    return not axes <= word_class("setting")


def details_agree(x: Statement, y: Statement) -> bool:
    return x.value == y.value if isinstance(x.value, str) else x.value.agrees_with(y.value)


def conflict(
    alignment: Alignment,
    kind: Kind,
    ours: Sequence[Statement],
    theirs: Sequence[Statement],
    cue: Span | None = None,
    whole_names: bool = False,
) -> Conflict:
    """The two sides may come either way round. `cue` is quoted with `ours`."""
    quotes = []
    for statements, extra in ((ours, [cue] if cue else []), (theirs, [])):
        names = [s.mention for s in statements if s.mention and (whole_names or cue)]
        quotes.append(alignment.side_of(statements[0]).passage.quote(*statements, *names, *extra))
    if alignment.side_of(ours[0]) is alignment.b:
        quotes.reverse()
    return Conflict(str(kind), *quotes)


class Setting:
    """What is said around two statements, apart from them and the others `at_issue`."""

    def __init__(
        self, alignment: Alignment, x: Statement, y: Statement, at_issue: Collection[Statement] = ()
    ) -> None:
        self._alignment, self._x, self._y = alignment, x, y
        left_out = {x, y, *at_issue}
        self._clauses: list[list[Statement]] = []
        self._items: list[list[Statement]] = []
        for statement in (x, y):
            clause = alignment.side_of(statement).clause_of(statement)
            self._clauses.append([s for s in clause if s not in left_out])
            self._items.append([s for s in self._clauses[-1] if s.item == statement.item])
        self._left_over = [
            [s for s in item if s.is_term and alignment.partner.get(s) not in other_clause]
            for item, other_clause in zip(self._items, self._clauses[::-1], strict=True)
        ]

    def is_shared(self, counted: int = 0) -> bool:
        """Whether the smaller item or clause is mostly in the other, with `counted` terms more."""
        by_item, by_clause = self._share(self._items, counted), self._share(self._clauses, counted)
        if by_item is None:
            share = 1 if by_clause is None else by_clause
        else:
            share = by_item and max(by_item, by_clause or 0)
        return share >= SHARED_SETTING and self.may_be_shared()

    def may_be_shared(self) -> bool:
        """Whether one sentence has little that the other lacks, and no rival to what it says."""
        alignment = self._alignment
        ours, theirs = (main_terms(alignment.side_of(s).sentence_of(s)) for s in (self._x, self._y))
        topics = {term.topic for term in theirs}
        shared = sum(term.topic in topics or alignment.partner.get(term) in theirs for term in ours)
        allowed = OWN_TERMS + shared // SHARED_TERMS_FOR_ANOTHER
        return min(len(ours), len(theirs)) - shared <= allowed and not self._has_rivals()

    def is_bare(self) -> bool:
        """Whether a side says nothing else."""
        return not all(main_terms(clause) for clause in self._clauses)

    def is_reversed(self) -> bool:
        """Whether one side alone speaks of a loss or a block, which turns its claim around."""
        words = topic_class("reversing")
        ours, theirs = (any(s.topic in words for s in own) for own in self._left_over)
        return ours != theirs

    def is_otherwise_alike(self) -> bool:
        """The left knee may be swollen and the right normal, so a side alone must differ."""
        pairs = self._pairs()
        if min(len(main_terms(own)) for own in self._left_over) > len(pairs) // 2:
            return False
        for u, v in pairs:
            if u.is_denied != v.is_denied or (are_opposites(u, v) and is_claim(u, v)):
                return False
            if u.kind == Kind.QUANTITY and not details_agree(u, v):
                return False
        return True

    def _has_rivals(self) -> bool:
        """Whether each item names its own thing, place or group where the other names another."""
        if any(self._are_rivals(u, v) for u, v in product(*self._left_over)):
            return True
        if self._x.topic in _SETTING_TOPICS:
            return False
        for u, v in self._pairs():
            if are_opposites(u, v) and not is_claim(u, v):
                return True
            # The share at one year is not the share at five.
            tells_when = u.topic in _SETTING_TOPICS or {u.topic, self._x.topic} == {"time", "share"}
            if tells_when and not u.is_term and not details_agree(u, v):
                return True
        return False

    def _pairs(self) -> list[tuple[Statement, Statement]]:
        partner = self._alignment.partner
        return [(u, partner[u]) for u in self._items[0] if partner.get(u) in self._items[1]]

    def _share(self, sides: list[list[Statement]], counted: int) -> float | None:
        ours, theirs = map(main_terms, sides)
        fewer = min(len(ours), len(theirs))
        shared = sum(self._alignment.partner.get(term) in theirs for term in ours)
        if shared < fewer:
            shared += any(self._are_akin(u, v) for u, v in product(*self._left_over))
        return (shared + counted) / (fewer + counted) if fewer + counted else None

    def _are_akin(self, u: Statement, v: Statement) -> bool:
        return self._alignment.includes(u, v) or self._alignment.includes(v, u)

    def _are_rivals(self, u: Statement, v: Statement) -> bool:
        alignment = self._alignment
        if (u.is_minor and v.is_minor) or self._are_akin(u, v):
            return False
        if self._looks_like_verb(u) or self._looks_like_verb(v):
            return False
        heads = [alignment.side_of(s).after(s) for s in (u, v)]
        share_head = heads[0] is not None and alignment.partner.get(heads[0], u) is heads[1]
        if u.is_minor or v.is_minor:  # "in the treatment group" and "in the placebo group"
            return share_head and u.preposition == v.preposition == "in"
        if share_head or alignment.are_alternatives(u, v):
            return True
        if u.topic[-1].isdigit() and v.topic[-1].isdigit():  # as p53 and CDK2
            return True
        if u is self._x.subject and v is self._y.subject:
            return True
        if {u.preposition, v.preposition} & {"", "of"}:
            return False
        return u.preposition == v.preposition or "at" in (u.preposition, v.preposition)

    def _looks_like_verb(self, statement: Statement) -> bool:
        word = self._alignment.side_of(statement).passage.quote(statement).lower()
        return not statement.preposition and word.endswith(("ed", "ing", "ly"))
