import re

from core.text import packs
from solver.expressions import Grammar, Node
from solver.frame import Message, Parameter, Solution, Task, said

_SET = r"\{[^{}]*\}"
_SETS = Grammar(
    _SET,
    {"∪": 1, "\\": 1, "△": 1, "∩": 2},
    {},
    {"|": "∪", "&": "∩", "-": "\\", "∖": "\\"} | packs.table("solver.set_operators"),
)
_NAMED = packs.named_patterns("solver.set_operations")
_MEANINGS = {
    "∪": Message("task_union"),
    "∩": Message("task_intersection"),
    "\\": Message("task_difference"),
    "△": Message("task_symmetric_difference"),
}


def _formula(text: str) -> Node | None:
    definition = rf"\b([A-Z]) ?= ?({_SET})"
    defined, rest = dict(re.findall(definition, text)), re.sub(definition, "", text)
    rest = re.sub(r"\b[A-Z]\b(?![^{]*\})", lambda name: defined.get(name[0], name[0]), rest)
    if operator := next((sign for sign, words in _NAMED.items() if words.search(rest)), None):
        rest = operator.join(re.findall(_SET, rest) or defined.values())
    written = re.search(r"[({].*[)}]", rest)
    tree = _SETS.parse(written[0]) if written else None
    return tree if tree and tree.operands else None


def _solve(formula: Node) -> Solution:
    values: dict[Node, set[str]] = {}
    steps = []
    for node in formula.walk():
        if not node.operands:
            values[node] = {item.strip() for item in re.split("[,;]", node.symbol[1:-1])} - {""}
            continue
        left, right = (values[operand] for operand in node.operands)
        values[node] = {"∪": left | right, "∩": left & right, "\\": left - right, "△": left ^ right}[node.symbol]
        steps.append(_MEANINGS[node.symbol](left=_shown(left), right=_shown(right), result=_shown(values[node])))
    return Solution(_shown(values[formula]), steps)


def _shown(items: set[str]) -> str:
    return "{" + ", ".join(sorted(items, key=lambda item: (len(item), item))) + "}" if items else "∅"


TASK = Task(
    rf"{_SET}[^{{}}]*{_SET}|{said('of_sets')}",
    [
        Parameter(
            "formula",
            _formula,
            Message("task_which_sets"),
        )
    ],
    _solve,
    order=2,
)
