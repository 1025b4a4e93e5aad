"""The one function that every channel calls: a message in, a reply out."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import cache

from bot.skills.handoffs import Handoffs
from bot.store import conversations
from bot.store.database import OUTAGES, Database
from bot.turn.beginning import begin, recall_replied_message
from bot.turn.ending import Post, describe, store
from bot.turn.exchange import Message, Reply
from bot.turn.intake import Intake
from bot.turn.speech import Speech
from bot.turn.turn import Turn
from core import limits
from core.models.budget import Budget
from core.models.lazy import announcing_downloads
from core.timing import recording
from generation.catalogue import Catalogue
from nlu.builtin import after_courtesies, builtin_intent
from nlu.language import reply_language
from nlu.parse import Parser
from nlu.question import is_question

log = logging.getLogger(__name__)

Skill = Callable[[Turn], Reply | None]  # None passes the turn to the next skill


class Assistant:
    def __init__(
        self,
        database: Database,
        parser: Parser,
        intake: Intake,
        skills: Sequence[Skill],
        handoffs: Handoffs,
        speech: Speech,
        say: Catalogue,
        budget: Budget,
    ) -> None:
        """`say` is in the language to use until a user shows theirs."""
        self._database, self._parser, self._skills, self.say = database, parser, skills, say
        self._intake, self._handoffs, self._speech, self._budget = intake, handoffs, speech, budget

    def respond(self, message: Message, post: Post | None = None) -> Reply:
        with self._budget.attending():
            return self.take_turn(message, post)[0]

    def take_turn(self, message: Message, post: Post | None = None) -> tuple[Reply, Turn]:
        """Read, think, write. No transaction is open while models run or outside servers are called."""
        started = time.perf_counter()
        with self._database.read() as session:
            stored = conversations.load(session, message.address)
        turn = begin(message, stored, self.say)
        try:
            announce = cache(lambda: message.notify(turn.say("fetching")))
            with announcing_downloads(announce), recording(turn.trace.setdefault("timings", {})):
                recall_replied_message(self._database, turn)
                about_files = self._intake(turn)
                reply = self._handoffs.relay(turn, about_files) or about_files or self._decide(turn)
                reply.speech = self._speech(turn, reply)
        except OUTAGES:
            raise
        except Exception as error:  # the user gets an apology, and the conversation stays as it was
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
        turn.message, turn.text = message, message.text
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

    def _decide(self, turn: Turn) -> Reply:
        if turn.transcript and not turn.profile.language:
            turn.state.language = reply_language(turn.text, turn.state.language, self.say.languages)
            turn.say = self.say.in_(turn.state.language)
        if not (turn.text or turn.files):
            return turn.reply(turn.say("text_only"), status="declined")
        if len(turn.text) > limits.MESSAGE_CHARACTERS:
            return turn.reply(turn.say("too_long", limit=limits.MESSAGE_CHARACTERS), status="declined")
        if not turn.text.startswith("/"):
            turn.builtin = builtin_intent(turn.text)
            turn.text = turn.text if turn.builtin else turn.text[after_courtesies(turn.text) :]
        opening, turn.state.unfinished = turn.state.unfinished, ""
        if opening and not (turn.builtin or turn.text.startswith("/") or is_question(turn.text.rstrip("?"))):
            turn.text = f"{opening} {turn.text}"
        turn.parse = self._parser.parse(turn.text) if turn.text else turn.parse
        for skill in self._skills:
            if reply := skill(turn):
                return reply
        raise AssertionError("the last skill always replies")
