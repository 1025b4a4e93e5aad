""" "That's wrong", "tell me more" and "how did you get that"."""

from dataclasses import replace
from itertools import groupby

from bot.skills.finder import Finder
from bot.skills.questions import Questions
from bot.turn.exchange import Reply
from bot.turn.memory import LastAnswer
from bot.turn.turn import Turn, joined
from core.answers import Candidate, Source, Step
from core.text.sentences import fingerprint
from nlu.builtin import Builtin
from nlu.followups.resolving import asks_to_go_on
from retrieval.passages import Passage

_LINES_A_PAGE = 20
_WORTH_OFFERING = 0.2  # the user knows that this is a second best


class AboutLastAnswer:
    def __init__(self, questions: Questions, finder: Finder) -> None:
        self._questions, self._finder = questions, finder

    def __call__(self, turn: Turn) -> Reply | None:
        if not turn.builtin and turn.state.last_source and asks_to_go_on(turn.text):
            turn.builtin = Builtin.MORE
        if turn.builtin not in (Builtin.WRONG, Builtin.MORE, Builtin.EXPLAIN):
            return None
        last = turn.state.last
        if last and last.source and last.source.scope not in turn.message.scopes:  # access was withdrawn since
            last = None
        if last and turn.builtin is Builtin.EXPLAIN:
            steps = turn.worded(last.steps)
            lines = [f"{number}. {step}" for number, step in enumerate(steps, 1)]
            return turn.reply("\n".join([turn.say("explanation"), *lines]), steps=steps)
        if not (last and last.source and (last.question or turn.builtin is Builtin.MORE)):
            return turn.reply(turn.say("no_last_answer"), status="declined")
        return (
            self._more(turn, last, last.source) if turn.builtin is Builtin.MORE else self._next(turn, last, last.source)
        )

    def _next(self, turn: Turn, last: LastAnswer, source: Source) -> Reply:
        turn.last_was_wrong = True
        if source.place.unit == "picture":
            return self._questions.decline(turn, "no_next_candidate")
        rejected = [*last.rejected, source.context]
        question = replace(self._finder.analysed(turn, last.question), rejected=frozenset(rejected))
        candidates = self._finder.candidates(turn, question)
        if not candidates or candidates[0].confidence < _WORTH_OFFERING:
            return self._questions.decline(turn, "no_next_candidate")
        reply = self._questions.present(turn, last.question, candidates[0], rejected)
        return joined(turn.reply(turn.say("next_candidate")), reply)

    def _more(self, turn: Turn, last: LastAnswer, source: Source) -> Reply:
        """What the user has not seen under the same heading: first what follows the answer, then what precedes it."""
        if last.further:
            page, rest = last.further[:_LINES_A_PAGE], last.further[_LINES_A_PAGE:]
            text = "\n".join([*page, *([turn.say("table_further", count=len(rest))] if rest else [])])
            values = tuple(line.removeprefix("• ") for line in page)
            listed = Candidate(
                "graph", 1, text, values, (source,), further=tuple(rest), selection=tuple(last.selection)
            )
            return self._questions.present(turn, last.question, listed)
        seen = turn.state.seen
        section = [
            entry for library in self._finder.libraries(turn) for entry in library.around(source, turn.message.scopes)
        ]
        position = next((n for n, entry in enumerate(section) if entry.passage.text == source.context), len(section))
        for entry in [*section[position:], *section[:position]] if position < len(section) else []:
            if text := _unseen(entry.passage, seen, source.quote):
                further = replace(source, place=entry.passage.place, quote=text, context=entry.passage.text)
                steps = (Step("step_passage", {"file": source.file}),)
                return self._questions.present(
                    turn, last.question, Candidate("documents", 1, text, (text,), (further,), steps=steps)
                )
        return turn.reply(turn.say("no_more", file=source.file), status="declined")


def _unseen(passage: Passage, seen: list[int], quote: str) -> str:
    """The first run of sentences that were not shown, after the quote if there is one."""
    marked = [
        (span, fingerprint(sentence) in seen) for span, sentence in zip(passage.spans, passage.sentences, strict=True)
    ]
    runs = [[span for span, _ in run] for was_seen, run in groupby(marked, key=lambda pair: pair[1]) if not was_seen]
    later = [run for run in runs if run[0][0] >= passage.text.find(quote)]
    return passage.text[(later or runs)[0][0][0] : (later or runs)[0][-1][1]] if runs else ""
