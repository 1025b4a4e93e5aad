from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlmodel import Session

from bot.store.schema import SentFile
from bot.turn.exchange import Message, Reply
from bot.turn.memory import Profile, State
from core.answers import Candidate, Question, Step
from core.errors import RefusedMediaError
from generation.catalogue import Catalogue
from generation.wording import GAP, Part
from nlu.builtin import Builtin
from nlu.parse import Parse


@dataclass
class Turn:
    """One message on its way to a reply. Nothing here is stored until the turn is over."""

    message: Message
    state: State
    profile: Profile  # in a group, an empty stand-in
    say: Catalogue
    now: datetime
    text: str  # without /ask and opening courtesies
    transcript: str | None = None
    files: list[SentFile] = field(default_factory=list)
    builtin: Builtin | None = None
    parse: Parse = field(default_factory=Parse)
    trace: dict[str, Any] = field(default_factory=dict)
    analyses: dict[object, Question] = field(default_factory=dict)
    asked: dict[Question, list[Candidate]] = field(default_factory=dict)  # so that nothing is read twice
    finished_forms: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    amended_forms: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    writes: list[Callable[[Session], None]] = field(default_factory=list)  # to be stored together with the turn
    is_with_a_person: bool = False
    own_refusal: Callable[[], Reply] | None = None  # the operator's script for "I don't know"
    last_was_wrong: bool = False
    erase_user: bool = False

    @property
    def is_private(self) -> bool:
        return self.message.address.is_private

    @property
    def command(self) -> str | None:
        """Without its slash."""
        return self.text.split()[0][1:].lower() if self.text.startswith("/") else None

    def reply(self, text: str, **fields: Any) -> Reply:
        return Reply(parts=[Part(text)], **fields)

    def worded(self, steps: Iterable[Step]) -> list[str]:
        return [self.say(step.key, **step.values) for step in steps]

    def refuse(self, refusal: RefusedMediaError) -> Reply:
        return self.reply(self.say(refusal.key, **refusal.values), status="declined", confidence=0)

    def move_to_private(self) -> Reply:
        return self.reply(self.say("in_private"), continue_in_private=True, status="asking")


Resume = Callable[[Turn, Reply], Reply]  # adds what the bot was asking before it was interrupted


def joined(first: Reply, second: Reply) -> Reply:
    """Two replies as one message. It counts as the first, unless only the second answers from a source."""
    main = second if second.sources and not first.sources else first
    buttons = first.buttons + [button for button in second.buttons if button not in first.buttons]
    return main.model_copy(
        update={
            "parts": first.parts if first.text == second.text else [*first.parts, GAP, *second.parts],
            "values": first.values + second.values,
            "sources": list(dict.fromkeys(first.sources + second.sources)),
            "steps": first.steps + second.steps,
            "question": " ".join(filter(None, (first.question, second.question))),
            "buttons": buttons,
            "buttons_answer_question": first.buttons_answer_question or second.buttons_answer_question,
        }
    )
