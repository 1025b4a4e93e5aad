"""Many chats at once against the real processes, while things go wrong. benchmarks/drill.py runs it at full size."""

import random
import re
import signal
import time
from collections import Counter
from itertools import groupby

from sqlmodel import select

from bot.store.database import Database
from bot.store.schema import FinishedForm, LoggedTurn
from tests.helpers import eventually, free_port, launch, write
from tests.telegram_server import SILENCE, ApiError

BLOCKED, GROUP, SUPERGROUP = 99_999, -500, -100500
DOMAIN = """
    forms:
      order:
        required_slots: [first, second]
    slots:
      first: {type: text, mappings: [{type: from_text, conditions: [{active_loop: order, requested_slot: first}]}]}
      second: {type: text, mappings: [{type: from_text, conditions: [{active_loop: order, requested_slot: second}]}]}
    intents: [order]
    responses:
      utter_ask_first: [{text: "First?"}]
      utter_ask_second: [{text: "Second, after {first}?"}]
      utter_done: [{text: "Got {first} and {second}."}]
"""
RULES = """
    rules:
      - {rule: start, steps: [{intent: order}, {action: order}, {active_loop: order}]}
      - rule: finish
        condition: [{active_loop: order}]
        steps: [{action: order}, {active_loop: null}, {action: utter_done}]
"""


def script(chat, length):
    """Messages, and a part of each one's reply. No two replies in a row are the same, so a repeat shows."""
    for number in range(length // 5):
        first, second = f"red{chat}x{number}", f"blue{chat}x{number}"
        yield from [("/order", "First?"), (first, f"after {first}?"), (second, f"Got {first} and {second}.")]
        yield from [("when do you open", "At nine"), (f"what is {chat} + {number}", f"= {chat + number}")]


class Drill:
    def __init__(self, folder, telegram, database_url="", seed=0):
        faq = "question,answer\nWhen do you open?,At nine.\n"
        write(folder, {"domain.yml": DOMAIN, "data/rules.yml": RULES, "knowledge/faq.csv": faq})
        self.folder, self.telegram, self.database_url, self.chance = folder, telegram, database_url, random.Random(seed)
        self.variables = {"ASKWELL_AUDIENCE": "everyone", "ASKWELL_DATABASE_URL": database_url}
        if database_url:
            port = str(free_port())
            self.variables |= {"ASKWELL_HTTP_PORT": port, "ASKWELL_WEBHOOK_URL": f"http://127.0.0.1:{port}"}
            self.variables |= {"ASKWELL_WEBHOOK_SECRET": "drill-secret"}
        self.commands = {"serve": ("serve", "--no-worker") if database_url else ("serve",)}
        self.commands |= {"first worker": ("worker",), "second worker": ("worker",)} if database_url else {}
        self.processes, self.logs, self.faults = {}, [], Counter()

    def __enter__(self):
        for name in self.commands:
            self.start(name)
        eventually(lambda: all(process.is_ready() for process in self.processes.values()))
        return self

    def __exit__(self, *_):
        for process in self.processes.values():
            process.kill()
            process.wait()

    def start(self, name):
        self.processes[name] = launch(self.folder, self.telegram, self.commands[name], **self.variables)
        self.logs.append(self.processes[name].log)

    def stop_and_start(self, name, how):
        self.faults[f"{how.name} of {name.split()[-1]}"] += 1
        self.processes[name].send_signal(how)
        self.processes[name].wait()
        self.start(name)

    def freeze(self, name, until):
        self.faults["SIGSTOP of worker"] += 1
        self.processes[name].send_signal(signal.SIGSTOP)
        until()
        self.processes[name].send_signal(signal.SIGCONT)

    def upset_telegram(self, *, with_silence=False):
        errors = [ApiError(429, "Too Many Requests: retry after 1", retry_after=1), ApiError(502, "Bad Gateway")]
        for method in ("sendMessage", "getUpdates", "sendChatAction"):
            self.telegram.faults[method] += [*errors, *([SILENCE] if with_silence else [])]
        self.faults["429 and 5xx" + " and time-outs" * with_silence] += 1

    def run(self, chats, length, mishaps):
        """Each mishap strikes while its share of the messages is being answered."""
        self.telegram.refusing[BLOCKED] = ApiError(403, "Forbidden: bot was blocked by the user")
        self.telegram.refusing[GROUP] = ApiError(400, "group chat was upgraded", migrate_to_chat_id=SUPERGROUP)
        scripts = {chat: list(script(chat, length)) for chat in range(1, chats + 1)}
        order = [chat for chat in scripts for _ in scripts[chat]]
        self.chance.shuffle(order)
        unsent, share = {chat: iter(lines) for chat, lines in scripts.items()}, -(-len(order) // len(mishaps))
        for number, mishap in enumerate(mishaps):
            self.telegram.say(BLOCKED, "hello")
            self.telegram.say(1, f"/ask what is {number} + 1000", GROUP)
            taken, batch = self._turns(), order[number * share :][:share]
            for chat in batch:
                self.telegram.say(chat, next(unsent[chat])[0])
            wanted = taken + self.chance.randint(1, max(1, len(batch) // 2))
            eventually(lambda wanted=wanted: self._turns() >= wanted)
            mishap()
        scripts[SUPERGROUP] = [("", f"= {number + 1000}") for number in range(len(mishaps))]
        self._wait_for(scripts)
        return self._count(scripts)

    def _turns(self):
        return sum(len(re.findall('"Turn ', log())) for log in self.logs)

    def _replies(self, chat):
        return [message["text"] for message in self.telegram.unread(chat)]

    def _wait_for(self, scripts):
        last, changed = None, time.monotonic()
        while time.monotonic() - changed < 90:
            heard = [len(list(groupby(self._replies(chat)))) for chat in scripts]
            if heard == [len(lines) for lines in scripts.values()]:
                return
            last, changed = heard, changed if heard == last else time.monotonic()
            time.sleep(0.2)

    def _count(self, scripts):
        counts = Counter(dict.fromkeys(("lost", "out of order", "repeated", "most repeats in a chat"), 0))
        for chat, lines in scripts.items():
            replies = [text for text, _ in groupby(self._replies(chat))]
            repeats = len(self._replies(chat)) - len(replies)
            counts["messages"] += len(lines)
            counts["lost"] += max(0, len(lines) - len(replies))
            counts["out of order"] += sum(part not in reply for (_, part), reply in zip(lines, replies, strict=False))
            counts["repeated"] += repeats
            counts["most repeats in a chat"] = max(repeats, counts["most repeats in a chat"])
        database = Database(self.database_url or self.folder / ".askwell/askwell.db")
        with database.read() as session:
            forms = Counter(form.slots["first"] for form in session.exec(select(FinishedForm)))
            turns = session.exec(select(LoggedTurn.id).where(LoggedTurn.text != "hello")).all()
        database.close()
        expected = Counter(text for lines in scripts.values() for text, _ in lines if text.startswith("red"))
        counts["forms lost or doubled"] = (forms - expected).total() + (expected - forms).total()
        counts["turns taken twice"] = max(0, len(turns) - counts["messages"])
        return dict(counts)
