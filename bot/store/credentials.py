"""Operators' passwords, their sessions, API tokens and the pairing code. Only hashes are stored."""

import hashlib
import re
import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Literal

from sqlalchemy import bindparam, delete
from sqlmodel import Session, col, select

from bot.store import removals
from bot.store.database import Database
from bot.store.schema import Credential, Operator, now
from core.errors import AskwellError

Kind = Literal["session", "token", "pairing"]
SESSION_LIFETIME = timedelta(days=14)
SHORTEST_PASSWORD = 10

_HOLDER = select(Credential.name, Credential.created_at).where(
    Credential.digest == bindparam("digest"), Credential.kind == bindparam("kind")
)


class Credentials:
    def __init__(self, database: Database) -> None:
        self._database = database

    def operators(self) -> Sequence[Operator]:
        with self._database.read() as session:
            return session.exec(select(Operator).order_by(Operator.name)).all()

    def add_operator(self, name: str) -> str:
        """Returns their first password."""
        if any(operator.name == _checked(name) for operator in self.operators()):
            raise AskwellError(f"There is already an operator called {name}.")
        return self.set_password(name)

    def set_password(self, name: str, password: str | None = None) -> str:
        """Signs the operator out everywhere."""
        name, password = _checked(name), secrets.token_hex(10) if password is None else password
        if len(password) < SHORTEST_PASSWORD:
            raise AskwellError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
        hashed = _hashed(password, secrets.token_hex(16))
        with self._database.write() as session:
            operator = session.get(Operator, name) or Operator(name=name, password_hash="")
            operator.password_hash = hashed
            session.add(operator)
            _revoke(session, "session", name)
        return password

    def remove_operator(self, name: str) -> list[str]:
        """With the tokens that they made, whose secrets they have seen. Returns the tokens' names."""
        with self._database.write() as session:
            if not (operator := session.get(Operator, _checked(name))):
                raise AskwellError(f"There is no operator called {name}.")
            removals.record(session, operator)
            session.delete(operator)
            _revoke(session, "session", operator.name)
            theirs = list(session.exec(select(Credential.name).where(Credential.made_by == operator.name)))
            for token in theirs:
                _revoke(session, "token", token)
        return theirs

    def is_password(self, name: str, password: str) -> bool:
        with self._database.read() as session:
            operator = session.get(Operator, name)
        stored = operator.password_hash if operator else "nobody:"  # an unknown name takes as long to refuse
        return secrets.compare_digest(_hashed(password, stored.partition(":")[0]), stored)

    def tokens(self) -> Sequence[Credential]:
        with self._database.read() as session:
            return session.exec(select(Credential).where(Credential.kind == "token").order_by(Credential.name)).all()

    def add_token(self, name: str, made_by: str = "") -> str:
        if any(token.name == _checked(name) for token in self.tokens()):
            raise AskwellError(f"There is already a token called {name}. Remove it first.")
        return self._issue("token", _checked(name), f"askwell_{secrets.token_hex(24)}", made_by)

    def remove_token(self, name: str) -> None:
        with self._database.write() as session:
            if not _revoke(session, "token", _checked(name)):
                raise AskwellError(f"There is no token called {name}.")

    def open_session(self, name: str) -> str:
        return self._issue("session", name, secrets.token_urlsafe(32))

    def new_pairing_code(self) -> str:
        with self._database.write() as session:
            _revoke(session, "pairing", "")
        return self._issue("pairing", "", secrets.token_hex(6))

    def holder(self, kind: Kind, secret: str) -> str | None:
        with self._database.read() as session:
            found = session.connection().execute(_HOLDER, {"digest": _digest(secret), "kind": kind}).first()
        is_valid = found and (kind != "session" or now() - found.created_at < SESSION_LIFETIME)
        return found.name if found and is_valid else None

    @staticmethod
    def spend(session: Session, kind: Kind, secret: str) -> bool:
        same = delete(Credential).where(col(Credential.digest) == _digest(secret), col(Credential.kind) == kind)
        return bool(session.exec(same).rowcount)

    def _issue(self, kind: Kind, name: str, secret: str, made_by: str = "") -> str:
        with self._database.write() as session:
            session.add(Credential(digest=_digest(secret), kind=kind, name=name, made_by=made_by))
        return secret


def _revoke(session: Session, kind: Kind, name: str) -> int:
    named = (col(Credential.kind) == kind, col(Credential.name) == name)
    for token in session.exec(select(Credential).where(*named)).all() if kind == "token" else ():
        removals.record(session, token)
    return session.exec(delete(Credential).where(*named)).rowcount


def _checked(name: str) -> str:
    if not re.fullmatch(r"\w[\w.@-]{0,63}", name.strip()):
        raise AskwellError("A name has up to 64 letters, digits and . @ _ -, with no spaces.")
    return name.strip().lower()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _hashed(password: str, salt: str) -> str:
    key = hashlib.scrypt(password.encode(errors="replace"), salt=salt.encode(), n=2**14, r=8, p=5)
    return f"{salt}:{key.hex()}"
