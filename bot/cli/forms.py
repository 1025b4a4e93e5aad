import json
from pathlib import Path

from bot.cli.opening import open_database
from bot.review.exports import finished_forms


def print_forms(given: Path | None) -> None:
    for form in finished_forms(open_database(given)):
        row = {"at": form.created_at.isoformat(timespec="seconds"), "user": form.user_id, "form": form.form}
        print(json.dumps(row | {"slots": form.slots}, ensure_ascii=False))
