"""Messages that start with a slash."""

import json
from collections.abc import Callable, Iterator
from functools import partial

from bot.skills.profiles import profile_command
from bot.store import personal_data
from bot.store.database import Database
from bot.turn.exchange import Attachment, Reply
from bot.turn.memory import State
from bot.turn.proposals import Priority, Proposal
from bot.turn.turn import Turn

COMMANDS = ("ask", "help", "reset", "cancel", "person", "profile", "export", "forget")  # in the order of the menu
_PERSONAL = ("profile", "export", "forget")


class Commands:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._actions: dict[str, Callable[[Turn], Reply]] = {
            "profile": profile_command,
            "export": self._export,
            "forget": _forget,
            "reset": _reset,
            "helped": _helped,
        }

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        if (name := turn.command) is None or (name not in self._actions and (turn.builtin or turn.parse.intent)):
            return
        act = Turn.move_to_private if name in _PERSONAL and not turn.is_private else self._actions.get(name, _unknown)
        yield Proposal("command", partial(act, turn), priority=Priority.COMMAND)

    def _export(self, turn: Turn) -> Reply:
        with self._database.read() as session:
            held = personal_data.export(session, turn.message.address.user_id)
        attachment = Attachment(name="my-data.json", text=json.dumps(held, ensure_ascii=False, indent=2))
        return turn.reply(turn.say("exported"), attachment=attachment)


def _forget(turn: Turn) -> Reply:
    turn.erase_user, turn.state = True, State()
    return turn.reply(turn.say("forgotten"))


def _reset(turn: Turn) -> Reply:
    turn.state = State(language=turn.state.language)
    return turn.reply(turn.say("reset"))


def _helped(turn: Turn) -> Reply:
    """The button under the closest passages."""
    if not (turn.state.last and turn.state.last.is_near):
        return turn.reply(turn.say("button_expired"), status="asking")
    turn.last_has_helped = True
    return turn.reply(turn.say("feedback_up"))


def _unknown(turn: Turn) -> Reply:
    return turn.reply(turn.say("ask_usage" if turn.command == "ask" else "unknown_command"), status="asking")
