"""Taking personal details out of a question and its answer, before they are offered as an FAQ entry."""

import re
from collections.abc import Iterable
from contextlib import suppress

from bot.review.masking import masked
from core.errors import AskwellError
from core.models.tagger import NameTagger
from core.text.packs import pattern
from core.text.words import WORD, fold, stem, stems
from nlu.builtin import builtin_intent

MASK = re.compile(r"\[(?:email|phone|card|name|address|number)\]")
_NAME = "[name]"
_USERNAME = re.compile(r"(?<!\w)@\w{3,}|\bt\.me/[\w+]+")
_REFERENCE = re.compile(r"[#№] ?\d{3,}|\b[A-Z]{1,3}-?\d{5,}\b|\b\d{6}\b")  # an order, a booking or an account
_ADDRESSED = re.compile(r"^\[name\][,!:]\s*|, \[name\](?=[.,!?]|$)")
_GREETED = re.compile(r"^([\w ]{2,20}) \[name\](?=[,!.])")


class Names:
    """Of the people who are known to be in a chat. A name may be declined, and may also be an ordinary word."""

    def __init__(self, names: Iterable[str]) -> None:
        self._stems = {part for name in names for part in _parts(name)}

    def hidden_in(self, text: str, asker: str) -> str:
        own = _parts(asker)

        def hidden(word: re.Match[str]) -> str:
            root, opens_a_sentence = stem(fold(word[0])), text[: word.start()].rstrip()[-1:] in ("", ".", "!", "?")
            is_known = root in own or (root in self._stems and not opens_a_sentence)
            return _NAME if root in own[:1] or (is_known and word[0][0].isupper()) else word[0]

        return WORD.sub(hidden, text)


def _parts(name: str) -> list[str]:
    return [part for part in stems(name) if len(part) > 1 and not part.isdigit()]


def anonymous(question: str, answer: str, asker: str, others: Names) -> tuple[str, str]:
    """An address or a reference in the answer stays unless it is the asker's, since it is most often the firm's."""
    question, answer = (_USERNAME.sub(_NAME, masked(text)) for text in (question, answer))
    for shape, mask in ((pattern("review.address"), "[address]"), (_REFERENCE, "[number]")):
        for detail in [found[0] for found in shape.finditer(question)]:
            echo = re.compile(rf"(?:[#№] ?)?{re.escape(detail.lstrip('#№ '))}", re.IGNORECASE)
            question, answer = echo.sub(mask, question), echo.sub(mask, answer)
    return _tidied(others.hidden_in(question, asker)), _tidied(others.hidden_in(answer, asker))


def without_names(text: str, tagger: NameTagger) -> str:
    """Of people who were only mentioned. Russian needs an extra, without which the operator's eye must do."""
    with suppress(AskwellError):
        for name in reversed([name for name in tagger.names(text) if name.kind == "person"]):
            text = text[: name.start] + _NAME + text[name.end :]
    return _tidied(text)


def _tidied(text: str) -> str:
    """ "Hi [name], yes" reads as well without the name, and then needs no editing."""
    joined = re.sub(r"\[name\](?: \[name\])+", _NAME, text)
    greeted = _GREETED.sub(lambda found: found[1] if builtin_intent(found[1]) else found[0], joined)
    short = _ADDRESSED.sub("", greeted)
    return short[:1].upper() + short[1:] if joined.startswith(_NAME) and short != joined else short
