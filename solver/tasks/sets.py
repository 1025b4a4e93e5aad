import re

from solver.expressions import Grammar, Node
from solver.frame import Parameter, Solution, Task, Words

_SET = r"\{[^{}]*\}"
_SETS = Grammar(
    _SET,
    {"∪": 1, "\\": 1, "△": 1, "∩": 2},
    {},
    {"union": "∪", "u": "∪", "|": "∪", "intersect": "∩", "&": "∩", "-": "\\", "minus": "\\", "∖": "\\"},
)
_NAMED = {
    r"symmetric|симметрич": "△",
    r"union of|объединени": "∪",
    r"intersection|пересечени": "∩",
    r"difference|разност": "\\",
}
_MEANINGS = {
    "∪": Words("{left} ∪ {right}: what is in either = {result}", "{left} ∪ {right}: есть хотя бы в одном = {result}"),
    "∩": Words("{left} ∩ {right}: what is in both = {result}", "{left} ∩ {right}: есть в обоих = {result}"),
    "\\": Words(
        "{left} \\ {right}: what is only in the first = {result}", "{left} \\ {right}: есть только в первом = {result}"
    ),
    "△": Words("{left} △ {right}: what is in just one = {result}", "{left} △ {right}: есть ровно в одном = {result}"),
}


def _formula(text: str) -> Node | None:
    definition = rf"\b([A-Z]) ?= ?({_SET})"
    defined, rest = dict(re.findall(definition, text)), re.sub(definition, "", text)
    rest = re.sub(r"\b[A-Z]\b(?![^{]*\})", lambda name: defined.get(name[0], name[0]), rest)
    if operator := next((sign for words, sign in _NAMED.items() if re.search(words, rest, re.IGNORECASE)), None):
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
    rf"{_SET}[^{{}}]*{_SET}|(?:union|intersection) of (?:two )?sets|(?:объединение|пересечение) множеств",
    [
        Parameter(
            "formula",
            _formula,
            Words("Which sets? For example: {1, 2} and {2, 3}", "Какие множества? Например: {1, 2} и {2, 3}"),
        )
    ],
    _solve,
    order=2,
)
