"""Whether a result is the kind of thing that the question asked for, whatever the query made of its words."""

import re
from collections.abc import Sequence

from core.answers import AnswerType, Question
from core.text.words import stems, words
from graph.query import Query

_ASKS_OPENLY = re.compile(r", (?:which|what|who)\b", re.IGNORECASE)
_COMPARES = r"(?:more|less|fewer|first|last|\w{3,}er|\w+est|most|least)"
_CHOICE = re.compile(
    rf"^(?:which|who|what)\b.*\b{_COMPARES}\b.*[,:].* or (?!more|less|fewer|over|under)"
    rf"|^(?:did|does|is|was|has|had) .* or (?!more|less|fewer|over|under).*\b(?:more|less|fewer)\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_YEAR = re.compile(r"^(?:in )?(?:what|which) (?:year|date)\b", re.IGNORECASE)


def is_plausible(question: Question, query: Query, values: Sequence[str]) -> bool:
    text = question.text
    if query.aggregate == "exists" and _ASKS_OPENLY.search(text):
        return False
    if _CHOICE.search(text) and values:
        return len(values) == 1 and bool(set(words(values[0])) & set(words(text)))
    if _ASKS_FOR_A_YEAR.match(text):
        return all(any(map(str.isdigit, value)) for value in values)
    # A number names a person or a place only under that very title, as with "which room" and the column Room.
    titles = stems(" ".join(output.column.name for output in query.outputs))
    is_named = question.expects is AnswerType.PERSON or (question.expects is AnswerType.PLACE and question.focus)
    is_named = is_named and set(stems(question.focus)).isdisjoint(titles)
    return not is_named or all(any(map(str.isalpha, value)) for value in values)
