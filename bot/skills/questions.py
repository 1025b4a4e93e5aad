"""Questions for the knowledge: an answer, a question back, the closest passages, or an honest refusal."""

from collections.abc import Iterator, Sequence
from functools import partial

from bot.skills.answerers import Answerers
from bot.skills.replies import Replies
from bot.turn.exchange import Button, Reply
from bot.turn.memory import LastAnswer
from bot.turn.proposals import Priority, Proposal
from bot.turn.turn import Turn
from core.answers import Candidate, Question, Source, Step
from core.scope import EVERYONE
from generation.composer import Composer
from generation.wording import CERTAIN_ENOUGH
from nlu.facts import with_facts
from nlu.followups.subject import has_pronoun, unsaid
from nlu.splitting import is_unfinished

NEAR = 0.1  # the chance, of the passages shown together, from which they are worth a user's reading
_MOST_SHOWN = 2


class Questions:
    def __init__(self, answerers: Answerers, composer: Composer, replies: Replies) -> None:
        self._answerers, self._composer, self._replies = answerers, composer, replies

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        if is_unfinished(turn.text) and not turn.part.is_title:
            yield Proposal("unfinished question", partial(_wait, turn))
        question, found = self._answerers.question(turn, turn.text), []
        for candidate in self._answerers.candidates(question):
            found.append(candidate)
            turn.note_candidate(candidate)
            is_policy = question.about_own_case and candidate.route == "documents"
            act = partial(self._answer, turn, question, candidate, found)
            yield Proposal(candidate.route, act, 0 if is_policy else candidate.confidence, evidence=candidate.evidence)
        if found and turn.is_private and (missing := with_facts(turn.text, turn.profile.facts)[1]):
            yield Proposal("missing fact", partial(_ask_for, turn, missing), priority=Priority.FALLBACK)
        if near := closest(found):
            act = partial(self._closest, turn, question, near)
            yield Proposal("closest passages", act, near[0].confidence, Priority.CLOSEST)
        best_guess = max((one.confidence for one in found), default=0)
        yield Proposal("refusal", partial(self._refusal, turn, question, best_guess), 0, Priority.REFUSAL)

    def _answer(self, turn: Turn, question: Question, answer: Candidate, found: Sequence[Candidate]) -> Reply:
        if answer.route == "documents" and turn.is_private and (key := with_facts(turn.text, turn.profile.facts)[1]):
            return _ask_for(turn, key)
        options = [answer, *answer.rivals]
        known = [one for one in options if one.sources[0].title in turn.profile.interests]
        if answer.rivals and len(known) != 1:
            titles = [one.sources[0].title for one in options]
            buttons = [Button(title=title, says=f"{turn.text.rstrip('? ')} ({title})?") for title in titles]
            return turn.reply(turn.say("which_one"), status="asking", buttons=buttons)
        answer = known[0] if answer.rivals else answer
        source = answer.sources[0]
        asked = _remember(turn, question, source)
        if question.documents and source.file not in self._answerers.libraries(turn)[0].search.files:
            turn.trace["about_files"] = list(question.documents)
        if source.title and source.scope == EVERYONE:
            turn.profile.note_interest(source.title)
        is_hedged = answer.confidence < CERTAIN_ENOUGH
        others = [
            one for one in closest(found) if is_hedged and one is not answer and one.confidence > answer.confidence / 3
        ]
        if turn.profile.answers != "full":
            wants_sentence = turn.profile.answers == "sentence"
            answer = self._composer.compose(
                question, answer, turn.say, wants_sentence=wants_sentence, draft=turn.message.draft
            )
        return self._replies.answer(turn, asked, answer, others=others[:1])

    def _closest(self, turn: Turn, question: Question, near: Sequence[Candidate]) -> Reply:
        asked = _remember(turn, question, None)
        return self._replies.closest(turn, asked, near, "own_case" if question.about_own_case else "")

    def _refusal(self, turn: Turn, question: Question, best_guess: float) -> Reply:
        asked = _remember(turn, question, None)
        steps = [Step("step_understood", {"question": asked}), Step("step_unsure")]
        turn.state.last = LastAnswer(source=turn.state.last_source, steps=steps)
        reply = self._replies.decline(turn, "own_case" if question.about_own_case else "declined")
        reply.question, reply.steps, reply.confidence = asked, turn.worded(steps), round(best_guess, 3)
        return reply


def closest(found: Sequence[Candidate]) -> list[Candidate]:
    passages = sorted((one for one in found if one.can_be_shown), key=lambda one: -one.confidence)[:_MOST_SHOWN]
    if sum(one.confidence for one in passages) < NEAR:
        return []
    return [one for one in passages if one.confidence >= NEAR / 4]


def _remember(turn: Turn, question: Question, source: Source | None) -> str:
    """The question for the log: as typed, and in brackets the words of earlier questions that it leans on."""
    state, last = turn.state, turn.state.last_source
    is_new_file = bool(source and last and last.file != source.file)
    is_same_section = bool(source and last and (last.file, last.title) == (source.file, source.title))
    is_new_subject = is_new_file and not has_pronoun(turn.text)
    thread = state.context.thread(turn.now.timestamp())
    state.context = state.context.after(turn.text, turn.now.timestamp(), is_new_subject=is_new_subject)
    state.awaiting_fact, state.photo_in_focus = None, state.photo_in_focus and not source
    turn.trace |= {"question": turn.text, "expects": question.expects, "focus": question.focus}
    carried = unsaid(turn.text, thread) if not last or is_same_section or has_pronoun(turn.text) else ""
    return f"{turn.text} ({carried})" if carried else turn.text


def _wait(turn: Turn) -> Reply:
    turn.state.unfinished = turn.text
    return turn.reply(turn.say("go_on"), status="asking")


def _ask_for(turn: Turn, key: str) -> Reply:
    turn.state.awaiting_fact = (key, turn.text)
    return turn.reply(turn.say("fact_needed", key=turn.say.label(key)), status="asking")
