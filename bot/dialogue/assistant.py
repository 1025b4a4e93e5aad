"""The one function that every channel calls: a message in, a reply out."""

import logging
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache

from sqlmodel import Session

from bot.dialogue.exchange import Message, Reply
from bot.dialogue.handoffs import Handoffs
from bot.dialogue.intake import Intake
from bot.dialogue.memory import LastAnswer, Profile, State
from bot.dialogue.speech import Speech
from bot.dialogue.turn import Turn
from bot.store import conversations, personal_data
from bot.store.database import OUTAGES, Database
from bot.store.tables import FinishedForm, now
from core import limits
from core.models.budget import Budget
from core.models.lazy import announcing_downloads
from core.scope import PUBLIC
from core.timing import recording
from generation.catalogue import Catalogue
from generation.wording import GAP, Part
from nlu.builtin import after_courtesies, builtin_intent
from nlu.followups.context import Context, remember
from nlu.language import reply_language
from nlu.parse import Parser
from nlu.question import is_question

log = logging.getLogger(__name__)

Skill = Callable[[Turn], Reply | None]  # None passes the turn to the next skill
Post = Callable[[Session, Reply], None]  # a channel's own writes

_CONTEXT_CHARACTERS = 300
_ASK_COMMAND = re.compile(r"/ask\s+(?=\S)", re.IGNORECASE)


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
        turn = self._begin(message, stored)
        try:
            announce = cache(lambda: message.notify(turn.say("fetching")))
            with announcing_downloads(announce), recording(turn.trace.setdefault("timings", {})):
                self._recall_replied_message(turn)
                receipt = self._intake(turn)
                reply = self._handoffs.relay(turn) or receipt or self._decide(turn)
                reply.speech = self._speech(turn, reply)
        except OUTAGES:
            raise
        except Exception as error:  # the user gets an apology, and the conversation stays as it was
            log.exception("A turn failed")
            turn = self._begin(message, stored)
            turn.trace["error"] = type(error).__name__
            reply = turn.reply(turn.say("error"), status="error", confidence=0)
        turn.trace["milliseconds"] = round(1000 * (time.perf_counter() - started), 1)
        self._finish(turn, stored, reply, post)
        return reply, turn

    def set_aside(self, message: Message, post: Post) -> None:
        """Apologise for a message that crashes the process, without reading it again."""
        with self._database.read() as session:
            stored = conversations.load(session, message.address)
        say = self.say.in_(stored.state.get("language") or message.language_hint[:2])
        turn = Turn(
            message,
            State.model_validate(stored.state),
            Profile.model_validate(stored.profile or {}),
            say,
            now(),
            message.text,
        )
        turn.trace["error"] = "It stopped the process several times, and was set aside"
        self._finish(turn, stored, turn.reply(say("set_aside"), status="error", confidence=0), post)

    def _finish(self, turn: Turn, stored: conversations.Stored, reply: Reply, post: Post | None) -> None:
        self._handoffs.follow_up(turn, reply)
        self._describe(reply, turn)
        self._store(turn, stored, reply, post)
        facts = reply.model_dump(include={"status", "route"}) | {"ms": turn.trace.get("milliseconds")}
        log.debug("Turn %s", reply.turn_id, extra=facts | {"channel": turn.message.address.channel})

    def _begin(self, message: Message, stored: conversations.Stored) -> Turn:
        state = State.model_validate(stored.state)
        profile = Profile.model_validate(stored.profile or {}) if message.address.is_private else Profile()
        hinted = message.language_hint[:2] if message.language_hint[:2] in self.say.languages else self.say.language
        text = message.text.strip()
        text = message.replied_to.strip() if text == "/ask" and message.replied_to.strip() else text
        text = text[command.end() :] if (command := _ASK_COMMAND.match(text)) else text
        state.language = profile.language or reply_language(text[:500], state.language or hinted, self.say.languages)
        say, time_here = self.say.in_(state.language), datetime.now().astimezone()
        return Turn(message, state, profile, say, time_here, text, is_with_a_person=stored.is_with_a_person)

    def _recall_replied_message(self, turn: Turn) -> None:
        """What a user replies to is what they are talking about: one of the bot's answers, or anyone's words."""
        if (replied := turn.message.replied_to.strip()) in ("", turn.text):
            return
        with self._database.read() as session:
            replies = map(Reply.model_validate, conversations.recent_replies(session, turn.message.address))
            answer = next((reply for reply in replies if reply.text.strip().endswith(replied)), None)
        if answer and not answer.sources:
            return
        about = answer.question if answer else replied.partition("\n\n")[0][:_CONTEXT_CHARACTERS]
        turn.state.context = remember(Context(), about, None, moved=True)
        turn.state.last = LastAnswer(question=about, source=answer.sources[0]) if answer else None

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

    def _describe(self, reply: Reply, turn: Turn) -> None:
        shift = max(0, (turn.message.text or turn.transcript or "").rfind(turn.text))
        reply.transcript = turn.transcript
        if turn.transcript and not reply.is_silent:
            reply.parts = [Part(turn.say("heard", text=turn.transcript), "note"), GAP, *reply.parts]
        if turn.text.lower().split()[:1] == ["/start"]:  # here, since the operator's script may give the greeting
            reply.parts += [GAP, Part(turn.say("log_notice"), "note")]
        entities = [replace(found, start=found.start + shift, end=found.end + shift) for found in turn.parse.entities]
        reply.language = turn.say.language
        reply.question = reply.question or turn.text[: limits.MESSAGE_CHARACTERS]
        reply.intent = turn.parse.intent or turn.builtin
        reply.intent_ranking = [name for name, _ in turn.parse.ranking]
        if turn.builtin and not turn.parse.intent:
            reply.intent_ranking = list(dict.fromkeys([turn.builtin, *reply.intent_ranking]))
        turn.trace["intents"] = [(name, round(float(chance), 3)) for name, chance in turn.parse.ranking[:3]]
        turn.trace["restricted"] = turn.message.scopes != PUBLIC
        reply.entities = [entity.as_json() for entity in entities]
        reply.slots = {name: value for name, value in turn.state.script.slots.items() if value is not None}

    def _store(self, turn: Turn, stored: conversations.Stored, reply: Reply, post: Post | None) -> None:
        address = turn.message.address
        row = {
            **reply.model_dump(include={"status", "route", "intent", "confidence"}),
            "created_at": now(),
            "text": " ".join(filter(None, (turn.message.text, turn.transcript)))[: limits.MESSAGE_CHARACTERS],
            "reply": reply.model_dump(mode="json", exclude={"attachment"}),
            "trace": turn.trace,
        }
        with self._database.write() as session:
            if turn.erase_user:
                personal_data.erase(session, address.user_id)
            else:
                if turn.last_was_wrong:
                    conversations.mark_last_answer_unhelpful(session, address)
                profile, state = turn.profile.model_dump(mode="json"), turn.state.model_dump(mode="json")
                reply.turn_id = conversations.save(session, address, stored, profile, state, row)
                for file in turn.files:
                    file.turn_id = reply.turn_id
                    session.add(file)
                for form, slots in turn.finished_forms:
                    session.add(FinishedForm(user_id=address.user_id, form=form, slots=slots))
                for write in turn.writes:
                    write(session)
            if post:
                post(session, reply)
        if turn.erase_user:
            self._database.scrub()
            self._intake.files.drop_from_memory()
