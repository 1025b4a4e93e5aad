from dataclasses import dataclass

import numpy as np

from core.models.network import Network

_LONGEST_ANSWER_TOKENS = 30
_READINGS = 10


@dataclass(frozen=True)
class AnswerSpan:
    start: int
    end: int
    margin: float  # how far the span outscores "there is no answer here"


class Reader(Network):
    """An extractive model trained in the manner of SQuAD 2.0."""

    task = "read"
    max_tokens = 384

    def read(self, question: str, text: str, preface: str = "") -> list[AnswerSpan]:
        """The likeliest answers in `text`, best first. The preface is read with it, but cannot be the answer."""
        encoding, logits = self._run(question, preface + text)
        offsets = encoding.offsets
        inside = [n for n, part in enumerate(encoding.sequence_ids) if part == 1 and offsets[n][1] > len(preface)]
        if not inside:
            return []
        scores = logits[inside, 0][:, None] + logits[inside, 1][None, :]
        length = np.arange(len(inside))[None, :] - np.arange(len(inside))[:, None]
        scores[(length < 0) | (length >= _LONGEST_ANSWER_TOKENS)] = -np.inf
        likeliest = np.argsort(-scores, axis=None)[: min(_READINGS, len(inside))]
        return [
            AnswerSpan(
                *_whole_words(text, offsets[inside[first]][0] - len(preface), offsets[inside[last]][1] - len(preface)),
                float(scores[first, last] - logits[0].sum()),
            )
            for first, last in zip(*np.unravel_index(likeliest, scores.shape), strict=True)
        ]


def _whole_words(text: str, start: int, end: int) -> tuple[int, int]:
    """Tokens are pieces of words, and half a word is no answer."""
    start = max(0, start)
    while start and text[start - 1 : start + 1].isalnum():
        start -= 1
    while end < len(text) and text[end - 1 : end + 1].isalnum():
        end += 1
    return start, end
