"""The three kinds of reply to a question: sure, near and lost."""

from collections.abc import Sequence
from dataclasses import replace

from bot.turn.exchange import Button, Reply
from bot.turn.memory import LastAnswer
from bot.turn.turn import Turn
from core.answers import Candidate, Step
from generation.wording import GAP, Part, word_answer, word_closest

HELPED = "helped"  # the command behind the button


class Replies:
    def __init__(self, contact: str) -> None:
        self._contact = contact

    def answer(
        self,
        turn: Turn,
        question: str,
        answer: Candidate,
        rejected: Sequence[str] = (),
        others: Sequence[Candidate] = (),
    ) -> Reply:
        """`others` are nearly as likely as an answer that is not certain, and are shown under it."""
        source, also = answer.sources[0], [replace(one.sources[0], quote=one.text) for one in others]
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
            parts=[*word_answer(answer, question, turn.say), *word_closest(also, question, turn.say)],
            route=answer.route,
            confidence=round(answer.confidence, 3),
            values=list(answer.values),
            sources=[*answer.sources, *answer.conflicts, *also],
            buttons=[_more(turn)] if answer.further else [],
            buttons_answer_question=bool(answer.further),
            question=question,
            steps=turn.worded(steps),
        )

    def closest(
        self, turn: Turn, question: str, near: Sequence[Candidate], reason: str = "", rejected: Sequence[str] = ()
    ) -> Reply:
        """Under the words of `reason`, where something other than doubt keeps the bot from answering."""
        sources = [replace(one.sources[0], quote=one.text) for one in near]
        steps = [Step("step_understood", {"question": question}), Step("step_closest")]
        shown = [*rejected, *(source.context for source in sources)]
        turn.state.last = LastAnswer(question=question, source=sources[0], rejected=shown, steps=steps, is_near=True)
        for source in sources:
            turn.state.note_shown(source.quote)
        opening = f"{turn.say(reason)} {turn.say('nearest')}" if reason else turn.say("closest")
        contact = [GAP, Part(turn.say("contact", contact=self._contact))] if self._contact else []
        helped = Button(title=turn.say("button_helped"), says=f"/{HELPED}")
        return Reply(
            parts=[Part(opening), *word_closest(sources, question, turn.say), *contact],
            status="declined",
            confidence=round(near[0].confidence, 3),
            sources=sources,
            buttons=[helped, _more(turn), Button(title=turn.say("button_person"), says="/person")],
            question=question,
            steps=turn.worded(steps),
        )

    def decline(self, turn: Turn, reason: str) -> Reply:
        lines = [turn.say(reason), *([turn.say("contact", contact=self._contact)] if self._contact else [])]
        return turn.reply("\n\n".join(lines), status="declined", confidence=0)


def _more(turn: Turn) -> Button:
    return Button(title=turn.say("button_more"), says=turn.say("button_more"))
