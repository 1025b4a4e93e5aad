""" "That's wrong", "tell me more" and "how did you get that"."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from bot.skills.answerers import Answerers
from bot.skills.questions import closest
from bot.skills.replies import Replies
from bot.turn.exchange import Reply
from bot.turn.memory import LastAnswer
from bot.turn.proposals import Proposal
from bot.turn.turn import Turn, joined
from core.answers import Candidate, Source, Step
from core.text import packs
from core.text.sentences import fingerprint
from nlu.builtin import Builtin
from retrieval.passages import Passage

_LINES_A_PAGE = 20


class AboutLastAnswer:
    def __init__(self, answerers: Answerers, replies: Replies) -> None:
        self._answerers, self._replies = answerers, replies

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        goes_on = turn.state.last_source and packs.pattern("followups.go_on").fullmatch(turn.text)
        if (wish := turn.builtin or (goes_on and Builtin.MORE)) in (Builtin.WRONG, Builtin.MORE, Builtin.EXPLAIN):
            yield Proposal("last answer", partial(self._reply, turn, Builtin(wish)))

    def _reply(self, turn: Turn, wish: Builtin) -> Reply:
        last = turn.state.last
        if last and last.source and last.source.scope not in turn.message.scopes:  # access was withdrawn since
            last = None
        if last and wish is Builtin.EXPLAIN:
            steps = turn.worded(last.steps)
            lines = [f"{number}. {step}" for number, step in enumerate(steps, 1)]
            return turn.reply("\n".join([turn.say("explanation"), *lines]), steps=steps)
        if not (last and last.source and (last.question or wish is Builtin.MORE)):
            return turn.reply(turn.say("no_last_answer"), status="declined")
        turn.last_was_wrong = wish is Builtin.WRONG and not last.is_near
        is_rejected = wish is Builtin.WRONG or last.is_near
        return self._next(turn, last, last.source) if is_rejected else self._more(turn, last, last.source)

    def _next(self, turn: Turn, last: LastAnswer, source: Source) -> Reply:
        rejected, found = [*last.rejected, source.context], []
        if source.place.unit != "picture":
            question = self._answerers.question(turn, last.question)
            question = replace(question, thread=question.thread[:-1], near=None, rejected=frozenset(rejected))
            found = sorted(self._answerers.candidates(question), key=lambda one: -one.confidence)
        if found and found[0].confidence >= self._answerers.least and not last.is_near:
            reply = self._replies.answer(turn, last.question, found[0], rejected)
            return joined(turn.reply(turn.say("next_candidate")), reply)
        if near := closest(found):
            return self._replies.closest(turn, last.question, near, rejected=rejected)
        reply = self._replies.decline(turn, "no_more_near" if last.is_near else "no_next_candidate")
        reply.status = "asking" if last.is_near else reply.status  # the question itself was declined already
        return reply

    def _more(self, turn: Turn, last: LastAnswer, source: Source) -> Reply:
        """What the user has not seen under the same heading: first what follows the answer, then what precedes it."""
        if last.further:
            page, rest = last.further[:_LINES_A_PAGE], last.further[_LINES_A_PAGE:]
            text = "\n".join([*page, *([turn.say("table_further", count=len(rest))] if rest else [])])
            values = tuple(line.removeprefix("• ") for line in page)
            listed = Candidate(
                "graph", 1, text, values, (source,), further=tuple(rest), selection=tuple(last.selection)
            )
            return self._replies.answer(turn, last.question, listed)
        seen = turn.state.seen
        section = [
            entry
            for library in self._answerers.libraries(turn)
            for entry in library.around(source, turn.message.scopes)
        ]
        position = next((n for n, entry in enumerate(section) if entry.passage.text == source.context), len(section))
        for entry in [*section[position:], *section[:position]] if position < len(section) else []:
            if text := _unseen(entry.passage, seen, source.quote):
                further = replace(source, place=entry.passage.place, quote=text, context=entry.passage.text)
                steps = (Step("step_passage", {"file": source.file}),)
                return self._replies.answer(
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
