"""A result as a sentence, which names the things and the conditions that the question was taken to mean."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.text.packs import pattern
from core.text.quantities import CURRENCY_SIGNS
from graph.explaining import Say, figure, operand_of, title
from graph.linking.dimensions import fit, is_money, is_variant, siblings
from graph.linking.names import BY_KIND
from graph.query import Filter, Query
from graph.running import Result, Value, denied_rows
from graph.tables import Attribute, Column

_SIGNS = {code: sign for sign, code in CURRENCY_SIGNS.items()}
_BRACKETED = re.compile(r" ?\(([^()]{1,8})\)$")
_TESTS = {"<": "below", "<=": "at_most", ">": "above", ">=": "at_least"}
_TESTS_IN_TIME = {"<": "before", "<=": "until", ">": "after", ">=": "from"}
_ROWS_COMPARED = 50


@dataclass(frozen=True)
class Wording:
    sentence: str
    items: tuple[str, ...] = ()  # a list under it


def short_answer(query: Query, result: Result) -> list[str]:
    if query.aggregate == "exists":
        return ["yes" if result.rows else "no"]
    if query.aggregate:
        return [": ".join(value.text or figure(value.term) for value in one if value) for one in result.tuples]
    found: dict[object, str] = {}
    for output, value in (pair for one in result.tuples for pair in zip(query.outputs, one, strict=True)):
        if value:
            is_flag = output.column.kind == "yes/no" and isinstance(value.term, float)
            found.setdefault((output, value.term), ("yes" if value.term else "no") if is_flag else value.text)
    return list(dict.fromkeys(found.values()))


def worded(query: Query, result: Result, say: Say) -> Wording:
    if query.aggregate == "exists":
        rows = (denied_rows(query, result) or result).rows
        if not rows:
            return Wording(say("table_no_such", scope=_scope(query, say)))
        facts = _lines(query, rows, [()] * len(rows), say)
        verdict = f"{say('yes' if result.rows else 'no')}."
        if result.rows and facts == [query.table.key.text(rows[0])]:
            return Wording(say("table_yes", thing=facts[0]) + _remark(query, rows))
        return Wording(verdict, tuple(facts)) if facts[1:] else Wording(f"{verdict} {facts[0]}.{_remark(query, rows)}")
    if query.aggregate:
        return _figures(query, result, say)
    if not result.values:
        return Wording(say("table_none", scope=_scope(query, say)))
    lines = _lines(query, result.rows, result.tuples, say)
    if lines[1:] and (len(result.values) > 1 or _companions(query) or len(_things(query, result)) > 1):
        return Wording(_heading(query, len(lines), say), tuple(lines))
    return Wording(_sentence(query, result, lines[0], say) + _remark(query, result.rows))


def cells_used(query: Query, row: int) -> str:
    """Only the columns that were asked about, since the rest of the row is nobody's business."""
    used = {one.column for one in query.attributes if not one.via} | {query.table.key}
    return "; ".join(f"{one.name}: {one.text(row)}" for one in query.table.columns if one in used and one.text(row))


def _figures(query: Query, result: Result, say: Say) -> Wording:
    column = query.outputs[0].column if query.aggregate != "count" else None
    name, scope = _title(query.outputs[0]) if column else "", _scope(query, say)
    figures = [_with_unit(value, column) for *_, value in result.tuples if value]
    if query.group and query.aggregate != "difference":
        heading = say(f"table_{query.aggregate}_each", column=name, group=_title(query.group), scope=scope)
        groups = (group.text for group, _ in result.tuples if group)
        return Wording(heading, tuple(f"{group}: {value}" for group, value in zip(groups, figures, strict=True)))
    value, scope = "".join(figures[:1]), scope or say("table_scope_all") * (query.aggregate == "count")
    return Wording(say(f"table_{query.aggregate}", value=value, column=name, rows=f"{result.size:,}", scope=scope))


def _heading(query: Query, count: int, say: Say) -> str:
    if query.extreme and (measure := _measure(query, say)):
        end = "highest" if query.extreme.highest else "lowest"
        return say(f"table_ranked_{end}", column=measure, scope=_scope(query, say))
    named = [one for one in query.filters if one.attribute == Attribute(query.table.key) and not one.negated]
    scope = _scope(replace(query, filters=tuple(one for one in query.filters if one not in named)), say)
    if (
        query.outputs[0] == Attribute(query.table.key)
        or len(query.outputs) > 1
        or not _is_a_noun(query.outputs[0].column)
    ):
        return say("table_found", count=count, scope=scope)
    return say("table_listed", column=_title(query.outputs[0]), scope=scope)


def _things(query: Query, result: Result) -> set[str]:
    return {query.table.key.text(row) for row in result.rows}


