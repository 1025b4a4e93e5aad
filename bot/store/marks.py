from sqlmodel import Session

from bot.store.schema import Mark


def is_first_time(session: Session, name: str, value: str) -> bool:
    """True once for each new value of a mark."""
    if (mark := session.get(Mark, name)) and mark.value == value:
        return False
    session.merge(Mark(name=name, value=value))
    return True
