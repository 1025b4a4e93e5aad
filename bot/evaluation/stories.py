"""Rasa test stories, played through the ordinary turn."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from uuid import uuid4

from bot.evaluation.cases import Case, Span
from bot.evaluation.scoring import Result
from bot.store.conversations import Address
from bot.turn.assistant import Assistant
from bot.turn.exchange import Message
from core.files.yaml import Node, read_yaml
from nlu.rasa.flows import ANY_VALUE, named_values
from nlu.rasa.training import read_example


@dataclass
class Exchange:
    """A user's step, and what the story expects before the next one."""

    case: Case
    line: int
    actions: list[str] = field(default_factory=list)
    slots: dict[str, object] = field(default_factory=dict)
    form: object = ANY_VALUE


@dataclass(frozen=True)
class StoryResult:
    name: str
    results: list[Result]
    miss: str | None


def run_stories(assistant: Assistant, path: Path, scopes: frozenset[str]) -> list[StoryResult]:
    return [_play(assistant, story, scopes) for story in read_yaml(path, str(path), [])["stories"].items()]


def _play(assistant: Assistant, story: Node, scopes: frozenset[str]) -> StoryResult:
    user, results = uuid4().hex, []
    for exchange in _exchanges(story):
        message = Message(address=Address("eval", user, user), text=exchange.case.question, scopes=scopes)
        reply, turn = assistant.take_turn(message)
        results.append(Result(exchange.case, reply, [], turn.trace["milliseconds"] / 1000))
        wanted, got = (
            [name for name, _ in groupby(names)] for names in (exchange.actions, turn.trace.get("actions", []))
        )
        miss = results[-1].miss() or (f"wanted the actions {wanted}, got {got}" if wanted != got else None)
        for name, value in exchange.slots.items():
            is_set = name in reply.slots if value is ANY_VALUE else str(reply.slots.get(name)) == str(value)
            miss = miss or (None if is_set else f"wanted the slot {name} = {value!r}, got {reply.slots.get(name)!r}")
        if exchange.form not in (ANY_VALUE, turn.state.script.form):
            miss = miss or f"wanted the active form {exchange.form}, got {turn.state.script.form}"
        if miss:
            return StoryResult(story["story"].text(), results, f"{story.file}:{exchange.line}: {miss}")
    return StoryResult(story["story"].text(), results, None)


def _exchanges(story: Node) -> Iterator[Exchange]:
    exchange = None
    for step in story["steps"].items():
        if step.has("intent") or step.has("user"):
            yield from [exchange] if exchange else []
            intent = step["intent"].text()
            example = read_example(step["user"], intent) if step["user"] else None
            spans = [Span(**entity.as_json()) for entity in example.entities] if example else None
            exchange = Exchange(
                Case(question=example.text if example else f"/{intent}", intent=intent, entities=spans), step.line
            )
        elif exchange and step.has("action") and step["action"].text() != "action_listen":
            exchange.actions.append(step["action"].text())
        elif exchange and step.has("active_loop"):
            exchange.form = step["active_loop"].plain()
        elif exchange and step.has("slot_was_set"):
            exchange.slots |= named_values(step["slot_was_set"])
    yield from [exchange] if exchange else []
