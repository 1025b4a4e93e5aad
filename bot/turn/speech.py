"""Saying a reply aloud, for users who want that."""

import logging

from bot.turn.exchange import Reply
from bot.turn.turn import Turn
from core.errors import AskwellError
from core.models.speaker import Speaker, can_speak
from core.text.detection import language_of
from core.text.sentences import split_to_fit

log = logging.getLogger(__name__)

_CHARACTERS_SPOKEN = 600


class Speech:
    def __init__(self, speakers: dict[str, Speaker]) -> None:
        self._speakers = dict(speakers) if can_speak() else {}

    def __call__(self, turn: Turn, reply: Reply) -> bytes:
        """A voice note, or nothing. The text is sent in any case."""
        is_wanted = turn.profile.voice == "on" or (turn.profile.voice == "auto" and turn.transcript)
        if not (is_wanted and turn.message.can_play_voice) or turn.text.startswith("/"):
            return b""
        text = "".join(part.text for part in reply.parts if part.style != "note").strip()
        language = language_of(text) or reply.language
        if not any(map(str.isalnum, text)) or language not in self._speakers:
            return b""
        start, end = next(iter(split_to_fit(text, _CHARACTERS_SPOKEN)))
        try:
            return self._speakers[language].voice_note(text[start:end])
        except AskwellError as error:
            log.warning("Replies in %s will not be spoken until the next start. %s", language, error)
            self._speakers.pop(language, None)
            return b""
