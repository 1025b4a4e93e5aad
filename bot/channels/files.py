"""Files that come with a message, from the command line or over HTTP."""

from pathlib import Path

from bot.turn.exchange import Media, MediaKind
from core import limits
from core.errors import AskwellError
from core.files.formats import media_kind


def media_of(kind: MediaKind, name: str, data: bytes) -> Media:
    kind = "photo" if media_kind(name) == "photo" else kind
    if len(data) > limits.SENT_BYTES:
        return Media(kind=kind, name=name, problem="file_too_large")
    return Media(kind=kind, name=name, data=data)


def media_at(path: Path, kind: MediaKind) -> Media:
    try:
        if not path.is_file():
            raise AskwellError(f"There is no file {path}.")
        with path.open("rb") as file:
            return media_of(kind, path.name, file.read(limits.SENT_BYTES + 1))
    except OSError as error:
        raise AskwellError(f"{path} cannot be read: {error.strerror}.") from None
