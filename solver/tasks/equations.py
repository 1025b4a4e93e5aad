"""Linear and quadratic equations in one unknown."""

import re
from fractions import Fraction
from typing import Any

from solver.expressions import Node
from solver.frame import Message, Parameter, Solution, Task, UnsolvableError, Words, exact, latin, said
from solver.numbers import ALGEBRA, UNDEFINED, apply

_ASKING = said("asks_to_solve")
_AROUND = rf"^.*?{_ASKING}(?: {said('before_an_equation')}\b(?! ?[-+*/=^]))*[:,]?|{said('after_a_formula')}|[?. ]*$"
_HIGHEST_POWER = 4  # on the way; what is left must be at most a square
_BEYOND = Message("task_equations_beyond")
_GATHER = Message("task_equations_gather")
_DISCRIMINANT = Message("task_equations_discriminant")
_NONE, _ANY = (
    Message("task_no_roots"),
    Message("task_every_root"),
)


def _equation(text: str) -> Node | None:
    written = re.sub(_AROUND, "", text, flags=re.IGNORECASE).replace("²", "^2")
    written = re.sub(r"(?<![^\W\d])[^\W\d](?![^\W\d])", lambda letter: latin(letter[0]), written).lower()
    tree = ALGEBRA.parse(written)
    return tree if tree and [node.symbol for node in tree.walk()].count("=") == 1 and tree.symbol == "=" else None


def _is_about_one(text: str) -> bool | None:
    return bool(re.search(f"=|{said('equation')}", text, re.IGNORECASE)) or None


def _solve(equation: Node, _asked: bool) -> Solution:
    import sympy

    names = {node.symbol for node in equation.walk() if node.symbol.isalpha()}
    if len(names) != 1:
        raise UnsolvableError(_BEYOND)
    unknown = sympy.Symbol(names.pop())
    polynomial = sympy.Poly(_built(equation, unknown, sympy), unknown)
    if polynomial.degree() > 2:
        raise UnsolvableError(_BEYOND)
    a, b, c = [0, 0, *polynomial.all_coeffs()][-3:]
    steps: list[Words] = [_GATHER(left=_written(polynomial.as_expr()))]
    if a:
        steps += [_DISCRIMINANT(a=a, b=b, c=c, d=b * b - 4 * a * c), Words(f"{unknown} = (-b ± √D) / 2a")]
        roots = (
            sorted({(-b + sign * sympy.sqrt(b * b - 4 * a * c)) / (2 * a) for sign in (1, -1)}, key=float)
            if b * b >= 4 * a * c
            else []
        )
    else:
        steps += [Words(f"{unknown} = {-c} / {b}")] * bool(b)
        roots = [-c / b] if b else []
    if not roots:
        return Solution("ℝ", [*steps, _ANY]) if polynomial.is_zero else Solution("∅", [*steps, _NONE])
    return Solution(", ".join(map(_written, roots)), steps)


def _built(node: Node, unknown: Any, sympy: Any) -> Any:
    if not node.operands:
        return unknown if node.symbol.isalpha() else sympy.Rational(exact(node.symbol))
    operands = [_built(operand, unknown, sympy) for operand in node.operands]
    if all(operand.is_Rational for operand in operands) and node.symbol != "=":
        return sympy.Rational(apply(node.symbol, *(Fraction(one.p, one.q) for one in operands)))
    left, right = [sympy.Integer(0), *operands][-2:]
    if node.symbol == "/" and right == 0:
        raise UnsolvableError(UNDEFINED)
    if (node.symbol == "/" and not right.is_Rational) or (
        node.symbol == "^" and right not in range(_HIGHEST_POWER + 1)
    ):
        raise UnsolvableError(_BEYOND)
    built = (
        left + right
        if node.symbol == "+"
        else left - right
        if node.symbol in "-="
        else left * right
        if node.symbol == "*"
        else left / right
        if node.symbol == "/"
        else left**right
    )
    if sympy.degree(built := sympy.expand(built), unknown) > _HIGHEST_POWER:
        raise UnsolvableError(_BEYOND)
    return built


def _written(expression: Any) -> str:
    return re.sub(r"sqrt\((\d+)\)", r"√\1", str(expression)).replace("**2", "²").replace("*", "")


TASK = Task(
    _ASKING,
    [
        Parameter(
            "equation",
            _equation,
            Message("task_which_equation"),
        ),
        Parameter("_asked", _is_about_one),
    ],
    _solve,
    order=4,
)
