"""How one statement stands to another."""

from collections.abc import Iterable

from ontosim.statements.records import Statement


def main_terms(statements: Iterable[Statement]) -> list[Statement]:
    return [statement for statement in statements if statement.is_term and not statement.is_minor]


def says_the_same(x: Statement, y: Statement) -> bool:
    """Apart from their context."""
    if x.topic != y.topic:
        return False
    if x.value is None or isinstance(x.value, str):
        return x.value == y.value
    return x.value.equals(y.value)


def share_a_pole(x: Statement, y: Statement) -> bool:
    return any(pole in y.poles for pole in x.poles)


def are_opposites(x: Statement, y: Statement) -> bool:
    """On one axis, and not at one pole of any."""
    if share_a_pole(x, y):
        return False
    return bool({pole.axis for pole in x.poles} & {pole.axis for pole in y.poles})
