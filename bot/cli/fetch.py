from pathlib import Path

from bot.cli.opening import locate, tell
from core.errors import AskwellError
from core.models.cache import cache_folder
from core.models.registry import Models


def fetch_models(given: Path | None) -> None:
    missing = []
    for model in Models(locate(given)[1]).fetchable():
        try:
            model.fetch()
        except AskwellError:
            missing.append(model.name)
    if missing:
        raise AskwellError(f"These could not be fetched: {', '.join(missing)}. Check their names and the connection.")
    tell(f"Every model is ready in {cache_folder()}")
