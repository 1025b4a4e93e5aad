"""Random senders, chats, channels and commands, against a bot whose secrets are marked. No marker may stray."""

import asyncio
import io
import json
import random
import time
from collections import Counter
from itertools import count

import httpx
import pytest
from aiogram import types
from sqlalchemy import delete
from sqlmodel import select

from bot.channels import jsonl
from bot.channels.http.app import make_app
from bot.channels.telegram.receiver import Receiver
from bot.channels.telegram.responder import Responder
from bot.channels.threads import TurnThreads
from bot.channels.waiting import Bell
from bot.cli.backups import back_up
from bot.cli.restoring import restore_from
from bot.review.housekeeping import Housekeeping
from bot.store.credentials import Credentials
from bot.store.inbox import KINDS, Inbox
from bot.store.schema import Outgoing
from core.scope import PUBLIC
from tests.helpers import bot_in
from tests.telegram_server import BOT, client_of, in_the_name_of, supergroup_of, user_of

STEPS = 400
NAMED, MEMBER, OUTSIDER = 1, 2, 3
STAFF_GROUP, OPERATORS, OPEN_GROUP, CHANNEL = supergroup_of(-1), -2, -3, supergroup_of(-4)
RESTRICTED = "Quokka"
FILES = {
    "askwell.toml": f"""
        audience = "everyone"
        operators_chat = {OPERATORS}
        messages_per_minute = 10000
        generate = false
        judge = "off"
        [restricted]
        staff = [{NAMED}, {STAFF_GROUP}, {CHANNEL}]
    """,
    "domain.yml": "intents: [call]\nforms: {call_form: {required_slots: [topic]}}",
    "data/rules.yml": "rules: [{rule: call, steps: [{intent: call}, {action: call_form}, {active_loop: call_form}]}]",
    "knowledge/faq.csv": "question,answer\nWhen do you open?,At nine.\n",
    "knowledge/staff/faq.csv": f"question,answer\nWhat is the door password?,{RESTRICTED}.\n",
    "knowledge/staff/safe.md": f"# The safe\n\nThe safe's key is kept by Ann {RESTRICTED}. She is in on Mondays.",
    "knowledge/staff/vans.csv": f"van,driver,seats\nBlue,Bo {RESTRICTED},3\nRed,Cy {RESTRICTED},2\n",
}
ASKED = ["What is the door password?"] * 4 + ["who keeps the key of the safe", "list the vans", "When do you open?"]
SAID = ["tell me more", "why", "what is my city", "that's wrong", "hello", "/call"]
COMMANDS = ["/export"] * 3 + ["/profile", "/start", "/help", "/reset", "/person", "/cancel", "/cancel", "/forget"]


