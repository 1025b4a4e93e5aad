"""A correction as the operator's form describes it, checked and made live."""

import json
from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import BaseModel, Field, Json
from sqlmodel import Session

from bot.console.submitting import FieldError, Notice, blaming
from bot.review import closest, revisions, suggestions
from bot.review.anonymous import MASK
from bot.review.questions import LONGEST_WORDING, one_line
from bot.store.schema import LARGEST_ID, Correction
from bot.turn.exchange import Storable
from bot.wiring import Bot
from core import limits
from core.answers import Source
from core.errors import AskwellError
from core.scope import EVERYONE
from retrieval.sameness import wording_key

_DONE = {
    "answer": "The answer is live.",
    "pointer": "The passage now answers these questions.",
    "intent": "The intent is relabelled.",
    "dismissal": "Dismissed.",
}


class Draft(BaseModel):
    kind: Literal["answer", "pointer", "intent", "dismissal"] = "answer"
    up_to: int = Field(LARGEST_ID, ge=0, le=LARGEST_ID)
    question: Storable = Field("", max_length=LONGEST_WORDING)
    offered: list[Storable] = []  # the wordings that had a box to tick
    wordings: list[Storable] = []
    answer: Storable = ""
    passage: Json[Source] | None = None
    intent: str = ""
    scope: str | None = None
    keep_earlier: bool = False

    def chosen(self, wordings: Sequence[str]) -> list[str]:
        """Those that were ticked, or all where the form had no boxes."""
        if not (self.offered or self.wordings):
            return list(wordings)
        ticked = set(map(wording_key, self.wordings))
        if kept := [wording for wording in wordings if wording_key(wording) in ticked]:
            return kept
        raise FieldError("wordings", "Tick at least one wording.")

    def correction(
        self, bot: Bot, author: str, wordings: Sequence[str], scope: str = EVERYONE, replaced: Sequence[Correction] = ()
    ) -> Correction:
        """Users are shown only the question that the operator wrote, and it takes over the wordings of `replaced`."""
        kind = "pointer" if self.passage and self.kind == "answer" and not self.answer.strip() else self.kind
        made = Correction(kind=kind, question="", author=author)
        if kind == "dismissal":
            return made
        made.wordings = [*wordings, *(wording for one in replaced for wording in one.wordings)]
        if kind == "intent":
            if self.intent not in closest.intents(bot):
                raise FieldError("intent", "Choose an intent first.")
            made.intent = self.intent
            return made
        made.question = _unmasked("question", one_line(self.question))
        made.wordings = [made.question, *made.wordings]
        if kind == "pointer":
            if not (source := self.passage):
                raise FieldError("passage", "Choose a passage first.")
            with blaming("passage"):
                made.answer, made.scope, made.source = source.context, source.scope, closest.watched(bot, source)
            return made
        made.answer, made.scope = (
            _unmasked("answer", self.answer.strip().replace("\r\n", "\n")),
            scope if self.scope is None else self.scope,
        )
        if not made.answer:
            raise FieldError("answer", "Write the answer first.")
        if len(made.answer) > limits.MESSAGE_CHARACTERS:
            raise FieldError("answer", f"An answer has up to {limits.MESSAGE_CHARACTERS:,} characters.")
        if made.scope not in closest.audiences(bot):
            raise FieldError("scope", "Choose who may see it.")
        return made


def choices(bot: Bot, text: str, limit: int) -> list[tuple[Source, str]]:
    """Each with what a form sends back when it is chosen."""
    sources = closest.passages(bot, text, limit)
    return [(source, json.dumps(watch)) for source in sources if (watch := bot.corrections.watch_on(source))]


def make_live(
    bot: Bot, correction: Correction, settle: Callable[[Session], int], replaced: Sequence[Correction] = ()
) -> Notice:
    """`settle` links it to what it was made from, and says how much of that was still open."""
    with bot.database.write() as session:
        revisions.add(session, correction, replaced)
        if not settle(session):
            raise AskwellError("Someone has already settled this. Reload the page.")
        if correction.kind != "dismissal":
            suggestions.settle_with_queue(session, correction)
    bot.corrections.update()
    return Notice(_DONE[correction.kind], ("See or undo", "/corrections"))


def _unmasked(field: str, text: str) -> str:
    if mask := MASK.search(text):
        raise FieldError(
            field, f"A personal detail was taken out at {mask[0]}. Reword it, or write what belongs there."
        )
    return text
