import re
from collections.abc import Sequence
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from bot.channels.printing import printable
from bot.store.conversations import Address
from bot.turn.assistant import Assistant
from bot.turn.exchange import Media, Message, Reply

_STYLES = {"plain": "", "strong": "bold", "note": "dim"}
_BUTTON = re.compile(r"#?(\d{1,2})")


def ask(assistant: Assistant, user: str, text: str, scopes: frozenset[str], media: Sequence[Media] = ()) -> Reply:
    reply = assistant.respond(
        Message(address=Address("terminal", user, user), text=text, media=list(media), scopes=scopes)
    )
    shown = Text.assemble(*((printable(part.text), _STYLES[part.style]) for part in reply.parts))
    for number, button in enumerate(reply.buttons, 1):
        shown.append(printable(f"\n  #{number} {button.title}"), "cyan")
    if reply.attachment:
        shown.append(f"\n{reply.attachment.text}")
    Console(soft_wrap=True).print(shown)
    return reply


def chat(assistant: Assistant, scopes: frozenset[str]) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it gives input() line editing)
    reply = ask(assistant, "operator", "/start", scopes)
    Console().print("\nType a question, or a button's number. Ctrl-D or /quit leaves.", style="dim", highlight=False)
    with suppress(EOFError, KeyboardInterrupt):
        while (text := input("\n> ").strip()) not in ("/quit", "/exit"):
            if text:
                reply = ask(assistant, "operator", _pressed(text, reply) or text, scopes)
    print()


def _pressed(text: str, reply: Reply) -> str | None:
    """A bare number is a button's, unless the buttons are numbers themselves."""
    found = _BUTTON.fullmatch(text)
    if not found or any(button.title == text for button in reply.buttons):
        return None
    return reply.buttons[int(found[1]) - 1].says if 0 < int(found[1]) <= len(reply.buttons) else None
