from dataclasses import dataclass

import numpy as np

from core.models.network import Network

_LONGEST_ANSWER_TOKENS = 30


@dataclass(frozen=True)
class Reading:
    start: int
    end: int
    margin: float  # how far the span outscores "there is no answer here"


class Reader(Network):
    """An extractive model trained in the manner of SQuAD 2.0."""

    task = "read"
    max_tokens = 384

    def read(self, question: str, text: str, preface: str = "") -> Reading | None:
        """The likeliest answer in `text`. The preface is read with it, but cannot be the answer."""
        encoding, logits = self._run(question, preface + text)
        offsets = encoding.offsets
        inside = [n for n, part in enumerate(encoding.sequence_ids) if part == 1 and offsets[n][1] > len(preface)]
        if not inside:
            return None
        scores = logits[inside, 0][:, None] + logits[inside, 1][None, :]
        length = np.arange(len(inside))[None, :] - np.arange(len(inside))[:, None]
        scores[(length < 0) | (length >= _LONGEST_ANSWER_TOKENS)] = -np.inf
        first, last = np.unravel_index(scores.argmax(), scores.shape)
        start, end = max(0, offsets[inside[first]][0] - len(preface)), offsets[inside[last]][1] - len(preface)
        # Tokens are pieces of words, and half a word is no answer.
        while start and text[start - 1 : start + 1].isalnum():
            start -= 1
        while end < len(text) and text[end - 1 : end + 1].isalnum():
            end += 1
        return Reading(start, end, float(scores[first, last] - logits[0].sum()))
