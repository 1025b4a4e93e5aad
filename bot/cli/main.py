"""The commands' arguments. Each imports its work only when it runs, so that --help is instant."""

import atexit
import gc
import io
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli import access, operating
from bot.cli.options import BotOption, RestrictedOption
from core.errors import AskwellError

app = typer.Typer(
    help="A Telegram bot that answers from your documents, FAQ and tables.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def init(
    folder: Annotated[Path | None, typer.Argument(help="Where to make the bot. Default: here.")] = None,
    bot: Annotated[Path | None, typer.Option(help="The same as FOLDER.")] = None,
    audience: Annotated[
        str | None, typer.Option(help="Who may use it: owner, everyone, or ids and @usernames with commas.")
    ] = None,
    keep_turns_days: Annotated[int | None, typer.Option(min=1, help="Delete turns after so many days.")] = None,
    keep_media_days: Annotated[int | None, typer.Option(min=1, help="Delete users' files after so many.")] = None,
) -> None:
    """Make a new bot folder."""
    from bot.cli.init import create_bot

    create_bot(
        folder or bot or Path(), audience, {"keep_turns_days": keep_turns_days, "keep_media_days": keep_media_days}
    )


@app.command()
def index(bot: BotOption = None) -> None:
    """Read what changed in knowledge/, and show what the bot knows."""
    from bot.cli.index import show_index

    show_index(bot)


@app.command()
def publish(file: Annotated[str, typer.Argument(help="A file in knowledge/.")], bot: BotOption = None) -> None:
    """Let everyone who may use the bot ask about a file of personal records."""
    from bot.cli.publishing import publish_file

    publish_file(bot, file)


@app.command()
def restrict(
    file: Annotated[str, typer.Argument(help="A file in knowledge/.")],
    bot: BotOption = None,
    folder: Annotated[str | None, typer.Option(help="The restricted folder to move it to. Default: private.")] = None,
) -> None:
    """Move a file into a restricted folder. A new folder is seen by nobody."""
    from bot.cli.publishing import restrict_file

    restrict_file(bot, file, folder)


@app.command()
def chat(bot: BotOption = None, restricted: RestrictedOption = False) -> None:
    """Talk to the bot in the terminal."""
    from bot.cli.talk import hold_chat

    hold_chat(bot, restricted)


@app.command()
def ask(
    question: Annotated[list[str] | None, typer.Argument(help="The question.")] = None,
    bot: BotOption = None,
    voice: Annotated[Path | None, typer.Option(help="A recording of the question.")] = None,
    image: Annotated[list[Path] | None, typer.Option(help="A photo to ask about; may be repeated.")] = None,
    document: Annotated[Path | None, typer.Option(help="A document to ask about.")] = None,
    jsonl: Annotated[bool, typer.Option("--jsonl", help="Read and write one JSON object a line.")] = False,
    restricted: RestrictedOption = False,
) -> None:
    """Ask one question, or many with --jsonl."""
    given = [(voice, "voice"), (document, "document"), *((path, "photo") for path in image or [])]
    files: list[Any] = [file for file in given if file[0]]
    if bool(question or files) == jsonl:
        raise typer.BadParameter("give either a question (or --voice, --image, --document) or --jsonl")
    from bot.cli.talk import ask_lines, ask_once

    if jsonl:
        ask_lines(bot, restricted)
    else:
        ask_once(bot, " ".join(question or []), files, restricted)


@app.command("eval")
def evaluate(
    cases: Annotated[
        list[Path] | None, typer.Argument(help="JSONL cases or Rasa test stories. Default: the bot's own.")
    ] = None,
    bot: BotOption = None,
    fail_under: Annotated[float, typer.Option(help="Exit 1 if fewer than this percentage pass.")] = 100,
    restricted: RestrictedOption = False,
    compare: Annotated[bool, typer.Option("--compare", help="Run them without and with the larger model.")] = False,
) -> None:
    """Score the bot on cases, and list its misses."""
    from bot.cli.evaluate import run_cases

    raise typer.Exit(0 if run_cases(bot, cases or [], restricted, compare) >= fail_under else 1)


@app.command()
def extract(
    template: Annotated[Path, typer.Argument(help="A YAML file that names the fields or relations.")],
    sources: Annotated[list[Path], typer.Argument(help="Documents, or folders of them.")],
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The CSV to write. Default: print it.")] = None,
    bot: BotOption = None,
) -> None:
    """Fill a table from documents."""
    from bot.cli.extract import write_table

    write_table(bot, template, sources, output)


@app.command()
def add(
    url: Annotated[str, typer.Argument(help="A page, a file or a sitemap.")],
    bot: BotOption = None,
    folder: Annotated[str, typer.Option(help="The folder of knowledge/ to save into.")] = "web",
) -> None:
    """Save a web page, or a sitemap's pages, into knowledge/."""
    from bot.cli.add import save_pages

    save_pages(bot, url, folder)


app.add_typer(operating.commands)
app.add_typer(access.users, name="user")
app.add_typer(access.tokens, name="token")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may not have every letter
    gc.set_threshold(50_000, 20, 100)  # the default walks all of the imported modules and indexes, again and again
    atexit.register(gc.freeze)  # and would do so once more on the way out
    try:
        app()
    except AskwellError as error:
        sys.exit(f"askwell: {error}")
