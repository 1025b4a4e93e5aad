"""A question's way to the answerers: split, completed from the conversation and the profile, asked, and worded."""

from dataclasses import dataclass, replace
from functools import reduce

from bot.dialogue.ambiguity import rival_readings
from bot.dialogue.exchange import Button, Reply
from bot.dialogue.memory import LastAnswer
from bot.dialogue.router import Router
from bot.dialogue.turn import Turn, joined
from core.answers import AnswerType, Candidate, Question, Step
from core.text.script import language_of
from core.text.words import stems
from generation.wording import word_answer
from nlu import followups
from nlu.facts import with_facts
from nlu.followups import Context, Reading
from nlu.question import analyse, is_question
from nlu.splitting import is_unfinished, separate_questions
from retrieval.knowledge import Knowledge
from retrieval.topics import nearest_topics

_STANDS_ALONE = 0.75  # an answer this sure needs no help from the conversation
_CANDIDATES_TRACED = 5


@dataclass(frozen=True)
class Attempt:
    question: Question
    reading: Reading | None
    candidates: list[Candidate]
    answer: Candidate | None

    @property
    def confidence(self) -> float:
        return self.answer.confidence if self.answer else 0


class Questions:
    def __init__(self, router: Router, knowledge: Knowledge, contact: str) -> None:
        self._router, self._knowledge, self._contact = router, knowledge, contact

    def __call__(self, turn: Turn) -> Reply:
        opening, turn.state.unfinished = turn.state.unfinished, ""
        text = f"{opening} {turn.text}" if is_unfinished(opening) and not is_question(turn.text) else turn.text
        if is_unfinished(text) and not self.attempt(turn, text).confidence > 0.9:
            turn.state.unfinished = text
            return turn.reply(turn.say("go_on"), status="asking")
        reply = self.answer(turn, text)
        return turn.own_refusal() if reply.status == "declined" and turn.own_refusal else reply

    def answer(self, turn: Turn, text: str) -> Reply:
        parts = separate_questions(text)
        if len(parts) > 1 and any(hit.is_verbatim for hit in self._knowledge.search.hits(self._analysed(turn, text))):
            parts = [text]  # an FAQ entry may itself be two questions
        replies = [self._reply(turn, part, self._best_attempt(turn, part)) for part in parts]
        return reduce(joined, [reply for n, reply in enumerate(replies) if reply.text not in [r.text for r in replies[:n]]])

    def answer_if_surer(self, turn: Turn, rival: float) -> Reply | None:
        """The answer to the message, if there is one and it is surer than a rival reading of the message."""
        return self.answer(turn, turn.text) if self._best_attempt(turn, turn.text).confidence > rival else None

    def attempt(self, turn: Turn, text: str, reading: Reading | None = None) -> Attempt:
        question = self._analysed(turn, reading.text if reading else text)
        if reading and turn.state.last:
            question = replace(question, near=turn.state.last.source)
        if question not in turn.asked:
            turn.asked[question] = self._router.candidates(question)
        candidates = turn.asked[question]
        return Attempt(question, reading, candidates, self._router.accepted(candidates))

    def decline(self, turn: Turn, reason: str, topics: list[str] | None = None) -> Reply:
        say = turn.say
        lines = [say(reason), self._contact and say("contact", contact=self._contact), topics and say("nearest")]
        buttons = [Button(title=topic, says=topic) for topic in topics or []]
        return turn.reply("\n\n".join(line for line in lines if line), status="declined", confidence=0, buttons=buttons)

    def present(self, turn: Turn, question: str, answer: Candidate) -> Reply:
        source = answer.sources[0]
        if answer.route == "documents" and turn.profile.answers != "normal":
            answer = replace(answer, text=answer.values[0] if turn.profile.answers == "short" else source.context)
        steps = [Step("step_understood", {"question": question}), *answer.steps]
        steps.append(Step("step_confidence", {"percent": f"{100 * answer.confidence:.0f}"}))
        turn.state.last = LastAnswer(question=question, source=source, shown=answer.text, steps=steps)
        return Reply(
            parts=word_answer(answer, turn.say),
            route=answer.route,
            confidence=round(answer.confidence, 3),
            values=list(answer.values),
            sources=[*answer.sources, *answer.conflicts],
            question=question,
            steps=[turn.say(step.key, **step.values) for step in steps],
        )

    def _analysed(self, turn: Turn, text: str) -> Question:
        scopes, facts = turn.message.scopes, turn.profile.facts
        text = self._knowledge.search.speller(scopes).correct(with_facts(text, facts)[0])
        hints = frozenset(stems(" ".join(value for key, value in facts.items() if key in ("city", "plan") or key not in _PRIVATE)))
        return replace(analyse(text, language_of(text) or turn.say.language, scopes), hints=hints)

    def _best_attempt(self, turn: Turn, text: str) -> Attempt:
        """Alone or as a follow-up. History is used only where the question needs it, so it cannot spoil a new one."""
        reading = followups.resolve(text, _context(turn))
        question = self._analysed(turn, text)
        if not reading or question.about_own_case or any(hit.is_verbatim for hit in self._knowledge.search.hits(question)):
            return self.attempt(turn, text)
        if reading.strength == "sure":
            return self.attempt(turn, text, reading)
        alone = self.attempt(turn, text)
        if alone.answer and (reading.strength == "possible" or alone.confidence > _STANDS_ALONE):
            return alone
        followed = self.attempt(turn, text, reading)
        # The old topic alone would find the old passage again; the new words must be there too.
        is_addressed = followed.answer and (reading.strength == "likely" or _holds(followed.answer, text))
        if is_addressed and followed.confidence > alone.confidence:
            return followed
        return followed if reading.strength == "likely" and not alone.answer else alone

    def _reply(self, turn: Turn, text: str, attempt: Attempt) -> Reply:
        question, answer = attempt.question, attempt.answer
        _trace(turn, attempt)
        if not answer and (missing := with_facts(text, turn.profile.facts)[1]) and turn.is_private:
            turn.state.unfinished = text
            return turn.reply(turn.say("fact_needed", key=turn.say.label(missing)), status="asking")
        others = [self.attempt(turn, text, other) for other in attempt.reading.alternatives] if attempt.reading else []
        answer, options = rival_readings(turn, attempt, others)
        if options:
            return turn.reply(turn.say("which_one"), status="asking", buttons=options, question=question.text)
        person = answer.values[0] if answer and question.expects is AnswerType.PERSON and answer.route != "faq" else ""
        turn.state.context = followups.remember(_context(turn), self._knowledge.search.speller(turn.message.scopes).correct(text), attempt.reading, person if len(person) < 60 else "")
        if answer:
            if answer.sources[0].title:
                turn.profile.note_interest(answer.sources[0].title)
            return self.present(turn, question.text, answer)
        steps = [Step("step_understood", {"question": question.text}), Step("step_unsure")]
        near = turn.state.last.source if turn.state.last and attempt.reading else None
        turn.state.last = LastAnswer(source=near, steps=steps)
        topics = nearest_topics(self._knowledge.search.hits(question))
        reply = self.decline(turn, "own_case" if question.about_own_case else "declined", topics)
        reply.question, reply.steps = question.text, [turn.say(step.key, **step.values) for step in steps]
        reply.confidence = round(attempt.candidates[0].confidence, 3) if attempt.candidates else 0
        return reply


_PRIVATE = ("name", "email", "phone", "address")


def _context(turn: Turn) -> Context:
    """A message that the user replies to is what they are talking about."""
    replied, last = turn.message.replied_to, turn.state.last
    if not replied or (last and last.shown and last.shown[:80] in replied):
        return turn.state.context
    return followups.remember(Context(), turn.replied_question or replied.partition("\n\n")[0][:300], None)


def _holds(answer: Candidate, text: str) -> bool:
    source = answer.sources[0]
    return set(stems(text)) <= set(stems(f"{source.title} {source.context}"))


def _trace(turn: Turn, attempt: Attempt) -> None:
    question = attempt.question
    turn.trace |= {"question": question.text, "expects": question.expects, "focus": question.focus}
    turn.trace.setdefault("candidates", []).extend(
        {
            "route": candidate.route,
            "confidence": round(candidate.confidence, 3),
            "file": candidate.sources[0].file,
            "value": candidate.values[0][:200],
            "evidence": {name: round(float(value), 3) for name, value in candidate.evidence.items()},
        }
        for candidate in attempt.candidates[:_CANDIDATES_TRACED]
    )
