from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlmodel import Session

from bot.store.schema import SentFile
from bot.turn.exchange import Message, Reply
from bot.turn.memory import Profile, State
from bot.turn.proposals import Choice
from core.answers import Candidate, Step
from core.errors import RefusedMediaError
from generation.catalogue import Catalogue
from generation.wording import GAP, Part
from nlu.builtin import Builtin
from nlu.facts import Fact
from nlu.needs import Needs
from nlu.parse import Parse


@dataclass(frozen=True)
class Utterance:
    """A message, or one part of it, as it was understood."""

    text: str = ""  # without /ask and opening courtesies
    builtin: Builtin | None = None
    parse: Parse = field(default_factory=Parse)
    fact: Fact | None = None  # what the user says about themselves
    needs: Needs = field(default_factory=Needs)
    is_title: bool = False  # it is a heading or an FAQ question, word for word
    is_optional: bool = False  # it gets an answer or nothing, since another part has the reply to it
    correction: int | None = None  # the operator's, which settled its intent


@dataclass
class Turn:
    """One message on its way to a reply. Nothing here is stored until the turn is over."""

    message: Message
    state: State
    profile: Profile  # in a group, an empty stand-in
    say: Catalogue
    now: datetime
    part: Utterance  # the part in hand; before and after the skills, the whole
    transcript: str | None = None
    files: list[SentFile] = field(default_factory=list)
    choice: Choice[Reply] | None = None  # for the part in hand
    intent: str | None = None  # the operator's, unless the message proved to be for another skill
    trace: dict[str, Any] = field(default_factory=dict)
    finished_forms: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    amended_forms: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    writes: list[Callable[[Session], None]] = field(default_factory=list)  # to be stored together with the turn
    is_with_a_person: bool = False
    last_was_wrong: bool = False
    last_has_helped: bool = False
    erase_user: bool = False

    @property
    def text(self) -> str:
        return self.part.text

    @property
    def builtin(self) -> Builtin | None:
        return self.part.builtin

    @property
    def parse(self) -> Parse:
        return self.part.parse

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

    def note_candidate(self, candidate: Candidate) -> None:
        self.trace.setdefault("candidates", []).append(
            {
                "route": candidate.route,
                "confidence": round(candidate.confidence, 3),
                "file": candidate.sources[0].file,
                "value": ", ".join(candidate.values[:10])[:200],
                "query": candidate.query[:2000],
                "evidence": {name: round(float(value), 3) for name, value in candidate.evidence.items()},
            }
        )

    def refuse(self, refusal: RefusedMediaError) -> Reply:
        return self.reply(self.say(refusal.key, **refusal.values), status="declined", confidence=0)

    def move_to_private(self) -> Reply:
        return self.reply(self.say("in_private"), continue_in_private=True, status="asking")


def joined(first: Reply, second: Reply) -> Reply:
    """Two replies as one message. It counts as an answer from a source if either is one, and else as any refusal."""
    main = max(first, second, key=lambda one: (one.status == "answered" and bool(one.values), one.status == "declined"))
    buttons = first.buttons + [button for button in second.buttons if button not in first.buttons]
    return main.model_copy(
        update={
            "parts": second.parts if first.text in ("", second.text) else [*first.parts, GAP, *second.parts],
            "values": first.values + second.values,
            "sources": list(dict.fromkeys(main.sources + first.sources + second.sources)),
            "steps": first.steps + second.steps,
            "question": " ".join(filter(None, (first.question, second.question))),
            "buttons": buttons,
            "buttons_answer_question": first.buttons_answer_question or second.buttons_answer_question,
        }
    )
