"""A query and its result in words."""

from typing import Protocol

from core.text.quantities import CURRENCY_SIGNS
from graph.query import Filter, Query
from graph.sparql import Result
from graph.tables import Attribute, Column, Term

_TERMS_NAMED = 4
_SIGNS = {code: sign for sign, code in CURRENCY_SIGNS.items()}
_TESTS = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least", "between": "in", "month": "in", "day": "in"}


class Say(Protocol):
    def __call__(self, key: str, /, **values: object) -> str: ...


def short_answer(query: Query, result: Result) -> list[str]:
    if query.aggregate == "exists":
        return ["yes" if result.rows else "no"]
    if query.aggregate:
        group = query.group.column if query.group and query.aggregate != "difference" else None
        return [f"{shown(group, one[0])}: {figure(one[1])}" if group else figure(one[0]) for one in result.tuples]
    cells = (zip(query.outputs, one, strict=True) for one in result.tuples)
    return list(dict.fromkeys(shown(output.column, term) for row in cells for output, term in row if term is not None))


def shown(column: Column, term: Term | None) -> str:
    if column.kind == "yes/no":
        return "yes" if term else "no"
    return column.shown.get(term if term is not None else "") or figure(term)


def figure(term: Term | None) -> str:
    if not isinstance(term, float):
        return term or ""
    return f"{term:.2f}".rstrip("0").rstrip(".") if abs(term) >= 1 else f"{term:.3g}"


def lines(query: Query, result: Result, say: Say) -> list[str]:
    """The answer, one line for each thing."""
    table, values = query.table, short_answer(query, result)
    if query.aggregate == "exists":
        return [f"{say(values[0])}.", *dict.fromkeys(_deciding(query, row, say) for row in result.rows)]
    if query.aggregate and query.group and query.aggregate != "difference":
        return values
    if query.aggregate and values:
        column = query.outputs[0].column if query.aggregate != "count" else None
        value = _with_unit(values[0], column.unit) if column else values[0]
        return [
            say(
                f"table_{query.aggregate}",
                value=value,
                column=_name(query.outputs[0]) if column else "",
                rows=len(result.rows),
            )
        ]
    if not values:
        return [say("table_none")]
    if len(query.outputs) == len(table.columns):
        return [table.row_text(row) for row in dict.fromkeys(result.rows)]
    return list(dict.fromkeys(_line(query, row, one, say) for row, one in zip(result.rows, result.tuples, strict=True)))


def _deciding(query: Query, row: int, say: Say) -> str:
    """Only the columns that were asked about, since the rest of the row is nobody's business."""
    key = query.table.key
    columns = dict.fromkeys(
        one.column for one in query.attributes if not one.via and one.column is not key and one.column.name
    )
    facts = "; ".join(f"{column.name}: {column.text(row)}" for column in columns)
    return say("table_fact", thing=key.text(row), facts=facts) if facts else key.text(row)


def _line(query: Query, row: int, terms: tuple[Term | None, ...], say: Say) -> str:
    """With the row's name where that is not the answer, and the figures that it was chosen by."""
    key, first = query.table.key, query.outputs[0]
    compared = [one.attribute for one in query.filters if one.test not in ("is", "has")]
    compared += [query.extreme.measure] if query.extreme and query.extreme.measure and not query.extreme.by else []
    extras = [
        one.column for one in dict.fromkeys(compared) if not one.via and one not in query.outputs and one.column.name
    ]
    reason = f" ({'; '.join(f'{column.name}: {column.text(row)}' for column in extras)})" if extras else ""
    said = [
        (output, shown(output.column, term))
        for output, term in zip(query.outputs, terms, strict=True)
        if term is not None
    ]
    is_named = any(one.attribute.column is key for one in query.filters) or first.column.kind != "text"
    is_grouped = bool(query.extreme and query.extreme.by)
    if first == Attribute(key) or is_grouped or not (is_named or query.extreme or len(said) > 1):
        return ", ".join(text for _, text in said) + reason
    facts = "; ".join(f"{_name(output)}: {text}" for output, text in said)
    return say("table_fact", thing=key.text(row), facts=facts) + reason


def reading(query: Query, say: Say) -> str:
    """How the question was read, so that a misreading can be seen."""
    wanted = ", ".join(map(_name, query.outputs)) if 0 < len(query.outputs) < 4 else say("read_rows")
    parts = [say(f"read_{query.aggregate or 'plain'}", what=wanted, table=query.table.name)]
    if query.filters:
        parts.append(say("read_where", conditions=say("read_and").join(_condition(one, say) for one in query.filters)))
    if extreme := query.extreme:
        measure = _name(extreme.measure) or say("read_order") if extreme.measure else say("read_rows")
        measure = say(f"read_by_{extreme.by}", what=measure) if extreme.by else measure
        places = (
            f" ({extreme.skip + 1}–{extreme.skip + extreme.top})"
            if extreme.top > 1
            else f" (№{extreme.skip + 1})" * bool(extreme.skip)
        )
        parts.append(say("read_highest" if extreme.highest else "read_lowest", what=measure) + places)
    if query.group and query.aggregate != "difference":
        parts.append(say("read_group", what=_name(query.group)))
    return ", ".join(parts)


def _condition(condition: Filter, say: Say) -> str:
    operand, name = condition.operand, _name(condition.attribute) or say("read_order")
    if isinstance(operand, Query):
        value = f"({reading(operand, say)})"
    else:
        named = [shown(condition.attribute.column.domain, term) for term in operand[:_TERMS_NAMED]]
        value = condition.written or say("read_or").join(named) + "…" * (len(operand) > _TERMS_NAMED)
    said = say(f"read_{_TESTS.get(condition.test, condition.test)}", what=name, value=value)
    return say("read_not", condition=said) if condition.negated else said


def _name(attribute: Attribute) -> str:
    name = attribute.column.name.replace("_", " ")
    is_far = attribute.via and attribute.via[0] is not attribute.via[0].table.key
    return f"{attribute.via[0].name.replace('_', ' ')} › {name}" if attribute.via and is_far else name


def _with_unit(value: str, unit: str) -> str:
    if unit not in _SIGNS:
        return f"{value} {unit.replace('_', ' ')}".strip()
    amount = f"{float(value):,.2f}".removesuffix(".00")
    return f"{amount} ₽" if unit == "RUB" else f"{_SIGNS[unit]}{amount}"
