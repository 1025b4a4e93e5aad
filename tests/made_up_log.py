"""A long log, written straight into a database."""

import random
from datetime import timedelta

from sqlalchemy import insert

from bot.store.schema import Conversation, Feedback, LoggedTurn, User, now
from bot.turn.exchange import Reply

_TURNS_A_USER, _AT_ONCE = 10, 10_000
_OUTCOMES = [("faq", "answered")] * 6 + [("documents", "answered")] * 6 + [("dialogue", "answered")] * 4
_OUTCOMES += [("graph", "answered")] * 2 + [("dialogue", "declined")] * 2


def made_up_log(database, size, texts, days, files=("handbook.md", "faq.csv")):
    chance, users, end = random.Random(0), range(1, size // _TURNS_A_USER + 2), now()
    blank = Reply(parts=[]).model_dump(mode="json")
    with database.write() as session:
        add = session.connection().execute
        add(insert(User), [{"id": f"telegram:{user}", "profile": {}, "created_at": end} for user in users])
        common = {"channel": "telegram", "state": {}, "version": 1}
        rows = [{"id": f"telegram:{user}::{user}", "user_id": f"telegram:{user}", "chat": str(user)} for user in users]
        add(insert(Conversation), [row | common for row in rows])
        for start in range(0, size, _AT_ONCE):
            numbers = range(start, min(size, start + _AT_ONCE))
            turns = [
                _turn(chance, chance.choice(texts), blank, chance.choice(files))
                | {"conversation_id": rows[max(0, n // _TURNS_A_USER - chance.randrange(5))]["id"], "number": n}
                | {"created_at": end - timedelta(days=days * (1 - n / size))}
                for n in numbers
            ]
            add(insert(LoggedTurn), turns)
            votes = [
                n for n, turn in zip(numbers, turns, strict=True) if turn["reply"]["sources"] and chance.random() < 0.1
            ]
            add(
                insert(Feedback),
                [{"turn_id": n + 1, "helpful": chance.random() < 0.7, "created_at": end} for n in votes],
            )


def _turn(chance, text, blank, file):
    route, status = chance.choice(_OUTCOMES)
    confidence = round(chance.uniform(0, 0.5) if status == "declined" else chance.uniform(0.63, 1), 3)
    said = f"Something about {text}"
    source = {
        "file": file,
        "place": {"unit": "page", "value": "1"},
        "quote": said,
        "context": said * 4,
        "scope": "",
        "title": "",
    }
    reply = {"parts": [{"text": said, "style": "plain"}], "question": text, "sources": [source] * (route != "dialogue")}
    candidate = {"route": route, "confidence": confidence, "file": file, "value": said, "evidence": {}}
    trace = {"milliseconds": round(chance.lognormvariate(3.2, 0.7), 1), "candidates": [candidate]}
    outcome = {"status": status, "route": route, "intent": None, "confidence": confidence}
    return outcome | {"text": text, "reply": blank | reply, "trace": trace}
