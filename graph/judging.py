"""A language model's opinion of an answer, for questions whose words the query places only loosely."""

from collections.abc import Callable

from graph.confidence import Judge
from graph.explaining import Say
from graph.interpretation import Interpretation
from graph.linking.tokens import is_inflected
from graph.wording import worded

_PROMPT = "Passage: {}\n\nQuestion: {}?\n\nDoes the passage contain the answer to the question? Answer yes or no."
_ITEMS_READ, _CHARACTERS_READ = 3, 200


def judging_with(log_odds: Callable[[str], float] | None, english: Say) -> Judge:
    """The model reads only English. It is shown the very sentence that the user would be."""

    def judge(reading: Interpretation) -> float | None:
        # It knows nothing of the conversation, so "them" would mean nothing to it.
        if not log_odds or reading.result.unknown or any(one.is_earlier for one in reading.query.filters):
            return None
        wording = worded(reading.query, reading.result, english)
        answer = f"{wording.sentence} {', '.join(wording.items[:_ITEMS_READ])}".strip()[:_CHARACTERS_READ]
        prompt = _PROMPT.format(answer, reading.draft.linked.text.rstrip("?!. "))
        return None if is_inflected(prompt) else log_odds(prompt)

    return judge
