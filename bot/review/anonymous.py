"""Taking personal details out of a question and its answer, before they are offered as an FAQ entry."""

import re
from collections.abc import Iterable
from contextlib import suppress

from bot.review.masking import masked
from core.errors import AskwellError
from core.models.tagger import NameTagger
from core.text.packs import pattern
from core.text.words import WORD, fold, stem, stems

MASK = re.compile(r"\[(?:email|phone|card|name|address|number)\]")
_NAME = "[name]"
_USERNAME = re.compile(r"(?<!\w)@\w{3,}|\bt\.me/[\w+]+")
_REFERENCE = re.compile(r"[#№] ?\d{3,}|\b[A-Z]{0,3}-?\d{5,}\b")  # an order, a booking or an account
_ADDRESSED = re.compile(r"^\[name\][,!:]\s*|, \[name\](?=[.,!?]|$)|(?<=\w) \[name\](?=[,!])(?<!.{20})")


class Names:
    """Of people who are known to be in a chat."""

    def __init__(self, names: Iterable[str]) -> None:
        self._stems = {part for name in names for part in stems(name) if len(part) > 1 and not part.isdigit()}

    def hidden_in(self, text: str) -> str:
        """A name may be declined. It may also be an ordinary word, which has no capital."""
        return WORD.sub(
            lambda word: _NAME if word[0].istitle() and stem(fold(word[0])) in self._stems else word[0], text
        )


def anonymous(question: str, answer: str, names: Names) -> tuple[str, str]:
    """An address or a reference in the answer stays unless it is the asker's, since it is most often the firm's."""
    question, answer = (_USERNAME.sub(_NAME, masked(text)) for text in (question, answer))
    for shape, mask in ((pattern("review.address"), "[address]"), (_REFERENCE, "[number]")):
        for detail in [found[0] for found in shape.finditer(question)]:
            echo = re.compile(rf"(?:[#№] ?)?{re.escape(detail.lstrip('#№ '))}", re.IGNORECASE)
            question, answer = echo.sub(mask, question), echo.sub(mask, answer)
    return _tidied(names.hidden_in(question)), _tidied(names.hidden_in(answer))


def without_names(text: str, tagger: NameTagger) -> str:
    """Of people who were only mentioned. Russian needs an extra, without which the operator's eye must do."""
    with suppress(AskwellError):
        for name in reversed([name for name in tagger.names(text) if name.kind == "person"]):
            text = text[: name.start] + _NAME + text[name.end :]
    return _tidied(text)


def _tidied(text: str) -> str:
    """ "Hi [name], yes" reads as well without the name, and then needs no editing."""
    joined = re.sub(r"\[name\](?: \[name\])+", _NAME, text)
    short = _ADDRESSED.sub("", joined)
    return short[:1].upper() + short[1:] if joined.startswith(_NAME) else short