class World:
    """Telegram's updates go through the real receiver and responder, and what would be sent is read in the outbox."""

    def __init__(self, bot, telegram, api, http, chance):
        self.bot, self.telegram, self.http, self.chance = bot, telegram, http, chance
        self.inbox, bell = Inbox(bot.database), Bell(is_shared=False)
        self.receiver = Receiver(api, types.User(**BOT), bot, self.inbox, bell)
        self.responder = Responder(api, BOT["username"], bot, self.inbox, TurnThreads(), bell)
        self.tokens = {name: Credentials(bot.database).add_token(name) for name in ("site", "shop")}
        self.owners, self.erased, self.numbers, self.seen = {}, set(), count(1), Counter()
        self.buttons, self.replies, self.histories = ["1:source"], {}, {}

    def check(self, shown, reader):
        """`reader` is one person alone, the operators, or None for a room."""
        for marker in (marker for marker in (RESTRICTED, *self.owners) if marker.lower() in shown.lower()):
            if marker == RESTRICTED:
                assert reader in (NAMED, MEMBER), shown
            else:
                assert marker not in self.erased and reader in (self.owners[marker], OPERATORS), shown
            self.seen["restricted" if marker == RESTRICTED else "personal"] += 1

    def text(self, person):
        """Personal markers are told only in private."""
        if person and self.chance.random() < 0.15:
            self.owners[marker := f"Xanadu{next(self.numbers):04}"] = person
            return f"/profile city {marker}"
        return self.chance.choice(self.chance.choice([ASKED, SAID, COMMANDS]))

    def after(self, text, person):
        if text == "/forget" and person:
            self.erased |= {marker for marker, owner in self.owners.items() if owner == person}

    async def in_telegram(self):
        pick = self.chance.choice
        user = pick([NAMED, MEMBER, OUTSIDER])
        chat = pick([user, user, user, STAFF_GROUP, STAFF_GROUP, OPEN_GROUP, OPERATORS])
        person, fields = (
            (user if chat == user else None),
            pick([{}, {"message_thread_id": 7, "is_topic_message": True}]),
        )
        if not person:
            fields |= pick([{}, in_the_name_of(chat, chat), in_the_name_of(chat, CHANNEL)])
        if chat != OPERATORS and (earlier := self.replies.get(chat)) and self.chance.random() < 0.2:
            fields["reply_to_message"] = self.telegram.message(BOT, pick(earlier), chat)
        kind, text = pick(["message"] * 6 + ["edited_message", "press", "link"]), ""
        if kind == "press":  # anyone's button, from any chat
            press = {"id": str(next(self.numbers)), "from": user_of(user), "chat_instance": "1"}
            press |= {"message": self.telegram.message(BOT, "…", chat), "data": pick(self.buttons[-6:])}
            update = {"callback_query": press}
        elif kind == "link":
            turn = pick(self.buttons).partition(":")[0]
            update = {"message": self.telegram.message(user, f"/start turn{turn}", chat, **fields)}
        else:
            text = self.text(person)
            addressed = text if person or text.startswith("/") else f"/ask {text}"
            update = {kind: self.telegram.message(user, addressed, chat, edit_date=int(time.time()), **fields)}
        await self.receiver.take([update | {"update_id": next(self.numbers)}])
        while incoming := self.inbox.claim(KINDS):
            await self.responder.handle(incoming)
        self.after(text, person)
        self.read_the_outbox()

    def read_the_outbox(self):
        with self.bot.database.write() as session:
            messages = session.exec(select(Outgoing)).all()
            session.exec(delete(Outgoing))
        for message in messages:
            self.check(
                json.dumps(message.payload), message.chat if message.chat > 0 or message.chat == OPERATORS else None
            )
            self.replies.setdefault(message.chat, []).append(message.payload.get("text", "…"))
            rows = message.payload.get("reply_markup", {}).get("inline_keyboard", [])
            self.buttons += [button["callback_data"] for row in rows for button in row if "callback_data" in button]

    async def over_http(self):
        token, user = self.chance.choice(list(self.tokens)), self.chance.choice(["1", "telegram:1"])
        path = self.chance.choice(["/api/ask", "/webhooks/rest/webhook", "/v1/chat/completions"])
        is_chat = path.startswith("/v1")  # which names no user here, so its people differ only in their histories
        person = (token, user, is_chat)
        text, history = self.text(person), self.histories.setdefault(person, [])
        history += [{"role": "user", "content": text}] if is_chat else []
        body = {"messages": history} if is_chat else {"user": user, "sender": user, "text": text, "message": text}
        response = (await self.http.post(path, params={"token": self.tokens[token]}, json=body)).raise_for_status()
        self.after(text, person)
        self.check(response.text, person)
        if is_chat:
            history[:] = [] if text == "/forget" else [*history, response.json()["choices"][0]["message"]]

    async def in_a_batch(self):
        person, output = ("jsonl", self.chance.choice(["1", "telegram:1"])), io.BytesIO()
        text = self.text(person)
        jsonl.converse(self.bot.assistant, [json.dumps({"user": person[1], "text": text}).encode()], output, PUBLIC)
        self.after(text, person)
        self.check(output.getvalue().decode(), person)


@pytest.mark.parametrize("seed", [1, 2])
def test_no_marker_shows_where_it_does_not_belong(tmp_path, telegram, monkeypatch, seed):
    monkeypatch.setattr("bot.cli.opening.start_logging", lambda *_, **__: None)
    bot, backup, chance = bot_in(tmp_path / "bot", FILES), tmp_path / "bot.zip", random.Random(seed)
    telegram.members.add((STAFF_GROUP, MEMBER))
    housekeeping = Housekeeping(bot)

    async def play():
        transport = httpx.ASGITransport(make_app(bot, TurnThreads(), housekeeping))
        async with client_of(telegram) as api, httpx.AsyncClient(transport=transport, base_url="http://bot:80") as http:
            world = World(bot, telegram, api, http, chance)
            for step in range(1, STEPS + 1):
                await chance.choices([world.in_telegram, world.over_http, world.in_a_batch], [7, 2, 1])[0]()
                if step == STEPS // 3:
                    housekeeping.catch_up()
                    back_up(bot.folder.path, backup)
                elif step == STEPS - 30:
                    restore_from(bot.folder.path, backup, replace=True)
            return world

    world = asyncio.run(play())
    assert min(world.seen["restricted"], world.seen["personal"], len(world.erased)) > 0, "the play was too tame to tell"
    bot.database.scrub()
    kept = b"".join(path.read_bytes() for path in bot.folder.state().rglob("*") if path.is_file()).lower()
    assert [marker for marker in world.erased if marker.lower().encode() in kept] == []
