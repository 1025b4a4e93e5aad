"""The one function that every channel calls: a message in, a reply out."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from typing import Protocol

from bot.skills.handoffs import Handoffs
from bot.skills.script import ScriptSkill
from bot.store import conversations
from bot.store.database import OUTAGES, Database
from bot.turn.beginning import begin, recall_replied_message
from bot.turn.ending import Post, describe, store
from bot.turn.exchange import Message, Reply
from bot.turn.intake import Intake
from bot.turn.proposals import Choice, Priority, Proposal, choose
from bot.turn.speech import Speech
from bot.turn.turn import Turn, Utterance, joined
from bot.turn.understanding import Understanding
from core import limits
from core.models.budget import Budget
from core.models.lazy import announcing_downloads
from core.timing import recording
from generation.catalogue import Catalogue
from retrieval.index import is_damage

log = logging.getLogger(__name__)


class DamagedIndexError(Exception):
    """The turn can be taken again once the index is rebuilt."""


class Skill(Protocol):
    def propose(self, turn: Turn) -> Iterable[Proposal[Reply]]:
        """For `turn.part`. It changes nothing: only the winning proposal acts."""


class Assistant:
    def __init__(
        self,
        database: Database,
        intake: Intake,
        understanding: Understanding,
        skills: Sequence[Skill],
        script: ScriptSkill,
        handoffs: Handoffs,
        speech: Speech,
        say: Catalogue,
        budget: Budget,
        min_confidence: float,
        rebuild_index: Callable[[], object],
    ) -> None:
        """`skills` are asked in their order, cheapest first. `say` is used until a user shows a language."""
        self._database, self._intake, self._understanding, self._skills = database, intake, understanding, skills
        self._script, self._handoffs, self._speech, self.say = script, handoffs, speech, say
        self._budget, self._min_confidence, self._rebuild_index = budget, min_confidence, rebuild_index

    def respond(self, message: Message, post: Post | None = None) -> Reply:
        with self._budget.attending():
            try:
                return self.take_turn(message, post)[0]
            except DamagedIndexError:
                self._rebuild_index()
                return self.take_turn(message, post)[0]

    def take_turn(self, message: Message, post: Post | None = None) -> tuple[Reply, Turn]:
        """Read, think, write. No transaction is open while models run or outside servers are called."""
        started = time.perf_counter()
        with self._database.read() as session:
            stored = conversations.load(session, message.address)
        turn = begin(message, stored, self.say)
        try:
            announce = cache(lambda: message.notify(turn.say("fetching")))
            with announcing_downloads(announce), recording(turn.trace):
                recall_replied_message(self._database, turn)
                about_files = self._intake(turn)
                reply = self._handoffs.relay(turn, about_files) or self._script.resume(
                    turn, about_files or self._reply(turn)
                )
                reply.speech = self._speech(turn, reply)
        except OUTAGES:
            raise
        except Exception as error:  # the user gets an apology, and the conversation stays as it was
            if is_damage(error):
                raise DamagedIndexError from error
            log.exception("A turn failed")
            turn = begin(message, stored, self.say)
            turn.trace["error"] = type(error).__name__
            reply = turn.reply(turn.say("error"), status="error", confidence=0)
        turn.trace["milliseconds"] = round(1000 * (time.perf_counter() - started), 1)
        self._finish(turn, stored, reply, post)
        return reply, turn

    def set_aside(self, message: Message, post: Post) -> None:
        """Apologise for a message that crashes the process, without reading it again."""
        with self._database.read() as session:
            stored = conversations.load(session, message.address)
        turn = begin(message.model_copy(update={"text": ""}), stored, self.say)
        turn.message, turn.part = message, Utterance(message.text)
        turn.trace["error"] = "It stopped the process several times, and was set aside"
        self._finish(turn, stored, turn.reply(turn.say("set_aside"), status="error", confidence=0), post)

    def _finish(self, turn: Turn, stored: conversations.Stored, reply: Reply, post: Post | None) -> None:
        self._handoffs.follow_up(turn, reply)
        describe(reply, turn)
        store(self._database, turn, stored, reply, post)
        if turn.erase_user:
            self._intake.files.drop_from_memory()
        facts = reply.model_dump(include={"status", "route"}) | {"ms": turn.trace.get("milliseconds")}
        log.debug("Turn %s", reply.turn_id, extra=facts | {"channel": turn.message.address.channel})

    def _reply(self, turn: Turn) -> Reply:
        """Understand; then, for each part of the message: propose, choose, act."""
        if not (turn.text or turn.files):
            return turn.reply(turn.say("text_only"), status="declined")
        if len(turn.text) > limits.MESSAGE_CHARACTERS:
            return turn.reply(turn.say("too_long", limit=limits.MESSAGE_CHARACTERS), status="declined")
        self._script.open_session(turn)
        turn.part = whole = self._understanding.whole(turn)
        turn.intent, turn.state.unfinished, replies = whole.parse.intent, "", []
        for part in self._understanding.parts(turn, whole):
            turn.part = part
            offers = (offer for skill in self._skills for offer in skill.propose(turn))
            turn.choice = choice = choose(offers, self._min_confidence)
            assert choice.winner, "the last skill always offers a refusal"
            _trace(turn, choice)
            if part.is_optional and choice.winner.priority < Priority.ORDINARY:
                continue
            replies.append(choice.winner.act())
            self._script.overhear(turn)
        turn.part = whole
        return reduce(joined, replies)


def _trace(turn: Turn, choice: Choice[Reply]) -> None:
    if turn.part.correction:
        turn.trace |= {"relabelled": True, "corrections": [turn.part.correction]}
    turn.trace["why"] = "; ".join(filter(None, [turn.trace.get("why"), choice.why]))
    turn.trace.setdefault("proposals", []).extend(
        {
            "part": turn.text[:200],
            "skill": one.skill,
            "priority": one.priority.name.lower(),
            "probability": round(one.chance, 3),
            "evidence": {name: round(float(value), 3) for name, value in one.evidence.items()},
            "won": one is choice.winner,
        }
        for one in choice.proposals
    )
