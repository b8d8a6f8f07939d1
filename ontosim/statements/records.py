"""What a text is read into."""

from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import Any, NamedTuple


class Context(StrEnum):
    NEGATED = "negated"
    UNCERTAIN = "uncertain"
    HISTORICAL = "historical"
    HYPOTHETICAL = "hypothetical"
    OTHER_PERSON = "other_person"
    CURRENT = "current"  # said outright, as in "ongoing pain"; never reported


REPORTED_CONTEXTS = [context for context in Context if context != Context.CURRENT]


class Tense(Flag):
    """The tenses that a clause may be in. Two clauses agree if they have one in common."""

    PAST = auto()
    PRESENT = auto()
    ORDER = auto()
    PLANNED = auto()
    UNMARKED = PAST | PRESENT | ORDER


class Kind(StrEnum):
    """The kinds of conflict. A statement's kind is the conflict that another value would be."""

    NEGATION = "negation"
    QUANTITY = "quantity"
    OPPOSITES = "opposites"
    FREQUENCY = "frequency"
    ROUTE = "route"
    PERSON = "person"
    TIME = "time"
    CERTAINTY = "certainty"
    ROLES = "roles"
    CONCEPT = "concept"


class Conflict(NamedTuple):
    kind: str
    a: str  # the words of the first sentence
    b: str


class Span(NamedTuple):
    start: int
    end: int


class ConceptSpan(NamedTuple):
    start: int
    end: int
    concept: str
    is_sure: bool = True  # or else the words may mean something narrower, or something else


class Pole(NamedTuple):
    axis: str
    side: str


@dataclass(slots=True, eq=False)
class Statement:
    """A term, which is a content word, or a detail of one: its dose, schedule, route or side."""

    kind: Kind
    topic: str  # a term's stem, or what a detail tells: "mass", "route"
    start: int
    end: int
    value: Any = None  # a detail's; a term has none
    poles: tuple[Pole, ...] = ()
    is_minor: bool = False
    is_label: bool = False  # a letter or symbol that names one of a series: B, BRCA2
    has_negative_prefix: bool = False
    context: dict[Context, Span] = field(default_factory=dict)  # each with its cue
    subject: "Statement | None" = None  # the term that a detail belongs to
    mention: ConceptSpan | None = None
    preposition: str = ""
    is_object: bool = False  # of a verb such as "has", which is no statement itself
    tense: Tense = Tense.UNMARKED
    sentence: int = 0
    clause: int = 0
    item: int = 0  # a clause has several items where it lists things

    @property
    def is_term(self) -> bool:
        return self.value is None

    @property
    def may_be_in_name(self) -> bool:
        """As the side and the number are in "left ventricle" and "type 2 diabetes"."""
        return self.is_term or self.topic in ("side", "count")

    @property
    def is_denied(self) -> bool:
        return (Context.NEGATED in self.context) != self.has_negative_prefix


class Passage(NamedTuple):
    """A text and its statements, in the order of the active voice."""

    text: str
    statements: list[Statement]
    clauses: list[Span]
    pronouns: frozenset[str]  # out of male and female

    def quote(self, *parts: Statement | Span | ConceptSpan) -> str:
        return self.text[min(part.start for part in parts) : max(part.end for part in parts)]
