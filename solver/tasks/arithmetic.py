import re
from fractions import Fraction

from core.text import packs
from solver.expressions import Node
from solver.frame import Parameter, Solution, Task, Words, exact, said, shown, ungrouped
from solver.numbers import ARITHMETIC, apply
from solver.written_fractions import FRACTION, in_figures

_ASKING = rf"^\W*?{said('polite')}?{said('asks_for_a_sum')}"
_AROUND = rf"{_ASKING}:?|{said('wants_a_fraction')}|{said('wants_a_decimal')}|[£$€₽]|(?:=|{said('please')})?[ ?.!]*$"
_IN_WORDS = packs.any_of(packs.table("solver.operators"))
_BARE_SUM = r"^[\d(][\d.,()*/ -]*\+[\d.,()*/+ -]*[\d)]$"
# "24/7" and "2024-2025" are not sums, unless the user says to calculate.
_LOOKS_LIKE_A_NAME = re.compile(r"\d+[/x×-]\d+(?:[/x×-]\d+)?")


def _formula(text: str) -> Node | None:
    written = in_figures(re.sub(_AROUND, "", ungrouped(text), flags=re.IGNORECASE).strip())
    if _LOOKS_LIKE_A_NAME.fullmatch(written) and not re.search(f"{said('insists')}|=", text, re.IGNORECASE):
        return None
    if re.search(said("colon_divides"), text, re.IGNORECASE):
        written = written.replace(":", "/")
    written = re.sub(rf"(/\d+) {said('of')} ", r"\1 * ", written, flags=re.IGNORECASE)
    tree = ARITHMETIC.parse(re.sub(FRACTION, _bracketed, written))
    return tree if tree and (tree.operands or (_as_fraction(text) and not tree.symbol.isdecimal())) else None


def _bracketed(fraction: re.Match[str]) -> str:
    """So that 1/2 ÷ 1/4 divides by a quarter."""
    whole = f"{fraction['whole']} + " if fraction["whole"] else ""
    return f"({whole}{fraction['above']}/{fraction['below']})"


def _as_fraction(text: str) -> bool:
    """A sum of proper fractions has a fraction for its answer. A lone 10/4, or a share of money, is a division."""
    if re.search(said("wants_a_fraction"), text, re.IGNORECASE):
        return True
    proper = [one for one in re.finditer(FRACTION, in_figures(text)) if exact(one["above"]) < exact(one["below"])]
    is_decimal = re.search(rf"{said('wants_a_decimal')}|[£$€₽]|\d[.,]\d", text, re.IGNORECASE)
    return bool(proper) and not is_decimal and len(re.findall(r"\d+", in_figures(text))) > 2


def _solve(formula: Node, as_fraction: bool) -> Solution:
    values: dict[Node, Fraction] = {}
    steps, written = [], str if as_fraction else shown
    for node in formula.walk():
        operands = [values[operand] for operand in node.operands]
        values[node] = apply(node.symbol, *operands) if operands else exact(node.symbol)
        texts = [written(one) for one in operands]
        if operands and (len(operands), node.symbol) != (1, "-") and "/".join(texts) != written(values[node]):
            is_bracketed = [text[0] == "-" or ("/" in text and node.symbol in "/^√") for text in texts]
            parts = (
                Node(f"({text})" if bracketed else text) for text, bracketed in zip(texts, is_bracketed, strict=True)
            )
            steps.append(Words(f"{Node(node.symbol.replace('*', '×'), tuple(parts))} = {written(values[node])}"))
    result = values[formula]
    if as_fraction and result.denominator > 1:
        steps.append(Words(f"{result} {'=' if Fraction(shown(result)) == result else '≈'} {shown(result)}"))
    return Solution(written(result), steps)


TASK = Task(
    rf"{_ASKING}|{said('wants_a_fraction')}|{said('wants_a_decimal')}|\d\)? ?= ?\??$"
    rf"|^[\d(].*(?:[+*^]|{_IN_WORDS}).*[\d)] ?\?$|{_BARE_SUM}|^\d+/\d+ (?:[-*×÷]|{said('of')}) [\d/]+\W*$",
    [Parameter("formula", _formula), Parameter("as_fraction", _as_fraction)],
    _solve,
    order=9,
)
