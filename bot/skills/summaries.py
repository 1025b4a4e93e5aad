"""A summary of a document, or of the conversation."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import PurePosixPath

from bot.skills.answerers import Answerers
from bot.skills.replies import Replies
from bot.store import conversations
from bot.store.database import Database
from bot.turn.exchange import Reply
from bot.turn.proposals import Proposal
from bot.turn.turn import Turn
from core.answers import Candidate, Place, Source, Step
from core.text import packs
from core.text.words import stem, stems
from generation.composer import Composer
from generation.instructions import without_instructions
from retrieval.index import Entry

_QUOTED = 0.9  # its sentences are the document's own, but need not be the ones that matter
_POINTS, _TURNS = 8, 10


class Summaries:
    def __init__(self, database: Database, answerers: Answerers, replies: Replies, composer: Composer) -> None:
        self._database, self._answerers, self._replies, self._composer = database, answerers, replies, composer

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        if not (asked := packs.pattern("requests.summary").match(turn.text)):
            return
        any_file, the_talk = (set(map(stem, packs.listed(f"requests.{key}"))) for key in ("document", "conversation"))
        named = set(stems(turn.text[asked.end() :])) - any_file
        if not named & the_talk and (entries := self._document(turn, named)):
            yield Proposal("summary", partial(self._of_document, turn, entries))
        elif named <= the_talk:
            yield Proposal("summary", partial(self._of_conversation, turn))

    def _document(self, turn: Turn, named: set[str]) -> list[Entry]:
        """The one that is named; else the last one sent; else the source of the last answer."""
        knowledge, *sent = self._answerers.libraries(turn)
        for library in (*sent, knowledge):
            for path, file in library.search.files.items():
                is_last = library is not knowledge or (turn.state.last_source and turn.state.last_source.file == path)
                if file.scope not in turn.message.scopes or not file.passages:
                    continue
                title = {*stems(PurePosixPath(path).name.replace("_", " ")), *stems(library.index.title_of(path))}
                if named <= title if named else is_last:
                    return library.index.entries(library.index.in_file(path))
        return []

    def _of_document(self, turn: Turn, entries: list[Entry]) -> Reply:
        sections = [
            next(group) for _, group in groupby(entries, key=lambda entry: (entry.passage.title, entry.passage.place))
        ]
        leads = [(entry.passage.title, without_instructions(entry.passage.sentences[0])) for entry in sections]
        leads = [lead for lead in leads if lead[1] and not lead[1].endswith(":")]
        if len(leads) < 3:
            leads = [
                ("", one) for entry in entries for one in map(without_instructions, entry.passage.sentences) if one
            ]
        leads = leads[:: max(1, round(len(leads) / _POINTS))][:_POINTS]
        quote = " ".join(sentence for _, sentence in leads)
        gist = self._composer.gist(quote) if len(leads) > 2 else ""
        points = [
            f"• {title}: {sentence}" if title else f"• {sentence}" for title, sentence in leads if sentence != gist
        ]
        source = Source(entries[0].file, Place("heading", ""), quote, quote, entries[0].scope)
        text = "\n".join([*([gist, ""] if gist else []), *points])
        return self._replies.answer(
            turn, turn.text, Candidate("generation", _QUOTED, text, (text,), (source,), steps=(Step("step_summary"),))
        )

    def _of_conversation(self, turn: Turn) -> Reply:
        with self._database.read() as session:
            replies = map(Reply.model_validate, conversations.own_replies(session, turn.message.address))
        answered = [
            reply
            for reply in replies
            if reply.values
            and reply.route != "dialogue"
            and len(reply.values[0]) < 400
            and all(source.scope in turn.message.scopes for source in reply.sources)
        ]
        points = {reply.question: ", ".join(reply.values[:5]) for reply in reversed(answered[:_TURNS])}
        if not points:
            return turn.reply(turn.say("nothing_to_summarise"), status="declined")
        lines = [f"• {question} — {answer}" for question, answer in points.items()]
        return turn.reply("\n".join([turn.say("summary_of_talk"), *lines]), route="generation")