def _sentence(query: Query, result: Result, line: str, say: Say) -> str:
    table, row, output, extreme = query.table, result.rows[0], query.outputs[0], query.extreme
    value = ", ".join(dict.fromkeys(_written(output.column, one[0], say) for one in result.tuples if one[0]))
    is_name = output == Attribute(table.key) and len(query.outputs) == 1
    if extreme and not extreme.skip and (is_name or extreme.group == output) and (measure := _measure(query, say)):
        is_own = extreme.measure and not (extreme.by or extreme.measure.via)
        best = f": {_cell(extreme.measure.column, row, say)}" if extreme.measure and is_own else ""
        is_of_rows = extreme.by == "count" and extreme.measure in (None, Attribute(table.key))
        noun = table.name if is_of_rows else measure
        is_count = (is_of_rows or not extreme.by) and pattern("queries.plural_form").fullmatch(noun)
        measure = noun if is_count else measure
        end = ("most" if is_count else "highest") if extreme.highest else "fewest" if is_count else "lowest"
        if extreme.measure and not extreme.by and extreme.measure.column.is_when:
            end = "latest" if extreme.highest else "earliest"
        return say(f"table_{end}", thing=value, column=measure, scope=_scope(query, say), figure=best)
    if is_name:
        return say("table_one", thing=line, scope=_scope(query, say))
    if len(_things(query, result)) > 1:
        return f"{say('table_listed', column=_title(output), scope=_scope(query, say))} {value}."
    others = _conditions((one for one in query.filters if one.attribute.column is not table.key), say)
    thing = table.key.text(row) + (f" ({others})" if others else "")
    if extreme and (measure := _measure(query, say)):
        return f"{line} ({say('read_highest' if extreme.highest else 'read_lowest', what=measure)})."
    if all(is_variant(one.column) for one in query.outputs):
        cases = zip(query.outputs, result.tuples[0], strict=True)
        prices = ", ".join(f"{_written(one.column, cell, say)} ({_title(one)})" for one, cell in cases if cell)
        return say("table_price", thing=thing, value=prices)
    if len(query.outputs) > 1 or _companions(query):
        return f"{line}."
    for per in table.columns if is_money(output.column) and not output.via else ():
        if pattern("tables.per_title").fullmatch(per.name) and (unit := per.text(row)) and " " not in unit:
            value = f"{value}/{unit}"
    if not _is_a_noun(output.column) or _is_a_case(output.column):
        return say("table_fact", thing=thing, facts=f"{_title(output)}: {value.rstrip('.')}.")
    return say("table_value", column=_title(output), thing=thing, value=value)


def _lines(query: Query, rows: list[int], tuples: list[tuple[Value | None, ...]], say: Say) -> list[str]:
    """One for each thing, with what it was chosen by and what tells it from the others."""
    key, outputs = query.table.key, query.outputs if query.aggregate != "exists" else ()
    is_named = any(one.attribute.column is key and not one.negated for one in query.filters)
    is_bare_list = len(outputs) == 1 and outputs[0].column.kind == "text" and outputs[0] != Attribute(key)
    is_grouped = bool(query.extreme and query.extreme.by)
    if is_grouped or (
        is_bare_list and not (is_named or query.extreme) and len(set(rows)) > 1 and not _companions(query)
    ):
        return list(dict.fromkeys(value.text for one in tuples for value in one if value))
    said: dict[int, dict[Attribute, list[str]]] = {}
    for row, values in zip(rows, tuples, strict=True):
        facts = said.setdefault(row, {})
        for output, value in zip(outputs, values, strict=True):
            if value and output != Attribute(key):
                facts.setdefault(output, []).append(_written(output.column, value, say))
    extras = _extras(query, list(said))
    lines = []
    for row, facts in said.items():
        facts |= {
            Attribute(one): [_cell(one, row, say)] for one in extras if one.text(row) and Attribute(one) not in facts
        }
        listed = "; ".join(f"{_title(one)}: {', '.join(texts)}" for one, texts in facts.items())
        lines.append(say("table_fact", thing=key.text(row), facts=listed) if listed else key.text(row))
    return list(dict.fromkeys(lines))


def _extras(query: Query, rows: list[int]) -> list[Column]:
    table = query.table
    used = [one.attribute for one in query.filters if one.is_comparison or query.aggregate or _is_several(one)]
    used += [query.extreme.measure] if query.extreme and query.extreme.measure else []
    extras = [one.column for one in used if not one.via and one.column.name] + _companions(query)
    some = rows[:_ROWS_COMPARED]
    if len({table.key.text(row) for row in some}) < len(some) and (
        query.aggregate or query.outputs != (Attribute(table.key),)
    ):
        telling = [
            table.part,
            *(one for one in table.columns if one.is_when),
            *(one for one in table.columns if one.is_category),
        ]
        extras += [one for one in telling if one and one is not table.key and len({one.text(row) for row in some}) > 1][
            :1
        ]
    return [one for one in dict.fromkeys(extras) if one is not table.key]


def _is_several(condition: Filter) -> bool:
    return isinstance(condition.operand, tuple) and len(condition.operand) > 1


