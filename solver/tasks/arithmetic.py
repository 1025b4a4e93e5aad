import re
from fractions import Fraction

from solver.expressions import Node
from solver.frame import Parameter, Solution, Task, Words, exact, shown, ungrouped
from solver.numbers import ARITHMETIC, apply

_ASKING = (
    r"^\W*(?:(?:can|could) you |please )?(?:what(?:'?s| is)(?: the)?|how much is|calculate|compute|work out"
    r"|evaluate|solve"
    r"|сколько будет|посчитай\w*|вычисли\w*|чему равн\w+)"
)
_BARE_SUM = r"^[\d(][\d.,()*/ -]*\+[\d.,()*/+ -]*[\d)]$"
# "24/7" and "2024-2025" are not sums, unless the user says to calculate.
_LOOKS_LIKE_A_NAME = re.compile(r"\d+[/x×-]\d+(?:[/x×-]\d+)?")


def _formula(text: str) -> Node | None:
    written = re.sub(rf"{_ASKING}:?|[£$€₽]|(?:=|please|pls)?[ ?.!]*$", "", ungrouped(text), flags=re.IGNORECASE).strip()
    if _LOOKS_LIKE_A_NAME.fullmatch(written) and not re.search(
        "calc|comput|work out|будет|посчита|вычисл|=", text, re.IGNORECASE
    ):
        return None
    tree = ARITHMETIC.parse(written.replace(":", "/") if re.search("будет|посчита|вычисл", text.lower()) else written)
    return tree if tree and tree.operands else None


def _solve(formula: Node) -> Solution:
    values: dict[Node, Fraction] = {}
    steps = []
    for node in formula.walk():
        operands = [values[operand] for operand in node.operands]
        values[node] = apply(node.symbol, *operands) if operands else exact(node.symbol)
        if operands and (len(operands), node.symbol) != (1, "-"):
            worked = Node(
                node.symbol.replace("*", "×"),
                tuple(Node(shown(one) if one >= 0 else f"({shown(one)})") for one in operands),
            )
            steps.append(Words(f"{worked} = {shown(values[node])}"))
    return Solution(shown(values[formula]), steps)


TASK = Task(
    rf"{_ASKING}|\d\)? ?= ?\??$|^[\d(].*(?:[+*^]|times|plus|divided).*[\d)] ?\?$|{_BARE_SUM}",
    [Parameter("formula", _formula)],
    _solve,
    order=9,
)
