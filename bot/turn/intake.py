"""A message's voice, photos and documents, taken in before its words are understood."""

from collections.abc import Callable

from bot.store.schema import SentFile
from bot.turn.exchange import Media, Reply
from bot.turn.sent_files import SentFiles
from bot.turn.turn import Turn, Utterance
from core import limits
from core.errors import RefusedMediaError, UnreadableFileError
from core.models.whisper import Recogniser
from nlu.language import reply_language

_DOCUMENTS_KEPT = 3


class Intake:
    def __init__(self, files: SentFiles, recogniser: Recogniser, terms: Callable[[], list[str]]) -> None:
        self.files, self._recogniser, self._terms = files, recogniser, terms

    def __call__(self, turn: Turn) -> Reply | None:
        """A reply where there is nothing more to answer."""
        if any(media.kind == "photo" for media in turn.message.media):
            turn.state.photos = []  # if the new one is refused, the old one must not answer for it
        sent = turn.message.media
        if len(sent) > limits.FILES_AT_ONCE:
            return turn.reply(turn.say("too_many_files", limit=limits.FILES_AT_ONCE), status="declined")
        try:
            taken = [self._take(turn, media) for media in sent]
        except RefusedMediaError as refusal:
            return turn.refuse(refusal)
        except UnreadableFileError as error:
            return turn.reply(turn.say("document_unreadable", cause=error), status="declined")
        turn.files, state = taken, turn.state
        if photos := [file.id for file in taken if file.kind == "photo"]:
            state.photos, state.photo_in_focus = photos, True
        documents = [file for file in taken if file.kind == "document"]
        state.documents = [*(file.id for file in documents), *state.documents][: max(_DOCUMENTS_KEPT, len(documents))]
        if turn.text or photos or not sent:
            return None
        if documents:
            state.photo_in_focus = False
            return turn.reply(
                turn.say("document_read", name=", ".join(file.name for file in documents)), status="asking"
            )
        return turn.reply(turn.say("nothing_heard"), status="declined")

    def _take(self, turn: Turn, media: Media) -> SentFile:
        if media.problem:
            raise RefusedMediaError("", media.problem, limit=limits.SENT_BYTES // limits.MEGABYTE)
        if media.kind != "voice":
            return self.files.take(media)
        from core.media.audio import decode_audio

        samples = decode_audio(media.data, limits.VOICE_SECONDS)
        heard = self._recogniser.hear(samples, {turn.say.language, *turn.say.languages}, self._terms())
        turn.transcript = " ".join(filter(None, [turn.transcript, *(speech.text for speech in heard)]))
        # Whisper ends everything with a full stop, and a name or a number in a form should not.
        said = f"{turn.text} {' '.join(speech.text for speech in heard)}".strip().removesuffix(".")
        turn.part = Utterance(said)
        if turn.transcript and not turn.profile.language:
            turn.state.language = reply_language(said, turn.state.language, turn.say.languages)
            turn.say = turn.say.in_(turn.state.language)
        return SentFile(kind=media.kind, name=media.name, data=media.data)
