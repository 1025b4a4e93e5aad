"""Adding, replacing and undoing corrections, so that no question has two that disagree."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import delete, update
from sqlmodel import Session, col, select

from bot.store.schema import Correction, LoggedTurn, ReviewItem, Suggestion
from core.errors import AskwellError
from retrieval.sameness import wording_key

_SETTLED: tuple[Any, ...] = (ReviewItem, Suggestion)


def add(session: Session, correction: Correction, replaced: Sequence[Correction] = ()) -> None:
    """It takes the place of `replaced`, and takes its own wordings away from others for the same audience."""
    correction.wordings = list({wording_key(text): text for text in correction.wordings[::-1] if text}.values())[::-1]
    session.add(correction)
    session.flush()
    for old in replaced:
        _supersede(session, old, correction)
    taken = set(map(wording_key, correction.wordings))
    others = (Correction.kind != "dismissal", Correction.scope == correction.scope, Correction.id != correction.id)
    for other in session.exec(select(Correction).where(*others)).all() if taken else ():
        kept = [text for text in other.wordings if wording_key(text) not in taken]
        if other.wordings and (not kept or wording_key(other.question) in taken):
            correction.wordings = [*correction.wordings, *kept]
            _supersede(session, other, correction)
        elif kept != other.wordings:
            other.wordings, other.revision = kept, other.revision + 1


def undo(session: Session, correction_id: int | None) -> None:
    """Its turns return to the queue, and its suggestions to theirs."""
    if not session.exec(delete(Correction).where(col(Correction.id) == correction_id)).rowcount:
        raise AskwellError("Nothing was changed: that correction has since been edited or undone. Reload the page.")


def behind(session: Session, turns: Iterable[LoggedTurn]) -> Sequence[Correction]:
    """The corrections that gave these turns their replies, and are still there."""
    numbers: set[int] = set()
    for turn in turns:
        places = (source["place"] for source in turn.reply["sources"])
        numbers.update(
            turn.trace.get("corrections", []), (int(one["value"]) for one in places if one["unit"] == "correction")
        )
    return [one for number in sorted(numbers) if (one := session.get(Correction, number))]


def _supersede(session: Session, old: Correction, new: Correction) -> None:
    for table in _SETTLED:
        session.exec(update(table).where(table.correction_id == old.id).values(correction_id=new.id))
    undo(session, old.id)
