from pathlib import Path
from typing import Annotated

import typer

BotOption = Annotated[
    Path | None, typer.Option("--bot", help="The bot's folder. Default: this folder if it is a bot, else the demo.")
]
RestrictedOption = Annotated[bool, typer.Option("--restricted", help="Also answer from restricted folders.")]
