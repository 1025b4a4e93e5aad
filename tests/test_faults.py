"""Nothing is lost or reordered when processes, Telegram or the database fail."""

import signal
import sqlite3
import threading
from contextlib import ExitStack, closing
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
from sqlmodel import select

from bot.store.database import Database
from bot.store.inbox import Inbox
from bot.store.schema import ReviewItem
from tests.console import console_of
from tests.drill import Drill
from tests.helpers import eventually, launch, serving, write
from tests.telegram_server import TOKEN

FAULTS = ("lost", "out of order", "forms lost or doubled", "turns taken twice")


def test_the_drill_on_sqlite(tmp_path, telegram):
    def lock_the_database():
        with closing(sqlite3.connect(tmp_path / ".askwell/askwell.db", timeout=30)) as other:
            other.execute("BEGIN EXCLUSIVE")
            threading.Event().wait(1)

    with Drill(tmp_path, telegram) as drill:
        stops = [partial(drill.stop_and_start, "serve", how) for how in (signal.SIGKILL, signal.SIGTERM)]
        counts = drill.run(12, 10, [drill.upset_telegram, *stops, lock_the_database])
    assert [counts[fault] for fault in FAULTS] == [0, 0, 0, 0]
    assert counts["most repeats in a chat"] <= 1
    log = "".join(log() for log in drill.logs)
    assert TOKEN.partition(":")[2] not in log and "red1x0" not in log and "you open" not in log


def test_the_drill_on_postgresql_with_a_webhook_and_two_workers(tmp_path, telegram, postgres):
    with Drill(tmp_path, telegram, postgres.new_database()) as drill:
        hook = telegram.webhook["url"]
        assert httpx.post(hook, json={"update_id": 1}).status_code == 401
        assert httpx.post(hook, json={}, headers={"X-Telegram-Bot-Api-Secret-Token": "guess"}).status_code == 401
        inbox = Database(drill.database_url)

        def taken_over():
            eventually(lambda: not telegram.pending and not Inbox(inbox).waiting())

        def restart_the_database():
            eventually(drill.processes["first worker"].is_ready)  # a worker that starts without one exits
            postgres.control("restart")

        mishaps = [
            partial(drill.stop_and_start, "first worker", signal.SIGKILL),
            restart_the_database,
            partial(drill.freeze, "second worker", until=taken_over),
        ]
        counts = drill.run(12, 10, mishaps)
        inbox.close()

        write(tmp_path, {"knowledge/parking.csv": "question,answer\nIs there parking?,Behind the shop.\n"})
        eventually(lambda: "Behind the shop" in telegram.ask(777, "is there parking")["text"])
    assert [counts[fault] for fault in (*FAULTS, "repeated")] == [0, 0, 0, 0, 0]


class Assassin(BaseHTTPRequestHandler):
    """An action server whose call kills the bot, as a crash in a native library would."""

    def do_POST(self):
        self.server.victim.kill()
        self.server.kills += 1


def test_a_message_that_kills_the_process_is_set_aside(tmp_path, telegram):
    rules = "rules: [{rule: die, steps: [{intent: poison}, {action: action_die}]}]"
    write(tmp_path, {"domain.yml": "intents: [poison]\nactions: [action_die]", "data/rules.yml": rules})
    for chat, text in [(1, "/poison"), (1, "thanks"), (2, "hello")]:
        telegram.say(chat, text)
    with HTTPServer(("127.0.0.1", 0), Assassin) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.kills = 0
        variables = {"ASKWELL_AUDIENCE": "everyone", "ASKWELL_ACTION_SERVER": f"http://127.0.0.1:{server.server_port}"}
        while not telegram.unread(1):
            server.victim = launch(tmp_path, telegram, **variables)
            eventually(lambda: server.victim.poll() is not None or telegram.unread(1))
        with server.victim, Database(tmp_path / ".askwell/askwell.db").read() as session:
            try:
                assert "couldn't handle that message" in telegram.reply_in(1)["text"]
                assert "welcome" in telegram.reply_in(1)["text"]
                assert "Hello" in telegram.reply_in(2)["text"]
                assert eventually(lambda: session.exec(select(ReviewItem.reason)).all()) == ["error"]
            finally:
                server.victim.terminate()
        server.shutdown()
    assert server.kills == 4


def test_a_flood_is_refused_once_and_holds_up_nobody(tmp_path, telegram):
    with serving(tmp_path, telegram, ASKWELL_AUDIENCE="everyone", ASKWELL_MESSAGES_PER_MINUTE="2"):
        for _ in range(30):
            telegram.say(1, "thanks")
        assert "Hello" in telegram.ask(2, "hello")["text"]
        replies = sorted(telegram.reply_in(1)["text"] for _ in range(3))
    assert "limit is 2 messages a minute" in replies[0]
    assert replies[1:] == ["You're welcome!"] * 2
    assert not telegram.unread(1)


def test_a_worker_with_no_files_follows_the_rules_and_corrections_of_serve(tmp_path, telegram, postgres):
    files = {"askwell.toml": "[restricted]\nstaff = [1]", "knowledge/staff/a.md": "# Safe\n\nThe safe's code is 4417."}
    main, other = (
        write(tmp_path / "main", files),
        write(tmp_path / "other", {"askwell.toml": "[restricted]\nstaff = [2]"}),
    )
    shared, receiving = {"ASKWELL_DATABASE_URL": postgres.new_database()}, ("serve", "--no-worker")
    with ExitStack() as workers:
        with console_of(main, telegram, command=receiving, **shared) as site:
            worker = workers.enter_context(serving(other, telegram, ("worker", "--kinds", "text"), **shared))
            assert ["4417" in telegram.ask(user, "what is the safe's code")["text"] for user in (1, 2)] == [True, False]
            telegram.ask(3, "do you sell kayaks")
            site.operator.submit(site.operator.group("kayaks"), kind="answer", answer="Only canoes.")
            eventually(lambda: "Only canoes." in telegram.ask(3, "any kayaks for sale")["text"])
            for page in ("/", "/conversations?search=kayak&since=2020-01-01", "/handoffs", "/forms", "/metrics"):
                assert site.operator.get(page).status_code == 200
        write(main, {"askwell.toml": "[restricted]\nstaff = [9]"})
        with serving(main, telegram, receiving, ASKWELL_AUDIENCE="everyone", **shared):
            eventually(lambda: worker.log().count("Working on") == 2)
            assert "4417" not in telegram.ask(1, "what is the safe's code")["text"]
    assert worker.returncode == 0
