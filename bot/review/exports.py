"""The log, forms and corrections as files, a line at a time."""

import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Literal

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import LiteralScalarString
from sqlalchemy import func
from sqlmodel import col, select

from bot.review import queue
from bot.review.masking import masked
from bot.review.search import Logged
from bot.review.terms import outcome_of
from bot.store.database import Database
from bot.store.schema import Correction, FinishedForm, Json, ReviewItem
from core.files.spreadsheet import csv_lines
from core.scope import EVERYONE

Format = Literal["csv", "jsonl"]
_COLUMNS = "id at user text reply question status route intent confidence feedback sources slots milliseconds".split()
_COLUMNS += ["outcome", "name", "username", "undelivered"]
_FORMS_AT_ONCE = 1000


def turn_record(logged: Logged, *, mask: bool) -> Json:
    turn = logged.turn
    said = {"text": turn.text, "reply": turn.reply_text} | {key: turn.reply[key] for key in ("question", "slots")}
    channel, _, user = logged.user.id.partition(":")
    record = (masked(said) if mask else said) | {
        "id": turn.id,
        "at": turn.created_at.astimezone().isoformat(timespec="seconds"),
        # An API's users may be named by their address or number; Telegram's ids only look like one.
        "user": f"{channel}:{masked(user)}" if mask and channel in ("api", "jsonl") else logged.user.id,
        "name": "[name]" if mask and logged.user.name else logged.user.name,
        "username": "[name]" if mask and logged.user.username else logged.user.username,
        "outcome": outcome_of(turn),
        "feedback": {True: "up", False: "down", None: None}[logged.helpful],
        "sources": list(dict.fromkeys(source["file"] for source in turn.reply["sources"])),
        "milliseconds": turn.trace.get("milliseconds"),
    }
    return {name: record[name] if name in record else getattr(turn, name) for name in _COLUMNS}


def turn_lines(turns: Iterable[Logged], form: Format, *, mask: bool) -> Iterator[str]:
    records = (turn_record(logged, mask=mask) for logged in turns)
    if form == "jsonl":
        return (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return csv_lines(chain([_COLUMNS], (map(cell, record.values()) for record in records)))


def cell(value: object) -> object:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return "; ".join(map(str, value)) if isinstance(value, list) else value


def finished_forms(database: Database) -> Iterator[FinishedForm]:
    last = 0
    while True:
        later = select(FinishedForm).where(col(FinishedForm.id) > last).order_by(col(FinishedForm.id))
        with database.read() as session:
            forms = session.exec(later.limit(_FORMS_AT_ONCE)).all()
        if not forms:
            return
        yield from forms
        last = forms[-1].id or 0


def form_lines(database: Database, name: str) -> Iterator[str]:
    slots = list({slot: None for form in finished_forms(database) if form.form == name for slot in form.slots})
    rows = (
        [form.created_at.astimezone().isoformat(" ", "seconds"), form.user_id, *map(cell, map(form.slots.get, slots))]
        for form in finished_forms(database)
        if form.form == name
    )
    return csv_lines(chain([["at", "user", *slots]], rows))


def queue_lines(database: Database) -> Iterator[str]:
    """A row for each wording in the review queue, the commonest groups first."""
    with database.read() as session:
        sizes = dict(queue.sizes(session))
        counted = select(ReviewItem.group_id, ReviewItem.wording, func.count()).where(
            col(ReviewItem.correction_id).is_(None)
        )
        rows = session.exec(counted.group_by(col(ReviewItem.group_id), ReviewItem.wording)).all()
    ranked = sorted(rows, key=lambda row: (-sizes.get(row[0] or 0, 0), -(row[0] or 0), -row[2]))
    return csv_lines([["group", "question", "turns"], *ranked])


def faq_lines(corrections: Sequence[Correction]) -> Iterator[str]:
    rows = [[one.question, one.answer] for one in _public_answers(corrections)]
    return csv_lines([["question", "answer"], *rows])


def rasa_file(corrections: Sequence[Correction]) -> str:
    """Relabelled messages as examples of their intents, and answers as the retrieval intent `faq`."""
    examples, responses = defaultdict[str, list[str]](list), {}
    for one in corrections:
        if one.kind == "intent" and one.wordings:
            examples[one.intent] += one.wordings
    for one in _public_answers(corrections):
        examples[f"faq/correction_{one.id}"] = [one.question]
        responses[f"utter_faq/correction_{one.id}"] = [{"text": one.answer}]
    unmarked = str.maketrans("[]{}", "    ")  # Rasa would take them for entities
    nlu = [
        {"intent": name, "examples": LiteralScalarString("".join(f"- {text.translate(unmarked)}\n" for text in texts))}
        for name, texts in examples.items()
    ]
    output = io.StringIO()
    YAML().dump({"version": "3.1", "nlu": nlu} | ({"responses": responses} if responses else {}), output)
    return output.getvalue()


def _public_answers(corrections: Sequence[Correction]) -> list[Correction]:
    """A file cannot say that an entry is restricted, and shows its questions, so users' wordings stay out of it."""
    return [one for one in corrections if one.question and one.answer and one.scope == EVERYONE]
