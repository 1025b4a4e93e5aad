"""Two bots that mix documents, FAQ, tables and a form: fit the router on one, and score the other."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.calibrate import save
from benchmarks.peers import rows
from bot.dialogue.exchange import Message
from bot.dialogue.router import ROUTER
from bot.folder import BotFolder
from bot.store.conversations import Address
from bot.wiring import build_bot
from core import calibration
from core.settings import Settings

FITTED_ON, SCORED_ON = (Path(__file__).with_name("mixed") / name for name in ("vet-clinic", "coworking"))
SHIFTS = (-0.5, 0.0, 0.5)
WRONG_COSTS = 2


def outcome(case, reply):
    shown = reply.text.partition("Source:")[0].partition("Read as:")[0]
    if any(re.search(rf"(?<![\w.]){re.escape(answer)}(?!\w|\.\d)", shown, re.IGNORECASE) for answer in case["answers"]):
        return "right"
    is_silent = reply.status == "declined" or (reply.status == "asking" and not reply.slots and reply.buttons)
    is_silent = is_silent or (reply.route == "dialogue" and reply.status == "answered" and not case["answers"])
    return "wrong" if not is_silent else "declined" if case["answers"] else "right"


def play(folder, trials):
    """The outcome of each case, under each of the router's weights."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        bot = build_bot(BotFolder(Path(copy)), Settings())
        for number, weights in enumerate(trials):
            calibration.weights(ROUTER).update(weights)
            played = []
            for case in rows(folder / "cases.jsonl"):
                user = f"{number} {len(played)}"
                reply = bot.assistant.respond(Message(address=Address("bench", user, user), text=case["question"]))
                played.append((outcome(case, reply), case, reply))
            yield played


def fit():
    """Each route's odds are moved on their own, and only where that gains more than one case."""
    routes = list(calibration.weights(ROUTER))
    trials = [dict.fromkeys(routes, 0.0) | {route: shift} for route in routes for shift in SHIFTS]
    gains = [
        sum((one == "right") - WRONG_COSTS * (one == "wrong") for one, _, _ in played)
        for played in play(FITTED_ON, trials)
    ]
    best = {}
    for number, route in enumerate(routes):
        own = dict(zip(SHIFTS, gains[len(SHIFTS) * number :], strict=False))
        best[route] = max(own, key=lambda shift: own[shift] + 1.5 * (not shift))
    return best


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--misses", action="store_true", help="of the bot that is fitted on")
    arguments = parser.parse_args()
    weights = fit() if arguments.fit else dict(calibration.weights(ROUTER))
    save({ROUTER: weights})
    for bot_folder in (FITTED_ON, SCORED_ON):
        [results] = play(bot_folder, [weights])
        shares = {
            name: sum(one == name for one, _, _ in results) / len(results) for name in ("right", "wrong", "declined")
        }
        print(bot_folder.name, *(f"{name} {share:.1%}" for name, share in shares.items()))
        for result, missed, said in results if arguments.misses and bot_folder == FITTED_ON else ():
            if result != "right":
                print(
                    f"  {result} {missed['kind']}>{said.route} {said.confidence}: {missed['question']} "
                    f"{missed['answers'][:1]} {said.text[:170]!r}"
                )
