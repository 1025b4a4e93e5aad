"""What the knowledge has on a question, for an operator to point at: passages, FAQ answers and tables' rows."""

from collections import defaultdict

from bot.cli.table_report import describe
from bot.review.questions import one_line
from bot.store.schema import Json
from bot.wiring import Bot
from core.answers import Source
from core.errors import AskwellError
from core.scope import EVERYONE, folder_scope
from core.text.detection import language_of
from graph.tables import Table
from nlu.builtin import Builtin
from nlu.question import analyse


def audiences(bot: Bot) -> dict[str, str]:
    """By scope. A folder may have been restricted since the start."""
    scopes = {
        *map(folder_scope, bot.settings.restricted),
        *(file.scope for file in bot.knowledge.search.files.values()),
    }
    return {EVERYONE: "Everyone"} | {
        one: f"Those who see {one.partition(':')[2]}" for one in sorted(scopes - {EVERYONE})
    }


def intents(bot: Bot) -> list[str]:
    return sorted({*bot.project.intents, *Builtin})


def tables_by_file(bot: Bot) -> dict[str, list[Table]]:
    graph, found = bot.graphs.seen_with(frozenset(audiences(bot))), defaultdict(list)
    for table in (one for first in (graph.tables if graph else ()) for one in (first, *first.versions)):
        for file in dict.fromkeys(sheet.file for sheet in table.origins.sheets):
            found[file].append(table)
    return found


def teaching_mistakes(bot: Bot) -> list[str]:
    """What `askwell index` says of graph.yml. Its lines about tables are indented."""
    graph = bot.graphs.seen_with(frozenset(audiences(bot)))
    return [line for line in describe(graph, bot.graphs.teaching) if not line[0].isspace()] if graph else []


def passages(bot: Bot, text: str, limit: int) -> list[Source]:
    question = analyse(one_line(text), language_of(text) or "en", frozenset(audiences(bot)))
    return [hit.source(hit.passage.text) for hit in bot.knowledge.search.hits(question)[:limit]]


def watched(bot: Bot, source: Source) -> Json:
    """What a correction keeps of the passage that it points to."""
    if bot.knowledge.index.holds(source) and (watch := bot.corrections.watch_on(source)):
        return watch
    raise AskwellError("That passage has changed since the page was shown. Reload the page.")
