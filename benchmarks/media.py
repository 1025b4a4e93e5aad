"""Speech and photos beside their peers, with the same weights, greedy decoding and the language left to be detected."""

import argparse
import re
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

from rapidfuzz.distance import Levenshtein

from benchmarks.peers import ASKWELL, environment, machine, rows, talking_to
from bot.folder import DEMO
from core.media.images import decode_image
from core.models.cache import converted
from core.models.registry import Models
from core.settings import Settings

PEER = str(Path(__file__).with_name("media_peer.py"))
PEER_PACKAGES = ["torch==2.13.0", "openai-whisper", "faster-whisper==1.2.1", "transformers==5.27.*", "pillow"]
NUMERALS = {word: str(n) for n, word in enumerate("zero one two three four five six seven eight nine ten".split())}


def timed(send, **message):
    started = time.perf_counter()
    return send(**message), time.perf_counter() - started


def spoken(text):
    return re.findall(r"[\w']+", text.lower().replace("mr.", "mister").replace("mrs.", "missus").replace("ё", "е"))


def error_rate(heard, cases):
    wanted = [spoken(case["transcript"]) for case in cases]
    return 100 * sum(map(Levenshtein.distance, map(spoken, heard), wanted)) / sum(map(len, wanted))


def speech(data, askwell, python):
    name, folder = Settings().recogniser, data / "librispeech"
    cases = [case for case in rows(folder / "cases.jsonl") if case["seconds"] < 10]
    paths = [str(folder / case["audio"]) for case in cases]
    askwell(voice=paths[0])
    ours = [timed(askwell, user=path, voice=path) for path in paths]
    results = {"Askwell": [(reply["transcript"], seconds) for reply, seconds in ours]}
    for peer, model in (("faster_whisper", converted(name, "hear")), ("openai_whisper", name)):
        with talking_to([python, PEER, peer, model]) as send:
            send(voice=paths[0])
            results[peer] = [tuple(send(voice=path).values()) for path in paths]
    for who, result in results.items():
        heard, seconds = zip(*result, strict=True)
        print(f"{who}: {len(cases)} clips, WER {error_rate(heard, cases):.1f}, median {median(seconds):.2f} s")


def russian(data, askwell):
    cases = rows(data / "golos/cases.jsonl")
    heard = [askwell(user=case["id"], voice=str(data / "golos" / case["audio"]))["transcript"] for case in cases]
    print(f"golos: WER {error_rate(heard, cases):.1f}")


def orders(data):
    """The bot is given each slot's values as a lookup table, as its operator would."""
    cases, values = rows(data / "spoken-orders/cases.jsonl"), defaultdict(set)
    for slot, value in (pair for case in cases for pair in case["slots"].items()):
        values[slot].add(value)
    lookups = "".join(
        f"- lookup: {slot}\n  examples: |\n" + "".join(f"    - {value}\n" for value in sorted(listed))
        for slot, listed in values.items()
    )
    right = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data").mkdir()
        Path(folder, "data/nlu.yml").write_text(f"nlu:\n{lookups}")
        with talking_to([ASKWELL, "ask", "--jsonl", "--bot", folder]) as send:
            for case in cases:
                found = send(user=case["id"], voice=str(data / "spoken-orders" / case["audio"]))["entities"]
                pairs = {(entity["entity"], str(entity["value"]).lower()) for entity in found}
                right += [pair in pairs for pair in case["slots"].items()]
    print(f"spoken-orders: {100 * mean(right):.1f}% of {len(right)} slots")


def accuracy(answers, cases):
    def plain(text):
        return [NUMERALS.get(word, word) for word in re.findall(r"\w+", text) if word not in ("a", "an", "the")]

    agreeing = (
        [plain(one) for one in case["answers"]].count(plain(got)) for got, case in zip(answers, cases, strict=True)
    )
    return 100 * mean(min(1, count / 3) for count in agreeing)


def photos(data, askwell, python):
    folder, viewer = data / "vqa2", Models(Settings()).viewer
    cases = rows(folder / "cases.jsonl")
    asked = [{"image": str(folder / case["image"]), "text": case["question"]} for case in cases]
    askwell(**asked[0])
    first, later = [], []
    for case, message in zip(cases, asked, strict=True):
        first.append(timed(askwell, user=case["id"], **message)[1])
        askwell(user=f"later {case['id']}", image=message["image"])
        later.append(timed(askwell, user=f"later {case['id']}", text=message["text"])[1])
    features = (viewer.features(decode_image(Path(message["image"]).read_bytes())) for message in asked)
    guesses = [viewer.ask(seen, case["question"]).answer for seen, case in zip(features, cases, strict=True)]
    print(
        f"Askwell: {accuracy(guesses, cases):.1f}% with no declining, {median(first):.3f} s, follow-up "
        f"{median(later):.3f} s"
    )
    with talking_to([python, PEER, "blip", Settings().viewer]) as send:
        send(**asked[0])
        answers, seconds = zip(*(send(**message).values() for message in asked), strict=True)
    print(f"transformers: {accuracy(answers, cases):.1f}%, {median(seconds):.3f} s")


def memory(data):
    from bot.folder import BotFolder
    from bot.store.conversations import Address
    from bot.turn.exchange import Media, Message
    from bot.wiring import build_bot
    from core.models.lazy import Model

    with tempfile.TemporaryDirectory() as state:
        bot = build_bot(BotFolder(DEMO), Settings(), database_path=Path(state, "askwell.db"))
        for model in vars(bot.models).values():
            if isinstance(model, Model):
                model.load()
        for kind, pattern in (
            ("voice", "librispeech/audio/*"),
            ("photo", "vqa2/images/*"),
            ("photo", "sroie/images/*"),
        ):
            for path in sorted(data.glob(pattern))[:10]:
                media = [Media(kind=kind, name=path.name, data=path.read_bytes())]
                bot.assistant.respond(
                    Message(address=Address("bench", "1", "1"), text="", media=media, can_play_voice=True)
                )
    print("With every model loaded:", *re.findall(r"Vm(?:HWM|RSS):.*", Path("/proc/self/status").read_text()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["memory", "speech", "photos", "orders"])
    arguments = parser.parse_args()
    data, python = arguments.data.resolve(), environment("media", sys.executable, PEER_PACKAGES) / "python"
    print(machine())
    if "memory" in arguments.parts:
        memory(data)
    with tempfile.TemporaryDirectory() as folder, talking_to([ASKWELL, "ask", "--jsonl", "--bot", folder]) as askwell:
        if "speech" in arguments.parts:
            speech(data, askwell, python)
            russian(data, askwell)
        if "photos" in arguments.parts:
            photos(data, askwell, python)
    if "orders" in arguments.parts:
        orders(data)


if __name__ == "__main__":
    main()
