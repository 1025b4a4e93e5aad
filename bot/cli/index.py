from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.cli.opening import locate, open_bot, tell, terminal_scopes
from bot.cli.publishing import held_back
from bot.cli.table_report import describe
from core.scope import EVERYONE


def show_index(given: Path | None) -> None:
    reported: list[str] = []
    bot = open_bot(*locate(given), report=reported.append, is_patient=True)
    console, files = Console(highlight=False, markup=False), bot.knowledge.search.files.values()
    held = [held_back(file.path) for file in files if file.is_held]
    for line in reported:
        if line not in held:
            tell(line)
    table = Table(box=None, pad_edge=False)
    table.add_column("File", overflow="fold")
    for name in ("Passages", "FAQ pairs"):
        table.add_column(name, justify="right")
    table.add_column("Seen by")
    for file in files:
        if file.passages + file.pairs:
            seen_by = "everyone" if file.scope == EVERYONE else "restricted"
            table.add_row(Text(file.path), str(file.passages), str(file.pairs), seen_by)
    console.print((table if table.rows else "") if files else f"There are no files in {bot.folder.knowledge} yet.")
    for file in files:
        for line in file.notices.splitlines():
            console.print(f"{file.path}: {line}", soft_wrap=True)
    for line in held:
        console.print(line, soft_wrap=True)
    skipped = sum(bool(file.problem) for file in files)
    changes = f"{len(bot.changes.read)} new or changed, {len(bot.changes.removed)} removed"
    console.print(
        f"Indexed: {len(files) - skipped}. Skipped: {skipped}. Since the last run: {changes}.", soft_wrap=True
    )
    if graph := bot.graphs.seen_with(terminal_scopes(bot, restricted=True)):
        console.print("\n".join(describe(graph, bot.graphs.teaching)), soft_wrap=True)
    if examples := bot.project.training.examples:
        intents = len({example.intent for example in examples})
        console.print(f"Intents: {intents}, from {len(examples)} examples. Forms: {len(bot.project.domain.forms)}.")
