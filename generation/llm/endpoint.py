"""An OpenAI-compatible server. No turn waits for it longer than the settings say, and its failures end here."""

import json
import logging
import threading
import time
from base64 import b64encode
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import ValidationError

from core.settings import Settings
from core.timing import note, timed
from core.web import ServerError
from generation.llm.completion import Completion, Shape
from generation.llm.dialect import Dialect

if TYPE_CHECKING:
    from openai import OpenAI

log = logging.getLogger(__name__)

PATIENCE = 300  # seconds for which a call stays open. Ollama stops loading a model when its caller hangs up
_FIRST_REST, _LONGEST_REST = 30, 600
_ABOUT_ONE_REQUEST = (400, 413, 422)
_CHARACTERS_A_TOKEN = 3  # for servers that do not count
_LONGEST_COMPLAINT, _AN_ECHO = 300, 24


@dataclass
class Usage:
    calls: int = 0
    failures: int = 0
    tokens: int = 0
    milliseconds: int = 0


class Ledger(Protocol):
    def add(self, usage: Usage) -> None: ...

    def tokens_today(self) -> int: ...


@dataclass(frozen=True)
class Prompt:
    task: str  # its name in the trace
    instruction: str
    data: dict[str, Any]  # sent as JSON, so that no text in it can pass for anything but a value
    jpeg: bytes = b""

    @property
    def text(self) -> str:
        return json.dumps(self.data, ensure_ascii=False)

    @property
    def messages(self) -> list[Any]:
        picture = {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{b64encode(self.jpeg).decode()}"}}
        content = [{"type": "text", "text": self.text}, picture] if self.jpeg else self.text
        return [{"role": "system", "content": self.instruction}, {"role": "user", "content": content}]


class Endpoint:
    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self.url, self.model, self.seconds = settings.llm_url, settings.llm_model, settings.llm_seconds
        self._key, self._daily_tokens = settings.llm_key, settings.llm_daily_tokens
        self._ledger, self._dialect = ledger, Dialect()
        self._resting_until, self._next_rest, self._was_spent = 0.0, _FIRST_REST, False

    @property
    def is_spent(self) -> bool:
        was_spent, self._was_spent = self._was_spent, self._ledger.tokens_today() >= self._daily_tokens
        if self._was_spent and not was_spent:
            log.warning("Today's llm_daily_tokens are used up, so the built-in path answers until midnight")
        return self._was_spent

    @property
    def is_up(self) -> bool:
        """After a failure it is left alone for a while, so that users do not each wait for the time-out."""
        return time.monotonic() >= self._resting_until and not self.is_spent

    def ask(self, prompt: Prompt, shape: type[Shape]) -> Shape | None:
        """None unless a whole reply of that shape came in time."""
        with suppress(ServerError):
            if self.is_up:
                if answer := self.insist(prompt, shape, self.seconds):
                    return answer
                log.warning("The larger model's reply was cut off, or not the JSON asked for, so it is ignored")
        return None

    def insist(self, prompt: Prompt, shape: type[Shape], seconds: float = PATIENCE) -> Shape | None:
        """None for a reply that is of no use, and ServerError for no reply."""
        usage, started, outcome = Usage(), time.monotonic(), "no reply"
        try:
            with timed("larger model"):
                answer = self._awaited(prompt, shape, usage, seconds).answer(shape)
        except ServerError as error:
            log.warning("The model at llm_url failed (%s), so the built-in path answers", error)
            raise
        else:
            outcome = "replied" if answer else "unusable reply"
            return answer
        finally:
            taken = round(1000 * (time.monotonic() - started))
            note("llm", {"task": prompt.task, "outcome": outcome, "tokens": usage.tokens, "milliseconds": taken})
            self._ledger.add(Usage(calls=1, failures=outcome != "replied", milliseconds=taken))

    def _awaited(self, prompt: Prompt, shape: type[Shape], usage: Usage, seconds: float) -> Completion:
        """The client's time-out is for each read, so a server that trickles would never reach it."""
        call: Future[Completion] = Future()

        def run() -> None:
            try:
                call.set_result(self._completed(prompt, shape, usage))
            except Exception as error:
                call.set_exception(error)

        threading.Thread(target=run, name="Calling the larger model", daemon=True).start()
        if not wait([call], seconds).done:
            rested = self._rest()
            self._resting_until = max(rested, time.monotonic() + PATIENCE)  # more calls would only queue behind it
            call.add_done_callback(lambda _: setattr(self, "_resting_until", rested))
            raise ServerError(f"no reply in {seconds:g} s")
        try:
            completion = call.result()
        except ServerError as error:
            if error.status not in _ABOUT_ONE_REQUEST:  # or one user's message could switch it off for all
                self._resting_until = self._rest()
            raise
        self._next_rest = _FIRST_REST
        return completion

    def _rest(self) -> float:
        """Until when. Calls that fail together count once."""
        now, seconds = time.monotonic(), self._next_rest
        if now >= self._resting_until:
            self._next_rest = min(_LONGEST_REST, 2 * seconds)
        return now + seconds

    def _completed(self, prompt: Prompt, shape: type[Shape], usage: Usage) -> Completion:
        import openai  # it takes a second, which a bot without a larger model is spared

        schema = dict(openai.pydantic_function_tool(shape)["function"]["parameters"])
        while True:  # each further round gives up a parameter, or allows thinking, for good
            sent = self._dialect.parameters(schema)
            try:
                response = self._client.chat.completions.with_raw_response.create(
                    model=self.model, messages=prompt.messages, **sent
                )
                completion = Completion.model_validate_json(response.content)
            except openai.APIStatusError as error:
                if error.status_code in (*_ABOUT_ONE_REQUEST, 500) and self._dialect.give_up(sent, error.message):
                    continue
                raise ServerError(_complaint(error.status_code, error.body, prompt), error.status_code) from None
            except ValidationError:
                raise ServerError("its reply is not a chat completion") from None
            except Exception as error:  # a mistyped address or key raises the HTTP library's own
                raise ServerError(type(error.__cause__ or error).__name__) from None
            guessed = len(prompt.instruction + prompt.text + completion.text) // _CHARACTERS_A_TOKEN
            tokens = (completion.usage and completion.usage.total_tokens) or guessed
            usage.tokens += tokens
            self._ledger.add(Usage(tokens=tokens))  # here, since a reply that comes too late is paid for too
            if not (completion.is_cut_off and completion.has_thought and self._dialect.allow_thinking(sent)):
                return completion

    @cached_property
    def _client(self) -> "OpenAI":
        from openai import OpenAI

        # Given no key, the client would send this server whatever OPENAI_API_KEY holds.
        key = self._key.get_secret_value().strip() if self._key else ""
        return OpenAI(base_url=self.url, api_key=key or "none", timeout=PATIENCE, max_retries=0)


def _complaint(status: int, body: object, prompt: Prompt) -> str:
    """The server's own words, up to where they begin to repeat the conversation."""
    said = (body.get("message") or body.get("detail")) if isinstance(body, dict) else body
    said = " ".join(said.split())[:_LONGEST_COMPLAINT] if isinstance(said, str) else ""
    shared = SequenceMatcher(None, said, prompt.text, autojunk=False).get_matching_blocks()
    echo = min((block.a for block in shared if block.size >= _AN_ECHO), default=None)
    return f"HTTP {status}: {said[:echo]}".rstrip(": ")
