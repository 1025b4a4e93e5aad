"""The domain: slots and how they fill, forms, responses and actions."""

from dataclasses import dataclass, field
from typing import Any

from core.files.yaml import Node

REQUESTED_SLOT = "requested_slot"
_SLOT_TYPES = {"text", "bool", "categorical", "float", "list", "any"}
_MAPPING_TYPES = {"from_entity", "from_text", "from_intent", "from_trigger_intent", "custom"}


@dataclass(frozen=True)
class Mapping:
    type: str
    entity: str = ""
    role: str | None = None
    group: str | None = None
    value: Any = None
    action: str = ""
    intents: tuple[str, ...] = ()
    not_intents: tuple[str, ...] = ()
    conditions: tuple[tuple[str | None, str | None], ...] = ()  # active form and requested slot; any one suffices


@dataclass(frozen=True)
class Slot:
    name: str
    type: str = "any"
    mappings: tuple[Mapping, ...] = ()
    choices: tuple[Any, ...] = ()
    low: float | None = None
    high: float | None = None
    initial_value: Any = None
    influences: bool = False


@dataclass(frozen=True)
class Form:
    slots: tuple[str, ...]
    ignored_intents: tuple[str, ...]


@dataclass
class Domain:
    intents: list[str] = field(default_factory=list)
    entities: list[str] = field(default_factory=list)
    actions: list[str] = field(default_factory=list)
    slots: dict[str, Slot] = field(default_factory=dict)
    forms: dict[str, Form] = field(default_factory=dict)
    responses: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    session_minutes: float = 60
    carry_over_slots: bool = True
    as_written: dict[str, Any] = field(default_factory=dict)  # an action server reads it

    KEYS = ("intents", "entities", "actions", "slots", "forms", "responses", "session_config")

    def read(self, file: Node) -> None:
        self.intents += _names(file["intents"])
        self.entities += _names(file["entities"])
        self.actions += _names(file["actions"])
        self.slots |= {name: _slot(name, node) for name, node in file["slots"].entries()}
        self.forms |= {name: _form(node) for name, node in file["forms"].entries()}
        self.responses |= {name: list(map(_variation, node.items())) for name, node in file["responses"].entries()}
        if session := file["session_config"]:
            minutes = session["session_expiration_time"].number()
            self.session_minutes = self.session_minutes if minutes is None else minutes
            self.carry_over_slots = session["carry_over_slots_to_new_session"].value is not False
        for key in self.KEYS:
            if value := file[key].plain():
                before = self.as_written.get(key)
                self.as_written[key] = (
                    value if not before else before | value if isinstance(value, dict) else before + value
                )

    @property
    def custom_actions(self) -> list[str]:
        return [name for name in self.actions if not name.startswith("utter_")]

    def slot(self, name: str) -> Slot:
        return self.slots.get(name) or Slot(name)


def _names(section: Node) -> list[str]:
    return [next(item.entries())[0] if isinstance(item.value, dict) else item.text() for item in section.items()]


def _slot(name: str, node: Node) -> Slot:
    node.notice_other_keys(
        {"type", "mappings", "values", "min_value", "max_value", "initial_value", "influence_conversation"}
    )
    kind = node["type"].text().lower() or "any"
    if kind not in _SLOT_TYPES:
        node["type"].notice(f"the slot type `{kind}` is not supported, and is treated as `any`")
        kind = "any"
    return Slot(
        name,
        kind,
        tuple(map(_mapping, node["mappings"].items())),
        tuple(item.plain() for item in node["values"].items()),
        node["min_value"].number(),
        node["max_value"].number(),
        node["initial_value"].plain(),
        influences=kind != "any" and node["influence_conversation"].value is not False,
    )


def _mapping(node: Node) -> Mapping:
    node.notice_other_keys({"type", "entity", "role", "group", "value", "action", "intent", "not_intent", "conditions"})
    kind = node["type"].text()
    if kind not in _MAPPING_TYPES:
        node.notice(f"the mapping type `{kind}` is not supported, and fills nothing")
    return Mapping(
        kind,
        node["entity"].text(),
        node["role"].text() or None,
        node["group"].text() or None,
        node["value"].plain(),
        node["action"].text(),
        tuple(node["intent"].texts()),
        tuple(node["not_intent"].texts()),
        tuple((item["active_loop"].plain(), item[REQUESTED_SLOT].plain()) for item in node["conditions"].items()),
    )


def _form(node: Node) -> Form:
    node.notice_other_keys({"required_slots", "ignored_intents"})
    if isinstance(node["required_slots"].value, dict):
        raise node["required_slots"].error("this is Rasa 2's form format; convert it with `rasa data migrate`")
    return Form(tuple(node["required_slots"].texts()), tuple(node["ignored_intents"].texts()))


def _variation(node: Node) -> dict[str, Any]:
    if not isinstance(node.value, dict):
        return {"text": node.text()}
    node.notice_other_keys({"text", "buttons", "image", "channel", "condition", "id", "metadata"})
    buttons = [{"title": item["title"].text(), "payload": item["payload"].text()} for item in node["buttons"].items()]
    conditions = {item["name"].text(): item["value"].plain() for item in node["condition"].items()}
    written = {key: node[key].text() for key in ("text", "image", "channel")}
    return written | {"buttons": buttons, "condition": conditions}
