import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """A document or a user's message must not drive the terminal."""
    return _CONTROL.sub("", text)
