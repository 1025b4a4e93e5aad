"""Tracing a short program of whole numbers: assignments, one loop, and what is printed after it."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.text import packs
from solver.expressions import Grammar, Node
from solver.frame import TOO_LARGE, Message, Parameter, Solution, Task, UnsolvableError, said

_OPERATIONS = {
    "or": lambda a, b: a or b, "and": lambda a, b: a and b, "<": operator.lt, "<=": operator.le, ">": operator.gt,
    ">=": operator.ge, "=": operator.eq, "!=": operator.ne, "+": operator.add, "-": operator.sub, "*": operator.mul,
    "div": operator.floordiv, "mod": operator.mod,
}  # fmt: skip
_INTEGERS = Grammar(
    r"\d{1,18}|[a-z]\w*",
    dict(zip(_OPERATIONS, (0, 1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4), strict=True)),
    {"-": 5},
    {"==": "=", "<>": "!=", "//": "div", "%": "mod"} | packs.table("solver.program_operators"),
)
_ASSIGNMENT = re.compile(r"([a-z]\w*) ?([-+*]?):?= ?(.+)")
_WHILE = re.compile(rf"{said('while')} (.+)")
_FOR = re.compile(
    rf"{said('for')} (\w+) ?(?:in range\((?:(.+),)?(.+)\)|(?::?=|{said('for_from')}) ?(.+) {said('for_to')} (.+))"
)
_PRINT, _END = re.compile(rf"{said('print')} ?(.+)"), re.compile(rf"{said('end')}|\}}")
_MOST_ROUNDS, _LARGEST = 1000, 10**18
_START, _ROUND = (
    Message("task_loop_start"),
    Message("task_loop_round"),
)
_CANNOT = Message("task_loops_cannot")
_ENDLESS = Message("task_loops_endless")


@dataclass
class Program:
    before: list[str] = field(default_factory=list)
    header: str = ""
    body: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


def _program(text: str) -> Program | None:
    code = re.search(r"\b[a-z]\w* ?:?=.*", text.lower(), re.DOTALL)
    lines = [
        line
        for line in re.split(r"[\n;{]|:(?!=)|\b(?:do|begin)\b|(?=\})|(?=\bend\b)", code[0] if code else "")
        if line.strip(" `?")
    ]
    program, depth = Program(), 0
    for line in lines:
        plain, indent = line.strip(" `?\t"), len(line) - len(line.lstrip())
        if not program.header and (_WHILE.fullmatch(plain) or _FOR.fullmatch(plain)):
            program.header = plain
        elif not program.header:
            program.before.append(plain)
        elif program.after or _END.fullmatch(plain) or (indent < depth) or (depth < 2 and _PRINT.fullmatch(plain)):
            program.after.append(plain)
        else:
            program.body.append(plain)
            depth = indent if indent > 1 else 0
    return program if program.header else None


def _solve(program: Program) -> Solution:
    values: dict[str, int] = {}
    printed = _run(program.before, values)
    steps = [_START(values=_listed(values))]
    for number, _ in enumerate(_rounds(program.header, values), 1):
        if number > _MOST_ROUNDS:
            raise UnsolvableError(_ENDLESS(limit=_MOST_ROUNDS))
        printed += _run(program.body, values)
        steps.append(_ROUND(number=number, values=_listed(values)))
    printed += _run(program.after, values)
    return Solution(" ".join(printed) or _listed(values), steps)


def _rounds(header: str, values: dict[str, int]) -> Iterator[None]:
    if counted := _FOR.fullmatch(header):
        last = _value(counted[5], values) + 1 if counted[5] else _value(counted[3], values)
        for value in range(_value(counted[2] or counted[4] or "0", values), last):
            values[counted[1]] = value
            yield None
    else:
        while _value(_WHILE.sub(r"\1", header), values):
            yield None


def _run(lines: list[str], values: dict[str, int]) -> list[str]:
    printed = []
    for line in lines:
        if output := _PRINT.fullmatch(line):
            printed.append(str(_value(output[1], values)))
        elif assigned := _ASSIGNMENT.fullmatch(line):
            name, sign, formula = assigned.groups()
            values[name] = _value(f"{name} {sign} ({formula})" if sign else formula, values)
        elif not _END.fullmatch(line):
            raise UnsolvableError(_CANNOT(line=line))
    return printed


def _value(formula: str, values: dict[str, int]) -> int:
    def walk(node: Node) -> int:
        if not node.operands:
            return int(node.symbol) if node.symbol.isdecimal() else values[node.symbol]
        result = int(_OPERATIONS[node.symbol](*[0, *map(walk, node.operands)][-2:]))
        if abs(result) > _LARGEST:
            raise UnsolvableError(TOO_LARGE(limit="10^18"))
        return result

    try:
        return walk(_INTEGERS.parse(formula) or Node(""))
    except (KeyError, ZeroDivisionError):
        raise UnsolvableError(_CANNOT(line=formula)) from None


def _listed(values: dict[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


TASK = Task(
    rf"{said('trace')}|=[^=]+\b(?:{said('while')}|{said('for')} \w+ ?(?:in range|:?=|{said('for_from')}))\b"
    r"[^=]*[<>=(\d][\s\S]*=",
    [Parameter("program", _program, Message("task_which_program"))],
    _solve,
    order=0,
)
