"""Rules and stories, each unfolded into straight sequences of moves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from core.files.yaml import Node

ANY_VALUE = ...  # a slot or an entity that is named without a value
_MOST_PATHS = 2000


@dataclass(frozen=True)
class Situation:
    """What a flow says holds at some point. A form of ANY_VALUE is unstated; None is "no form"."""

    form: Any = ANY_VALUE
    slots: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Move:
    kind: Literal["intent", "action"]
    name: str
    entities: dict[str, Any] = field(default_factory=dict)
    after: Situation = Situation()


@dataclass(frozen=True)
class Flow:
    name: str
    is_rule: bool
    moves: tuple[Move, ...] = ()
    before: Situation = Situation()
    opens_conversation: bool = False
    waits_for_user: bool = True


def read_rules(section: Node) -> list[Flow]:
    flows = []
    for rule in section.items():
        rule.notice_other_keys({"rule", "steps", "condition", "conversation_start", "wait_for_user_input", "metadata"})
        start = Flow(
            rule["rule"].text(),
            is_rule=True,
            opens_conversation=bool(rule["conversation_start"].value),
            waits_for_user=rule["wait_for_user_input"].value is not False,
        )
        flows += _limited(_unfold(start, [*rule["condition"].items(), *rule["steps"].items()], {}), rule)
    return flows


def read_stories(stories: Sequence[Node]) -> list[Flow]:
    openings, fragments = [], dict[str, list[list[Node]]]()
    for story in stories:
        story.notice_other_keys({"story", "steps", "metadata"})
        steps = list(story["steps"].items())
        if steps and steps[0].has("checkpoint"):
            fragments.setdefault(steps[0]["checkpoint"].text(), []).append(steps[1:])
        else:
            openings.append((story, steps))
    return [
        flow
        for story, steps in openings
        for flow in _limited(_unfold(Flow(story["story"].text(), is_rule=False), steps, fragments), story)
    ]


def named_values(node: Node) -> dict[str, Any]:
    """`[city]`, `[{city: Oslo}]` and `[{entity: city, value: Oslo}]` are all ways to write it."""
    values: dict[str, Any] = {}
    for item in node.items():
        if item.has("entity"):
            values[item["entity"].text()] = item["value"].plain() if item.has("value") else ANY_VALUE
        elif isinstance(item.value, dict):
            values |= {name: value.plain() for name, value in item.entries() if name not in ("role", "group")}
        else:
            values[item.text()] = ANY_VALUE
    return values


def _limited(paths: Iterator[Flow], node: Node) -> list[Flow]:
    flows = list(islice(paths, _MOST_PATHS))
    if len(flows) == _MOST_PATHS:
        node.notice(f"this branches into more than {_MOST_PATHS} paths, and the rest are ignored")
    return flows


def _unfold(flow: Flow, steps: Sequence[Node], fragments: dict[str, list[list[Node]]]) -> Iterator[Flow]:
    for position, step in enumerate(steps):
        rest = steps[position + 1 :]
        if step.has("or"):
            for option in step["or"].items():
                yield from _unfold(flow, [option, *rest], fragments)
            return
        if step.has("checkpoint"):
            name = step["checkpoint"].text()
            # Each checkpoint is passed once, which cuts loops.
            unvisited = {other: paths for other, paths in fragments.items() if other != name}
            for fragment in fragments.get(name, [[]]):
                yield from _unfold(flow, [*fragment, *rest], unvisited)
            return
        flow = _extended(flow, step)
    yield flow


def _extended(flow: Flow, step: Node) -> Flow:
    if step.has("intent") or step.has("action"):
        kind: Literal["intent", "action"] = "intent" if step.has("intent") else "action"
        move = Move(kind, step[kind].text(), named_values(step["entities"]))
        return flow if move.name == "action_listen" else replace(flow, moves=_with_move(flow.moves, move))
    situation = flow.moves[-1].after if flow.moves else flow.before
    if step.has("active_loop"):
        situation = replace(situation, form=step["active_loop"].plain())
    elif step.has("slot_was_set"):
        situation = replace(situation, slots=situation.slots | named_values(step["slot_was_set"]))
    else:
        step.notice("only intent, action, slot_was_set, active_loop, or and checkpoint steps are supported")
    if not flow.moves:
        return replace(flow, before=situation)
    return replace(flow, moves=(*flow.moves[:-1], replace(flow.moves[-1], after=situation)))


def _with_move(moves: tuple[Move, ...], move: Move) -> tuple[Move, ...]:
    """A form, the replies that it takes and its further runs are one move, however many of them a story spells out."""
    for back in (1, 2):
        earlier = moves[-back] if len(moves) >= back and (back == 1 or moves[-1].kind == "intent") else None
        if earlier and move.kind == earlier.kind == "action" and move.name == earlier.name == earlier.after.form:
            return (*moves[:-back], replace(move, after=Situation(move.name)))
    return (*moves, move)
