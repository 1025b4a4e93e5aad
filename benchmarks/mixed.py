"""Two bots that mix documents, FAQ, tables and a form: routing is tuned on one, and scored on the other."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.peers import rows
from bot.folder import BotFolder
from bot.store.conversations import Address
from bot.turn.exchange import Message
from bot.wiring import build_bot
from core.settings import Settings

TUNED_ON, SCORED_ON = (Path(__file__).with_name("mixed") / name for name in ("vet-clinic", "coworking"))


def outcome(case, reply):
    shown = reply.text.partition("Source:")[0].partition("Read as:")[0]
    if any(re.search(rf"(?<![\w.]){re.escape(answer)}(?!\w|\.\d)", shown, re.IGNORECASE) for answer in case["answers"]):
        return "right"
    is_silent = reply.status == "declined" or (reply.status == "asking" and not reply.slots and reply.buttons)
    is_silent = is_silent or (reply.route == "dialogue" and reply.status == "answered" and not case["answers"])
    return "wrong" if not is_silent else "declined" if case["answers"] else "right"


def play(folder):
    with tempfile.TemporaryDirectory() as copy:
        bot = build_bot(BotFolder(Path(shutil.copytree(folder, copy, dirs_exist_ok=True))), Settings())
        for user, case in enumerate(rows(folder / "cases.jsonl")):
            reply = bot.assistant.respond(
                Message(address=Address("bench", str(user), str(user)), text=case["question"])
            )
            yield outcome(case, reply), case, reply


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--misses", action="store_true", help="of the bot that is tuned on")
    arguments = parser.parse_args()
    for bot_folder in (TUNED_ON, SCORED_ON):
        results = list(play(bot_folder))
        shares = {
            name: sum(one == name for one, _, _ in results) / len(results) for name in ("right", "wrong", "declined")
        }
        print(bot_folder.name, *(f"{name} {share:.1%}" for name, share in shares.items()))
        for result, missed, said in results if arguments.misses and bot_folder == TUNED_ON else ():
            if result != "right":
                print(
                    f"  {result} {missed['kind']}>{said.route} {said.confidence}: {missed['question']} "
                    f"{missed['answers'][:1]} {said.text[:170]!r}"
                )
