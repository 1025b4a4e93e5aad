"""A reply as Bot API messages. Styles travel as entities, so nothing needs escaping and text arrives as typed."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from itertools import accumulate

from bot.channels.telegram.events import Event
from bot.store.schema import Json, Outgoing
from bot.turn.exchange import Reply
from core.text.sentences import Span, split_to_fit
from generation.catalogue import Catalogue
from generation.wording import Part

MESSAGE_UNITS = 4096
_TITLE_CHARACTERS = 60
_ENTITY = {"strong": "bold", "note": "italic"}
UP, DOWN, SOURCE = "up", "down", "source"
INSTEAD = "instead"  # in a file's payload: the message to send if the file cannot be


def render_reply(reply: Reply, event: Event, username: str, say: Catalogue) -> list[Outgoing]:
    if reply.is_silent:
        return []
    say = say.in_(reply.language)
    keyboard = _keyboard(reply, reply.turn_id, say, username) if reply.turn_id else []
    messages = render(reply.parts if reply.text.strip() else [Part(say("done"))], event, keyboard)
    apology = {INSTEAD: _destination(event) | {"text": say("file_not_sent")}}
    extras: list[Json] = [{"file": file} | apology for file in reply.files]
    if reply.attachment:
        extras.append({"document": reply.attachment.model_dump()} | apology)
    if reply.speech:
        extras.append({"voice": b64encode(reply.speech).decode()})
    return messages + [Outgoing(chat=event.chat, payload=_destination(event) | extra) for extra in extras]


def render(parts: Sequence[Part], event: Event, keyboard: Sequence[list[Json]] = ()) -> list[Outgoing]:
    text = "".join(part.text for part in parts)
    ends = list(accumulate(len(part.text) for part in parts))
    payloads = []
    for start, end in _pieces(text):
        entities = [
            {"type": _ENTITY[part.style], "offset": _units(text[start:left]), "length": _units(text[left:right])}
            for part, part_end in zip(parts, ends, strict=True)
            if part.style in _ENTITY and (left := max(start, part_end - len(part.text))) < (right := min(end, part_end))
        ]
        shown = {"text": text[start:end], "entities": entities, "link_preview_options": {"is_disabled": True}}
        payloads.append(_destination(event) | shown)
    if keyboard and payloads:
        payloads[-1]["reply_markup"] = {"inline_keyboard": list(keyboard)}
    return [Outgoing(chat=event.chat, payload=payload) for payload in payloads]


def _destination(event: Event) -> Json:
    destination: Json = {"message_thread_id": event.thread} if event.thread else {}
    if event.message_id and (event.is_edit or not event.is_private):
        destination["reply_parameters"] = {"message_id": event.message_id, "allow_sending_without_reply": True}
    return destination


def _pieces(text: str) -> Iterator[Span]:
    for start, end in split_to_fit(text, MESSAGE_UNITS):
        if _units(text[start:end]) <= MESSAGE_UNITS:
            yield start, end
        else:  # emoji count double
            yield from ((start + a, start + b) for a, b in split_to_fit(text[start:end], MESSAGE_UNITS // 2))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _keyboard(reply: Reply, turn_id: int, say: Catalogue, username: str) -> list[list[Json]]:
    def button(title: str, action: object) -> Json:
        """The data only points into the stored turn, so it is short whatever the title."""
        short = title if len(title) <= _TITLE_CHARACTERS else title[: _TITLE_CHARACTERS - 1] + "…"
        return {"text": short, "callback_data": f"{turn_id}:{action}"}

    rows = [[button(choice.title, number)] for number, choice in enumerate(reply.buttons)]
    if reply.continue_in_private:
        rows.append([{"text": say("button_private"), "url": f"https://t.me/{username}?start=turn{turn_id}"}])
    if reply.sources:  # the closest passages are no answer to vote on, and bring a "this helped" of their own
        votes = [] if reply.status == "declined" else [button("👍", UP), button("👎", DOWN)]
        rows.append([*votes, button(say("button_source"), SOURCE)])
    return rows