def _companions(query: Query) -> list[Column]:
    """A day is no use without its hour, nor an hour without its day."""
    asked = [one.attribute.column for one in query.filters] if query.outputs == (Attribute(query.table.key),) else []
    asked += [one.column for one in query.outputs if not one.via]
    if not any(column.is_when for column in asked):
        return []
    days, hours = [one for one in query.table.columns if one.is_when and one.kind != "time"][:1], query.table.hours[:2]
    days = [one for one in days if one.is_weekdays or " " not in one.name]  # "Offer ends" is no row's own day
    is_of_the_hours = days == [query.table.key]  # as opening hours are
    wanted = [*days, *hours[: 1 + is_of_the_hours]] if days and hours and {*days, *hours} & {*asked} else []
    return [one for one in wanted if one not in asked]


def _remark(query: Query, rows: list[int]) -> str:
    """ "Weekdays only" beside a price is part of the answer."""
    asked = {one.column for one in query.attributes}
    remarks = (one for one in query.table.columns if one.is_remarks and one not in asked)
    texts = [text.rstrip(".") for one in remarks if len(set(rows)) == 1 and (text := one.text(rows[0]))]
    return "".join(f" {text[0].upper()}{text[1:]}." for text in texts)


def _scope(query: Query, say: Say) -> str:
    """Not the things of the last answer, which the user has just seen."""
    named = [one for one in query.filters if not one.is_earlier]
    return say("table_scope", conditions=_conditions(named, say)) if named else ""


def _conditions(filters: Iterable[Filter], say: Say) -> str:
    return ", ".join(_condition(one, say) for one in filters)


def _condition(condition: Filter, say: Say) -> str:
    name, column, operand = _title(condition.attribute), condition.attribute.column, condition.operand
    if isinstance(operand, Query):
        ranked = _measure(operand, say) if operand.extreme else ""
        ranked = ranked and say(
            "read_highest" if operand.extreme and operand.extreme.highest else "read_lowest", what=ranked
        )
        value = ", ".join(filter(None, [_conditions(operand.filters, say), ranked]))
        value = say("scope_of", column=_title(operand.outputs[0]) or say("read_order"), conditions=value)
    else:
        value = operand_of(condition, say)
    if condition.test in _TESTS:
        tests = _TESTS if column.kind == "number" and not column.is_years and column.name else _TESTS_IN_TIME
        said = say(f"scope_{tests[condition.test]}", column=name, value=value).strip()
    elif condition.test == "has":
        said = name
    else:
        is_plain = (
            column.is_when
            or (column is column.table.key is column.domain and not column.is_codes)
            or isinstance(operand, Query)
        )
        said = value if is_plain else f"{name} {value}"
    return say("scope_not", condition=said) if condition.negated else said


def _measure(query: Query, say: Say) -> str:
    assert query.extreme
    measure = _title(query.extreme.measure) if query.extreme.measure else say("read_rows")
    if query.extreme.measure and is_variant(query.extreme.measure.column):
        measure = say("table_price_for", case=measure)
    return say(f"read_by_{query.extreme.by}", what=measure) if query.extreme.by else measure


def _is_a_case(column: Column) -> bool:
    """One of several columns of money, whose title may be "Member" and name no figure."""
    return is_money(column) and len(siblings(column)) > 1 and fit("price", column) < BY_KIND


def _is_a_noun(column: Column) -> bool:
    """Unlike "Sold to" or "Can fly", which fit no sentence of ours."""
    return column.kind != "yes/no" and not pattern("tables.verb_title").search(_title(Attribute(column)))


def _title(attribute: Attribute) -> str:
    """As in the middle of a sentence, and without the unit, which goes with the value."""
    name = _BRACKETED.sub("", title(attribute)) if attribute.column.unit else title(attribute)
    return " ".join(word.lower() if word.istitle() and len(word) > 1 else word for word in name.split())


def _cell(column: Column, row: int, say: Say) -> str:
    cells = column.cells
    return ", ".join(_written(column, Value(cells.term(text), cells.texts[text]), say) for text in cells.in_row(row))


def _written(column: Column, value: Value, say: Say) -> str:
    if column.kind == "yes/no" and isinstance(value.term, float):
        return say("yes" if value.term else "no").lower()
    unit = _BRACKETED.search(column.name) if column.unit and re.fullmatch(r"[\d.,\s-]+", value.text) else None
    return (
        value.text if not unit else f"{unit[1]}{value.text}" if unit[1] in CURRENCY_SIGNS else f"{value.text} {unit[1]}"
    )


def _with_unit(value: Value, column: Column | None) -> str:
    if not column or not column.unit:
        return figure(value.term)
    if column.unit in _SIGNS:
        amount = f"{value.term:,.2f}".removesuffix(".00")
        is_after = (
            not any(text.startswith(_SIGNS[column.unit]) for text in column.sample)
            and not column.sample[0][-1].isdigit()
        )
        return f"{amount} {_SIGNS[column.unit]}" if is_after else f"{_SIGNS[column.unit]}{amount}"
    written = (
        re.search(r"\d ?([^\d]+)$", column.sample[0])
        if len({re.sub(r"[\d.,\s]", "", one) for one in column.sample}) == 1
        else None
    )
    unit = (found[1] if (found := written or _BRACKETED.search(column.name)) else column.unit).replace("_", " ")
    return f"{figure(value.term)}{' ' * (unit != '%')}{unit}"
