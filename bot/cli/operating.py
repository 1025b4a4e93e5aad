"""The arguments of the commands that run a bot and look after it."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import BotOption

commands = typer.Typer()


@commands.command()
def serve(
    bot: BotOption = None,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave Telegram's turns to `askwell worker`.")] = False,
) -> None:
    """Run the console and the HTTP API, and Telegram if ASKWELL_TELEGRAM_TOKEN is set."""
    from bot.cli.serve import run_service

    run_service(bot, takes_turns=not no_worker)


@commands.command()
def worker(
    bot: BotOption = None,
    kinds: Annotated[str, typer.Option(help="The messages to take. Documents go with photos.")] = "text,voice,photo",
) -> None:
    """Take turns from the queue in PostgreSQL."""
    from bot.cli.worker import run_worker

    run_worker(bot, kinds.replace(",", " ").split())


@commands.command()
def logs(
    search: Annotated[str | None, typer.Argument(help="Words that the message must hold.")] = None,
    bot: BotOption = None,
    since: Annotated[str | None, typer.Option(help="The first day, as 2027-01-31.")] = None,
    until: Annotated[str | None, typer.Option(help="The last day.")] = None,
    user: Annotated[str | None, typer.Option(help="Such as 42, telegram:42, a name or @username.")] = None,
    channel: Annotated[str | None, typer.Option(help="telegram, api, console, terminal or jsonl.")] = None,
    route: Annotated[
        str | None, typer.Option(help="faq, documents, graph, vqa, solver, generation or dialogue.")
    ] = None,
    status: Annotated[str | None, typer.Option(help="answered, declined, asking or error.")] = None,
    outcome: Annotated[
        str | None, typer.Option(help="answered, closest, declined, error, dialogue or operator.")
    ] = None,
    source: Annotated[str | None, typer.Option(help="A file that the reply cited.")] = None,
    intent: Annotated[str | None, typer.Option(help="An intent's name.")] = None,
    confidence: Annotated[str | None, typer.Option(help="low (under 0.5), unsure (under 0.65) or high.")] = None,
    feedback: Annotated[str | None, typer.Option(help="up or down.")] = None,
    form: Annotated[str, typer.Option("--format", help="text, csv or jsonl.")] = "text",
    limit: Annotated[int | None, typer.Option(min=1, help="The latest so many. Default: 20 as text, else all.")] = None,
    unmasked: Annotated[
        bool, typer.Option("--unmasked", help="Keep e-mail addresses, phone and card numbers.")
    ] = False,
) -> None:
    """List or export the turns."""
    from bot.cli.logs import print_turns

    asked = {"search": search, "since": since, "until": until, "user": user, "channel": channel, "route": route}
    asked |= {"status": status, "intent": intent, "confidence": confidence, "feedback": feedback}
    asked |= {"outcome": outcome, "source": source}
    print_turns(bot, asked, form, limit, mask=not unmasked)


@commands.command()
def forms(bot: BotOption = None) -> None:
    """Print the forms that users finished, one JSON object a line."""
    from bot.cli.forms import print_forms

    print_forms(bot)


@commands.command()
def doctor(bot: BotOption = None) -> None:
    """Check the token, models, database, index and optional parts."""
    from bot.cli.doctor import examine

    raise typer.Exit(0 if examine(bot) else 1)


@commands.command()
def fetch(bot: BotOption = None) -> None:
    """Fetch every model now, so that nothing but Telegram is reached later."""
    from bot.cli.fetch import fetch_models

    fetch_models(bot)


@commands.command()
def backup(file: Annotated[Path, typer.Argument(help="The ZIP file to write.")], bot: BotOption = None) -> None:
    """Save the database and the bot's files. The bot may be running."""
    from bot.cli.backups import back_up

    back_up(bot, file)


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")],
    bot: BotOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite data and files that are there.")] = False,
) -> None:
    """Put a backup into a bot's folder and database, of either kind."""
    from bot.cli.restoring import restore_from

    restore_from(bot, file, replace)
