"""Files named on the command line or in a batch, as a message's media."""

from pathlib import Path

from bot.dialogue.exchange import Media, MediaKind
from core import limits
from core.errors import AskwellError
from core.files.formats import media_kind


def media_at(path: Path, kind: MediaKind) -> Media:
    kind = "photo" if media_kind(path.name) == "photo" else kind
    try:
        if not path.is_file():
            raise AskwellError(f"There is no file {path}.")
        if path.stat().st_size > limits.SENT_BYTES:
            return Media(kind=kind, name=path.name, problem="file_too_large")
        return Media(kind=kind, name=path.name, data=path.read_bytes())
    except OSError as error:
        raise AskwellError(f"{path} cannot be read: {error.strerror}.") from None
