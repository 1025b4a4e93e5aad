"""An OpenAI-compatible endpoint that says what it is told to, where a real model would say anything."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core.text import packs

TOKENS = 100  # of every call
NOTHING = {"evidence": []}


class Call:
    def __init__(self, body, headers):
        self.body, self.headers = body, headers
        content = body["messages"][-1]["content"]
        self.data = json.loads(content if isinstance(content, str) else content[0]["text"])
        self.passages = self.data.get("passages", [])

    def quoting(self, *quotes, **fields):
        """The opinion that the passages with these words answer; or that none does, if they were not sent."""
        holding = ((quote, [one["passage"] for one in self.passages if quote in one["text"]]) for quote in quotes)
        return {"evidence": [{"passage": found[0], "quote": quote} for quote, found in holding if found]} | fields

    def by_the_book(self):
        """The right opinion, for a case of the trial."""
        for trial in filter(None, (packs.topic("trial", language) for language in packs.languages())):
            texts = {one["title"]: one["text"] for one in trial["passages"]}
            if [one["title"] for one in self.passages] == list(texts):
                case = next(case for case in trial["cases"] if case["message"] == self.data["message"])
                return self.quoting(texts[case["answer"]].split("\n")[0]) if "answer" in case else NOTHING
        return None


def completion(content, finish_reason="stop", **message):
    content = json.dumps(content) if isinstance(content, dict) else content
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}}
    return 200, {"choices": [choice | {"finish_reason": finish_reason}], "usage": {"total_tokens": TOKENS}}


def refusal(status, message):
    return status, {"error": {"message": message, "type": "invalid_request_error"}}


class LlmServer(ThreadingHTTPServer):
    """`says(call)` gives the content, or a status with a body or its pieces. `calls` leaves out a passed trial's."""

    def __init__(self, says=lambda _call: NOTHING, *, passes_trial=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.says, self.passes_trial, self.calls, self.released = says, passes_trial, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def reply(self, call):
        if not (said := self.passes_trial and call.by_the_book()):
            self.calls.append(call)
            said = self.says(call)
        return said if isinstance(said, tuple) else completion(said)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        call = Call(json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.headers)
        status, body = self.server.reply(call)
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            for piece in [json.dumps(body).encode()] if isinstance(body, dict) else body:
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
