import sys
from itertools import islice
from pathlib import Path

from pydantic import ValidationError

from bot.channels.printing import printable
from bot.cli.opening import open_database, tell
from bot.review.exports import turn_lines, turn_record
from bot.review.filing import file_new
from bot.review.search import Filters, find_all
from core.errors import AskwellError

_LISTED = 20
_CHARACTERS_SHOWN = 300


def print_turns(given: Path | None, asked: dict[str, str | None], form: str, limit: int | None, mask: bool) -> None:
    try:
        filters = Filters.model_validate(asked)
    except ValidationError as error:
        name, problem = error.errors()[0]["loc"][0], error.errors()[0]["msg"]
        raise AskwellError(
            f"--{name}: {'write a day as 2027-01-31' if name in ('since', 'until') else problem}."
        ) from None
    if form not in ("text", "csv", "jsonl"):
        raise AskwellError("--format is text, csv or jsonl.")
    database = open_database(given)
    while filters.terms() and file_new(database, 1000):
        pass
    turns = find_all(database, filters)
    if form != "text":
        lines = turn_lines(islice(turns, limit), "csv" if form == "csv" else "jsonl", mask=mask)
        sys.stdout.buffer.writelines(line.encode() for line in lines)
        return
    latest = [turn_record(logged, mask=mask) for logged in islice(turns, limit or _LISTED)]
    if not latest:
        tell("No turns match.")
    for turn in reversed(latest):
        facts = [turn["at"][:19].replace("T", " "), turn["user"], turn["status"], turn["route"], turn["intent"]]
        facts += [f"{turn['confidence']:.2f}", turn["feedback"] and f"thumbs {turn['feedback']}"]
        text, reply = (" ".join(turn[name].split())[:_CHARACTERS_SHOWN] for name in ("text", "reply"))
        print(printable(f"{'  '.join(filter(None, facts))}\n  > {text}\n  {reply}\n"))
