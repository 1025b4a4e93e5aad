"""A user's formula as a tree. It is parsed here and walked by the tasks, and never handed to an evaluator."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from solver.frame import TOO_LARGE, UnsolvableError

_MOST_TOKENS = 120


@dataclass(frozen=True)
class Node:
    symbol: str  # an operator, a number or a name
    operands: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        """Operands before their operator, which is the order to work them out in."""
        for operand in self.operands:
            yield from operand.walk()
        yield self

    def __str__(self) -> str:
        inner = [f"({one})" if len(one.operands) == 2 else str(one) for one in self.operands]
        return f" {self.symbol} ".join(inner) if len(inner) == 2 else self.symbol + "".join(inner)


@dataclass(frozen=True)
class Grammar:
    atom: str  # a pattern
    binary: Mapping[str, int]  # the higher binds tighter
    unary: Mapping[str, int]
    spellings: Mapping[str, str]  # other ways to write an operator
    to_the_right: str = ""
    implied: str = ""  # the operator between 2 and x in 2x

    def parse(self, text: str) -> Node | None:
        """None unless the whole text is one formula."""
        marks = sorted({*self.binary, *self.unary, *self.spellings, "(", ")"}, key=len, reverse=True)
        operators = "|".join(
            rf"(?<![^\W\d]){mark}(?![^\W\d])" if mark[0].isalpha() else re.escape(mark) for mark in marks
        )
        written = re.findall(rf"({operators})|({self.atom})|(\S)", text, re.IGNORECASE)
        if not written or any(stray for _, _, stray in written):
            return None
        if len(written) > _MOST_TOKENS:
            raise UnsolvableError(TOO_LARGE(limit=_MOST_TOKENS))
        tokens = [self.spellings.get(mark.lower(), mark.lower()) or atom for mark, atom, _ in reversed(written)]
        try:
            tree = self._expression(tokens, 0)
        except (IndexError, ValueError):
            return None
        return None if tokens else tree

    def _expression(self, tokens: list[str], least: int) -> Node:
        left = self._operand(tokens)
        while tokens:
            is_implied = (
                bool(self.implied) and (tokens[-1] == "(" or tokens[-1].isalpha()) and tokens[-1] not in self.binary
            )
            operator = self.implied if is_implied else tokens[-1]
            if self.binary.get(operator, -1) < least:
                break
            if not is_implied:
                tokens.pop()
            left = Node(
                operator, (left, self._expression(tokens, self.binary[operator] + (operator != self.to_the_right)))
            )
        return left

    def _operand(self, tokens: list[str]) -> Node:
        token = tokens.pop()
        if token in self.unary:
            return Node(token, (self._expression(tokens, self.unary[token]),))
        if token == "(":
            inner = self._expression(tokens, 0)
            if tokens.pop() != ")":
                raise ValueError
            return inner
        if token in self.binary or token == ")":
            raise ValueError
        return Node(token)
