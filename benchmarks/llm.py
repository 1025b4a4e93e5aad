"""Whole turns on real documents, without and with a larger model.

    python -m benchmarks.llm DATA/real-en
    python -m benchmarks.llm DATA/real-en --url http://127.0.0.1:8080/v1 --replies replies.jsonl

The first needs no model. It reports how often the answer is among the passages sent, and the most that a model could
gain: that of an endpoint which reads the labels. The second keeps each reply, so that scoring again asks for none.
"""

import argparse
import json
import shutil
import tempfile
from functools import partial
from hashlib import sha256
from pathlib import Path

from benchmarks.passage_cases import holds_an_answer
from benchmarks.peers import rows
from benchmarks.real_bots import shares
from bot.folder import BotFolder
from bot.store.conversations import Address
from bot.turn.exchange import Message
from bot.wiring import build_bot
from core.settings import Settings
from core.text.sentences import sentences
from core.web import post_json
from generation.llm.endpoint import PATIENCE
from tests.llm_server import LlmServer


def keeps_silent(_case, _call):
    """It has no opinion, so the turns are the built-in path's."""
    return ""


def reads_labels(case, call):
    for passage in call.passages:
        for quote in (*sentences(passage["text"]), passage["text"]):
            if holds_an_answer(case, quote):
                return {"evidence": [{"passage": passage["passage"], "quote": quote}]}
    return {"evidence": []}


class Recorded:
    def __init__(self, url, file):
        self._url, self._file = url, file
        self._replies = {row["call"]: row["reply"] for row in rows(file)} if file.exists() else {}

    def __call__(self, _case, call):
        key = sha256(json.dumps([call.body["model"], call.body["messages"]]).encode()).hexdigest()
        if key not in self._replies:
            self._replies[key] = post_json(f"{self._url}/chat/completions", call.body, PATIENCE)
            with self._file.open("a", encoding="utf-8") as file:
                print(json.dumps({"call": key, "asked": call.data, "reply": self._replies[key]}), file=file)
        return 200, self._replies[key]


def conversations(folder, step):
    cases = [case | {"user": str(case.get("dialogue") or n)} for n, case in enumerate(rows(folder / "cases.jsonl"))]
    chosen = list(dict.fromkeys(case["user"] for case in cases))[::step]
    return [case for case in cases if case["user"] in chosen]


def play(folder, cases, says, settings, *, passes_trial):
    """For each case: the reply, the calls as the endpoint saw them, and as the trace has them."""
    with LlmServer(partial(says, None), passes_trial=passes_trial) as server, tempfile.TemporaryDirectory() as log:
        bot = build_bot(
            BotFolder(folder), Settings(llm_url=server.url, llm_seconds=PATIENCE, **settings), log_to=Path(log, "db")
        )
        record, played = bot.trial.finish(), []
        for case in cases:
            server.says, server.calls = partial(says, case), []
            message = Message(address=Address("benchmark", case["user"], case["user"]), text=case["question"])
            reply, turn = bot.assistant.take_turn(message)
            played.append((case, reply, server.calls, turn.trace.get("llm", [])))
        bot.database.close()
    return record, played


def report(name, played):
    texts = [reply.text * (reply.status == "answered") for _, reply, _, _ in played]
    right, wrong = shares([case for case, *_ in played], texts)
    helped = [holds_an_answer(case, reply.text) for case, reply, _, _ in played if case["answers"]]
    print(f"{name:34} right {right:.1f}  wrong {wrong:.1f}  helped {100 * sum(helped) / len(helped):.1f}")


def report_sent(played):
    missed = [
        (case, calls)
        for case, reply, calls, _ in played
        if case["answers"] and not (reply.status == "answered" and holds_an_answer(case, reply.text))
    ]
    sent = sum(
        holds_an_answer(case, " ".join(one["text"] for call in calls for one in call.passages))
        for case, calls in missed
    )
    asked = [calls[0] for _, _, calls, _ in played if calls]
    size = sum(len(str(call.data)) for call in asked) // len(asked)
    print(f"{len(asked)} of {len(played)} turns ask the model, with {size} characters each on average")
    print(
        f"Of {len(missed)} answerable cases that the built-in path misses, the answer is sent for {sent} "
        f"({100 * sent / len(missed):.1f}%); {sum(not calls for _, calls in missed)} never reach the model"
    )


def main(arguments, scratch):
    settings = {"llm_passages": arguments.passages, "llm_model": arguments.model, "llm_daily_tokens": 10**9}
    runs = {"Built-in": (keeps_silent, True)}
    if arguments.url:
        runs |= {"With the model": (Recorded(arguments.url, arguments.replies), False)}
    else:
        runs |= {"An endpoint that reads the labels": (reads_labels, True)}
    for name, (says, passes_trial) in runs.items():
        played = []
        for source in (path.parent for path in sorted(arguments.data.glob("*/cases.jsonl"))):
            if not (folder := scratch / source.name).exists():
                shutil.copytree(source / "knowledge", folder / "knowledge", copy_function=shutil.copyfile)
            record, own = play(folder, conversations(source, arguments.step), says, settings, passes_trial=passes_trial)
            played += own
        report(name, played)
        if says is keeps_silent:
            report_sent(played)
        elif arguments.url:
            calls = [call for *_, traced in played for call in traced]
            print(f"  {record}\n  {len(calls)} calls, {sum(call['tokens'] for call in calls)} tokens")


def parsed():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder of bots, each with knowledge/ and cases.jsonl")
    parser.add_argument("--url", help="an endpoint that needs no key, up to /v1")
    parser.add_argument("--model", default="")
    parser.add_argument("--replies", type=Path, default=Path("replies.jsonl"))
    parser.add_argument("--passages", type=int, default=Settings().llm_passages)
    parser.add_argument("--step", type=int, default=1, help="take one conversation in this many")
    return parser.parse_args()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as bots:
        main(parsed(), Path(bots))
