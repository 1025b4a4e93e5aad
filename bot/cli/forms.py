import json
from pathlib import Path

from sqlmodel import col, select

from bot.cli.opening import locate
from bot.store.database import Database
from bot.store.tables import FinishedForm


def print_forms(given: Path | None) -> None:
    folder, _ = locate(given)
    with Database(folder.database()).read() as session:
        for form in session.exec(select(FinishedForm).order_by(col(FinishedForm.id))):
            row = {"at": form.created_at.isoformat(timespec="seconds"), "user": form.user_id, "form": form.form}
            print(json.dumps(row | {"slots": form.slots}, ensure_ascii=False))
