"""Truth tables, and how many solutions a logical equation has."""

import re

from core.text import packs
from solver.expressions import Grammar, Node
from solver.frame import TOO_LARGE, Message, Parameter, Solution, Task, UnsolvableError, Words, said

_LOGIC = Grammar(
    r"[a-z]\d{0,2}(?![a-z])|[01]",
    {"=": 0, "↔": 1, "→": 2, "∨": 3, "⊕": 3, "∧": 4},
    {"¬": 5},
    {
        **dict.fromkeys(("&", "&&", "*", "/\\"), "∧"),
        **dict.fromkeys(("|", "||", "+", "\\/"), "∨"),
        **dict.fromkeys(("!", "~"), "¬"),
        **dict.fromkeys(("->", "=>"), "→"),
        **dict.fromkeys(("<->", "<=>", "==", "≡"), "↔"),
        **packs.table("solver.connectives"),
    },
    "→",
)
_TABLE, _COUNT = said("truth_table"), said("solutions")
_AROUND = rf"^.*?(?:{_TABLE}|{_COUNT})(?: {said('before_a_formula')}\b)*:?|{said('after_a_formula')}|[?. ]*$"
_CONNECTIVE = rf"\b{packs.any_of(packs.table('solver.connectives'))}\b"
_MOST_VARIABLES, _MOST_IN_A_TABLE = 16, 5
_ROWS = Message("task_logic_rows")
_TRUE_IN = Message("task_logic_true_in")


def _formula(text: str) -> Node | None:
    return _LOGIC.parse(re.sub(_AROUND, "", text, flags=re.IGNORECASE))


def _wants_table(text: str) -> bool | None:
    """With no logical sign, "how many solutions" is about algebra or something else."""
    if re.search(_TABLE, text, re.IGNORECASE):
        return True
    is_in_words = re.search(_CONNECTIVE, text, re.IGNORECASE) and _formula(text)
    return False if is_in_words or re.search(rf"[&|∧∨→¬!~≡]|->|{said('logical')}", text) else None


def _solve(formula: Node, table: bool) -> Solution:
    names = sorted({node.symbol for node in formula.walk() if node.symbol[0].isalpha()})
    if len(names) > (most := _MOST_IN_A_TABLE if table else _MOST_VARIABLES):
        raise UnsolvableError(TOO_LARGE(limit=most))
    rows = 2 ** len(names)
    # Each part's whole column of the table is one number, with a bit for each row.
    every = (1 << rows) - 1
    columns = {Node("0"): 0, Node("1"): every}
    for place, name in enumerate(reversed(names)):
        columns[Node(name)] = int(("1" * 2**place + "0" * 2**place) * (rows >> place + 1), 2)
    parts = list(dict.fromkeys(node for node in formula.walk() if node.operands))
    for node in parts:
        left, right = columns[node.operands[0]], columns[node.operands[-1]]
        results = {"¬": ~left, "∧": left & right, "∨": left | right, "⊕": left ^ right, "→": ~left | right}
        columns[node] = results.get(node.symbol, ~(left ^ right)) & every
    if not table:
        steps = [_TRUE_IN(part=part, count=columns[part].bit_count()) for part in parts]
        return Solution(str(columns[formula].bit_count()), [_ROWS(count=len(names), rows=rows), *steps])
    results_shown = [str(columns[formula] >> row & 1) for row in range(rows)]
    lines = [f"{' '.join(f'{row:0{len(names)}b}')} | {result}" for row, result in enumerate(results_shown)]
    return Solution("".join(results_shown), [Words(line) for line in (f"{' '.join(names)} | {formula}", *lines)])


TASK = Task(
    f"{_TABLE}|{_COUNT}",
    [
        Parameter(
            "formula",
            _formula,
            Message("task_which_formula"),
        ),
        Parameter("table", _wants_table),
    ],
    _solve,
    order=1,
)
