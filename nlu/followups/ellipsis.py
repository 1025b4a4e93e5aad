"""A table needs a whole question. "And in Spain?" is the last one again, with one part changed."""

from collections.abc import Callable

from core.text import packs
from core.text.words import WORD, content_words, words
from nlu.question import is_question

_LONGEST_PART = 4  # words
_MOST_TRIED = 3


def new_part(text: str) -> str:
    opening = packs.pattern("followups.ellipsis").match(text)
    part = text[opening.end() :].strip(" ?.!") if opening else ""
    return part if content_words(part) and len(words(part)) <= _LONGEST_PART and not is_question(part) else ""


def completions(text: str, last: str, alike: Callable[[str, str], float]) -> list[str]:
    """With the new part in place of each run of words that is like it, the likeliest first, or added at the end."""
    if not (part := new_part(text)):
        return []
    named, found = " ".join(content_words(part)), list(WORD.finditer(last))
    runs = [
        (first.start(), found[end].end())
        for start, first in enumerate(found)
        for end in range(start, min(start + _LONGEST_PART, len(found)))
        if all(content_words(word[0]) for word in found[start : end + 1])
    ]
    runs.sort(key=lambda run: -alike(last[slice(*run)], named))
    return [*(f"{last[:start]}{named}{last[end:]}" for start, end in runs[:_MOST_TRIED]), f"{last.rstrip('?')} {part}"]
