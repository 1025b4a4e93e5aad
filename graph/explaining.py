"""A query in words, for the steps and the trace."""

from typing import Protocol

from graph.query import Filter, Query
from graph.tables import Attribute, Column
from graph.terms import Term

_TERMS_NAMED = 4
_TESTS = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least", "between": "in", "month": "in", "day": "in"}


class Say(Protocol):
    def __call__(self, key: str, /, **values: object) -> str: ...


def figure(term: Term | None) -> str:
    if not isinstance(term, float):
        return term or ""
    return f"{term:.2f}".rstrip("0").rstrip(".") if abs(term) >= 1 else f"{term:.3g}"


def explained(query: Query, say: Say) -> str:
    """How the question was read, so that a misreading can be seen."""
    wanted = ", ".join(map(title, query.outputs)) if 0 < len(query.outputs) < 4 else say("read_rows")
    parts = [say(f"read_{query.aggregate or 'plain'}", what=wanted, table=query.table.name)]
    if query.filters:
        parts.append(say("read_where", conditions=say("read_and").join(_condition(one, say) for one in query.filters)))
    if extreme := query.extreme:
        measure = title(extreme.measure) or say("read_order") if extreme.measure else say("read_rows")
        measure = say(f"read_by_{extreme.by}", what=measure) if extreme.by else measure
        places = (
            f" ({extreme.skip + 1}–{extreme.skip + extreme.top})"
            if extreme.top > 1
            else f" (№{extreme.skip + 1})" * bool(extreme.skip)
        )
        parts.append(say("read_highest" if extreme.highest else "read_lowest", what=measure) + places)
    if query.group and query.aggregate != "difference":
        parts.append(say("read_group", what=title(query.group)))
    return ", ".join(parts)


def _condition(condition: Filter, say: Say) -> str:
    operand, name = condition.operand, title(condition.attribute) or say("read_order")
    value = f"({explained(operand, say)})" if isinstance(operand, Query) else operand_of(condition, say)
    said = say(f"read_{_TESTS.get(condition.test, condition.test)}", what=name, value=value)
    return say("read_not", condition=said) if condition.negated else said


def title(attribute: Attribute) -> str:
    name = attribute.column.name.replace("_", " ")
    is_far = attribute.via and attribute.via[0] is not attribute.via[0].table.key
    return f"{attribute.via[0].name.replace('_', ' ')} › {name}" if attribute.via and is_far else name


def operand_of(condition: Filter, say: Say) -> str:
    assert not isinstance(condition.operand, Query)
    named = [_shown(condition.attribute.column, term) for term in condition.operand[:_TERMS_NAMED]]
    return condition.written or say("read_or").join(named) + "…" * (len(condition.operand) > _TERMS_NAMED)


def _shown(column: Column, term: Term) -> str:
    return column.shown.get(term) or column.domain.shown.get(term) or figure(term).capitalize()
