"""Messages that start with a slash."""

import json
from collections.abc import Callable

from bot.skills.profiles import profile_command
from bot.store import personal_data
from bot.store.database import Database
from bot.turn.exchange import Attachment, Reply
from bot.turn.memory import State
from bot.turn.turn import Turn
from nlu.builtin import Builtin

COMMANDS = ("ask", "help", "reset", "cancel", "person", "profile", "export", "forget")  # in the order of the menu
# These go on as built-in intents, so that the operator's own script for them can take them.
_AS_INTENTS = {"start": Builtin.GREET, "help": Builtin.HELP, "cancel": Builtin.CANCEL, "person": Builtin.HUMAN}


class Commands:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._personal: dict[str, Callable[[Turn], Reply]] = {
            "profile": profile_command,
            "export": self._export,
            "forget": _forget,
        }

    def __call__(self, turn: Turn) -> Reply | None:
        if (name := turn.command) is None:
            return None
        if name in self._personal:
            return self._personal[name](turn) if turn.is_private else turn.move_to_private()
        if name in ("reset", "start"):
            turn.state = State(language=turn.state.language)
        if name == "reset":
            return turn.reply(turn.say("reset"))
        turn.builtin = _AS_INTENTS.get(name)
        if turn.builtin or turn.parse.intent:
            return None
        return turn.reply(turn.say("ask_usage" if name == "ask" else "unknown_command"), status="asking")

    def _export(self, turn: Turn) -> Reply:
        with self._database.read() as session:
            held = personal_data.export(session, turn.message.address.user_id)
        attachment = Attachment(name="my-data.json", text=json.dumps(held, ensure_ascii=False, indent=2))
        return turn.reply(turn.say("exported"), attachment=attachment)


def _forget(turn: Turn) -> Reply:
    turn.erase_user, turn.state = True, State()
    return turn.reply(turn.say("forgotten"))
