"""The photo in the conversation: questions about it, and letting it go when the talk moves on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce

from bot.llm.photos import PhotoHelp
from bot.skills.answerers import Answerers
from bot.skills.replies import Replies
from bot.turn.exchange import Reply
from bot.turn.proposals import Priority, Proposal
from bot.turn.sent_files import SentFiles
from bot.turn.turn import Turn, joined
from core.answers import Candidate, Place, Question, Source, Step
from core.errors import RefusedMediaError
from core.text import packs
from core.text.detection import language_of
from nlu.builtin import Builtin
from nlu.question import analyse, is_question
from vqa import cues, looking
from vqa.answerer import PHOTO, PhotoAnswerer
from vqa.photo import Photo
from vqa.reading import notable_lines

_LIKE_AN_EXAMPLE = 0.8
_UNCHECKED = 0.6


class Photos:
    def __init__(
        self, answerer: PhotoAnswerer, files: SentFiles, answerers: Answerers, replies: Replies, llm: PhotoHelp | None
    ) -> None:
        self._answerer, self._files, self._answerers = answerer, files, answerers
        self._replies, self._llm = replies, llm

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        if not turn.state.photos or turn.command is not None:
            return
        try:
            offer = self._offer(turn)
        except RefusedMediaError as refusal:
            offer = Priority.FOCUS, partial(turn.refuse, refusal)
        if offer:
            chance = 0 if offer[0] is Priority.CLOSEST else 1  # so any passage that is near comes first
            yield Proposal("photo", partial(_about_the_photo, turn, offer[1]), chance, offer[0])

    def _offer(self, turn: Turn) -> tuple[Priority, Callable[[], Reply]] | None:
        text, state = turn.text, turn.state
        is_new = any(file.kind == "photo" for file in turn.files)
        if is_new and (not text or turn.builtin is Builtin.GREET):
            return Priority.FOCUS, partial(self._describe, turn)
        is_request = turn.parse.intent and turn.parse.likeness >= _LIKE_AN_EXAMPLE
        is_named = is_new or bool(cues.NAMES_THE_PHOTO.search(text))
        may_follow = state.photo_in_focus and (is_question(text) or not (state.script.form or turn.parse.intent))
        is_small_talk = turn.builtin and not (is_new and turn.builtin is Builtin.HELP)
        if is_request or is_small_talk or not (is_named or may_follow):
            return None
        is_pointed_at = bool(cues.NAMES_THE_PHOTO.search(text) or cues.leans_on_the_photo(text))
        question = _question(turn, text, is_new=is_new)
        found = self._answerer.answer(question, self._answerers.best)
        for candidate in found:
            turn.note_candidate(candidate)
        answers = [one for one in found if one.confidence >= self._answerers.least]
        is_read = any(answer.steps[0].key != "step_looked" for answer in answers)
        is_for_the_eye = is_pointed_at or (is_new and (cues.SEEN.search(text) or turn.builtin))
        priority = Priority.FOCUS if is_for_the_eye or is_read else Priority.FALLBACK
        if answers:
            return priority, partial(self._present, turn, answers)
        if cues.WHAT_IS_IT.match(text) or (is_new and not is_question(text) and not turn.parse.intent):
            return priority, partial(self._describe, turn)
        if not is_pointed_at and cues.ABOUT_THE_BUSINESS.search(text):
            return None
        if not (found or is_named or is_pointed_at):
            is_foreign = self._llm and question.language != packs.DEFAULT and is_question(text)
            return (Priority.CLOSEST, partial(self._unsure, turn, 0)) if is_foreign else None
        return priority, partial(self._unsure, turn, max((one.confidence for one in found), default=0))

    def _unsure(self, turn: Turn, best_guess: float) -> Reply:
        needs_knowledge = cues.FOR_ITS_MEANING.search(turn.text) or cues.ABOUT_THE_BUSINESS.search(turn.text)
        if not needs_knowledge and (second := self._second_opinion(turn) or self._through_english(turn)):
            return self._present(turn, [second])
        reply = self._replies.decline(turn, "photo_unknown" if needs_knowledge else "photo_unsure")
        reply.route, reply.confidence = "vqa", round(best_guess, 3)
        return reply

    def _second_opinion(self, turn: Turn) -> Candidate | None:
        """Nothing can check what a model says that it sees, so the reply is always hedged."""
        photo = self._files.photo(turn.state.photos[-1]) if self._llm and self._llm.may_see else None
        if not (self._llm and photo and (said := self._llm.look(turn.text, photo.jpeg()))):
            return None
        source = Source(PHOTO, Place("picture", ""), said)
        return Candidate("vqa", _UNCHECKED, said, (said,), (source,), steps=(Step("step_looked", {"quote": said}),))

    def _through_english(self, turn: Turn) -> Candidate | None:
        """The built-in models answer a translation. It is checked only roughly, so their own word is shown too."""
        language = language_of(turn.text) or turn.say.language
        if not self._llm or language == packs.DEFAULT or not (english := self._llm.translate(turn.text, packs.DEFAULT)):
            return None
        question = replace(_question(turn, english, is_new=bool(turn.files)), language=packs.DEFAULT)
        found = self._answerer.answer(question, self._answerers.best)
        if not (answer := next((one for one in found if one.confidence >= self._answerers.least), None)):
            return None
        seen = self._llm.translate(answer.text, language) if answer.steps[0].key == "step_looked" else ""
        text = f"{seen} ({answer.text})" if seen and seen != answer.text else answer.text
        steps = (Step("step_understood", {"question": english}), *answer.steps)
        return replace(answer, confidence=min(answer.confidence, _UNCHECKED), text=text, steps=steps)

    def _present(self, turn: Turn, answers: list[Candidate]) -> Reply:
        distinct = {(answer.sources[0], answer.values): answer for answer in answers}.values()
        turn.trace["question"] = turn.text
        return reduce(joined, (self._replies.answer(turn, turn.text, answer) for answer in distinct)).model_copy(
            update={"question": turn.text}
        )

    def _describe(self, turn: Turn) -> Reply:
        photos = [photo for photo in map(self._files.photo, turn.state.photos) if photo]
        lines = [_description(turn, photo) for photo in photos]
        lines = [f"{number}. {line}" for number, line in enumerate(lines, 1)] if len(lines) > 1 else lines
        status = "answered" if turn.text else "asking"
        return turn.reply("\n".join([*lines, "", turn.say("photo_invite")]), route="vqa", status=status, confidence=0.7)


def _question(turn: Turn, text: str, *, is_new: bool) -> Question:
    question, state = analyse(text, language_of(text) or turn.say.language, turn.message.scopes), turn.state
    return replace(question, photos=tuple(state.photos), photo_is_new=is_new, documents=tuple(state.documents))


def _about_the_photo(turn: Turn, reply: Callable[[], Reply]) -> Reply:
    turn.state.photo_in_focus, turn.trace["about_files"] = True, turn.state.photos
    try:
        return reply()
    except RefusedMediaError as refusal:
        return turn.refuse(refusal)


def _description(turn: Turn, photo: Photo) -> str:
    if photo.is_writing and (lines := notable_lines(photo)):
        return turn.say("photo_of_text", line=lines[0])
    thing, place = looking.subject(photo, turn.say.language), looking.setting(photo, turn.say.language)
    if not thing:
        return turn.say("photo_unclear")
    return (
        turn.say("photo_of_scene", thing=thing, place=place)
        if place not in thing
        else turn.say("photo_of", thing=thing)
    )
