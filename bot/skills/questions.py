"""A question's reply: the answer with its source, a question back, or an honest refusal."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from bot.skills import ambiguity
from bot.skills.finder import Attempt, Finder
from bot.skills.llm_help import rewritten
from bot.turn.exchange import Button, Reply
from bot.turn.memory import LastAnswer
from bot.turn.turn import Turn, joined
from core.answers import AnswerType, Candidate, Step
from core.scope import EVERYONE
from generation.composer import Composer
from generation.wording import word_answer
from nlu.facts import with_facts
from nlu.followups.context import remember
from nlu.splitting import is_unfinished, separate_questions

_LONGEST_NAME = 60


class Questions:
    def __init__(self, finder: Finder, composer: Composer, contact: str) -> None:
        self._finder, self._composer, self._contact = finder, composer, contact

    def __call__(self, turn: Turn) -> Reply:
        text, turn.state.awaiting_fact = turn.text, None
        if is_unfinished(text) and not self._finder.is_title(turn, text):
            turn.state.unfinished = text
            return turn.reply(turn.say("go_on"), status="asking")
        reply = self.answer(turn, text)
        return turn.own_refusal() if reply.status == "declined" and turn.own_refusal else reply

    def answer(self, turn: Turn, text: str) -> Reply:
        # An FAQ entry may itself be two questions.
        parts = [text] if self._finder.is_title(turn, text) else separate_questions(text)
        replies, subjects = [], []
        for part in parts:
            replies.append(self._reply(turn, part))
            subjects += turn.state.context.topics[:1]
        if len(set(subjects)) > 1:
            turn.state.context.rivals = list(dict.fromkeys(subjects))
        reply = reduce(joined, replies)
        if replies[0].question == parts[0] != text:  # later parts can lean only on the first, so the whole stands alone
            reply.question = text
        return reply

    def can_answer(self, turn: Turn) -> bool:
        return self._finder.can_answer(turn)

    def decline(self, turn: Turn, reason: str, topics: Sequence[str] = ()) -> Reply:
        lines = [turn.say(reason)]
        lines += [turn.say("contact", contact=self._contact)] if self._contact else []
        lines += [turn.say("nearest")] if topics else []
        buttons = [Button(title=topic, says=topic) for topic in topics]
        return turn.reply("\n\n".join(lines), status="declined", confidence=0, buttons=buttons)

    def present(self, turn: Turn, question: str, answer: Candidate, rejected: Sequence[str] = ()) -> Reply:
        source = answer.sources[0]
        if turn.profile.answers == "short" and len(answer.values) == 1:
            answer = replace(answer, text=answer.values[0])
        elif turn.profile.answers == "full" and answer.route not in ("graph", "generation"):
            answer = replace(answer, text=max(source.context, answer.text, key=len))
        steps = [Step("step_understood", {"question": question}), *answer.steps]
        steps.append(Step("step_confidence", {"percent": f"{100 * answer.confidence:.0f}"}))
        turn.state.last = LastAnswer(
            question=question,
            source=source,
            rejected=[*rejected],
            steps=steps,
            further=[*answer.further],
            selection=[*answer.selection],
        )
        turn.state.note_shown(answer.text)
        return Reply(
            parts=word_answer(answer, question, turn.say),
            route=answer.route,
            confidence=round(answer.confidence, 3),
            values=list(answer.values),
            sources=[*answer.sources, *answer.conflicts],
            buttons=[Button(title=turn.say("button_more"), says=turn.say("button_more"))] if answer.further else [],
            buttons_answer_question=bool(answer.further),
            question=question,
            steps=turn.worded(steps),
        )

    def _reply(self, turn: Turn, text: str) -> Reply:
        attempt = self._finder.best_attempt(turn, text)
        if not attempt.accepted and (whole := rewritten(self._composer.llm, text, turn.state.context)):
            attempt = self._finder.attempt(turn, whole)
        _trace(turn, attempt)
        missing = with_facts(text, turn.profile.facts)[1] if turn.is_private and attempt.candidates else None
        if missing and not (attempt.accepted and attempt.accepted[0].route in ("faq", "graph")):
            turn.state.awaiting_fact = (missing, text)
            return turn.reply(turn.say("fact_needed", key=turn.say.label(missing)), status="asking")
        question, answer = attempt.question, next(iter(attempt.accepted), None)
        buttons = self._referent_choices(turn, text, attempt)
        if options := ambiguity.rivals(question, attempt.accepted):
            answer = ambiguity.settled_by_profile(options, question, turn.profile)
            buttons = [] if answer else ambiguity.choices(question, options)
        if buttons:
            return turn.reply(turn.say("which_one"), status="asking", buttons=buttons, question=question.text)
        self._remember(turn, text, attempt, answer)
        if not answer:
            return self._refusal(turn, attempt)
        if turn.profile.answers != "full":
            wants_sentence = turn.profile.answers == "sentence"
            answer = self._composer.compose(
                question, answer, turn.say, wants_sentence=wants_sentence, draft=turn.message.draft
            )
        return self.present(turn, question.text, answer)

    def _referent_choices(self, turn: Turn, text: str, attempt: Attempt) -> list[Button]:
        """After a question about two things, "it" may be either."""
        readings = [attempt.reading, *attempt.reading.alternatives] if attempt.reading else []
        is_computed = attempt.accepted and attempt.accepted[0].route == "graph"
        if (
            len(readings) < 2
            or is_computed
            or not any(self._finder.attempt(turn, text, reading).accepted for reading in readings)
        ):
            return []
        return [Button(title=reading.referent, says=reading.text) for reading in readings]

    def _remember(self, turn: Turn, text: str, attempt: Attempt, answer: Candidate | None) -> None:
        last, source = turn.state.last_source, answer.sources[0] if answer else None
        moved = (not last or (last.file, last.title) != (source.file, source.title)) if source else None
        value = "".join(answer.values[:1]) if answer and attempt.question.expects is AnswerType.PERSON else ""
        turn.state.context = remember(
            turn.state.context,
            self._finder.spelt(turn, text),
            attempt.reading,
            moved=moved,
            person=value if value.istitle() and len(value) < _LONGEST_NAME else "",
        )
        if source and source.title and source.scope == EVERYONE:
            turn.profile.note_interest(source.title)

    def _refusal(self, turn: Turn, attempt: Attempt) -> Reply:
        question = attempt.question
        steps = [Step("step_understood", {"question": question.text}), Step("step_unsure")]
        turn.state.last = LastAnswer(source=turn.state.last_source, steps=steps)
        topics = [] if turn.state.script.form else self._finder.topics_near(question)  # a form has its own buttons
        reply = self.decline(turn, "own_case" if question.about_own_case else "declined", topics)
        reply.question, reply.steps = question.text, turn.worded(steps)
        reply.confidence = round(attempt.candidates[0].confidence, 3) if attempt.candidates else 0
        return reply


def _trace(turn: Turn, attempt: Attempt) -> None:
    question = attempt.question
    turn.trace |= {"question": question.text, "expects": question.expects, "focus": question.focus}
    turn.trace.setdefault("candidates", []).extend(
        {
            "route": candidate.route,
            "confidence": round(candidate.confidence, 3),
            "file": candidate.sources[0].file,
            "value": ", ".join(candidate.values[:10])[:200],
            "query": candidate.query[:2000],
            "evidence": {name: round(float(value), 3) for name, value in candidate.evidence.items()},
        }
        for candidate in attempt.candidates
    )
