"""Pairing people's questions with the staff's replies, in a handoff or in an exported chat."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from core.text.words import content_words
from nlu.builtin import builtin_intent
from nlu.question import is_question


@dataclass(frozen=True)
class Remark:
    id: int
    author: str
    text: str
    is_staff: bool
    reply_to: int | None = None
    is_known_question: bool = False

    @property
    def asks(self) -> bool:
        has_a_subject = bool(content_words(self.text)) and not builtin_intent(self.text)
        return not self.is_staff and (self.is_known_question or (has_a_subject and is_question(self.text)))


def exchanges(remarks: Iterable[Remark]) -> list[tuple[Remark, str]]:
    """Of one chat, in order. Messages in a row are one reply; of several replies the longest is the answer."""
    questions: dict[int, Remark] = {}  # by the id of any message about them
    replies = defaultdict[Remark, list[list[str]]](list)
    speakers: set[str] = set()  # the members who have written since the staff did
    current: Remark | None = None
    for remark in remarks:
        if not remark.is_staff:
            speakers.add(remark.author)
            # "Is anyone there?" does not displace the question that a handoff began with.
            if remark.asks and not (current and current.is_known_question and current not in replies):
                current = remark
            elif current and remark.author != current.author:
                current = None
            about = current
        else:
            about = questions.get(remark.reply_to) if remark.reply_to else current if len(speakers) < 2 else None
            if about and not _only_asks_back(remark.text):
                if speakers or about is not current or about not in replies:
                    replies[about].append([])
                replies[about][-1].append(remark.text.strip())
            current, speakers = about, set()
        if about:
            questions[remark.id] = about
    return [(question, max(map("\n".join, runs), key=len)) for question, runs in replies.items()]


def _only_asks_back(text: str) -> bool:
    """Or is a mere greeting."""
    asks = text.rstrip().endswith("?") and "." not in text
    return not text.strip() or asks or builtin_intent(text) in ("greet", "thanks", "goodbye")
