"""Parse messages with a trained Rasa model, timing each. Run by intents.py, on Python 3.10."""

import asyncio
import json
import sys
import time

replies, sys.stdout = sys.stdout, sys.stderr  # Rasa logs to standard output

from rasa.core.agent import Agent  # noqa: E402

agent, loop = Agent.load(sys.argv[1]), asyncio.new_event_loop()
for line in sys.stdin:
    started = time.perf_counter()
    parsed = loop.run_until_complete(agent.parse_message(json.loads(line)["text"]))
    seconds = time.perf_counter() - started
    intent = next(rank["name"] for rank in parsed["intent_ranking"] if rank["name"] != "nlu_fallback")
    print(json.dumps({"intent": intent, "seconds": seconds}), file=replies, flush=True)
