"""What survives a restore over live data: erasures, revocations, and the present sign-ins."""

from sqlalchemy import delete
from sqlmodel import Session, col, or_, select

from bot.store import personal_data, removals
from bot.store.copying import copy_lasting_marks
from bot.store.schema import Credential, Operator, Owner, User


def carry_over(live: Session, saved: Session) -> list[str]:
    """Change the backup's database before it is copied, and say what was kept."""
    copy_lasting_marks(live.connection(), saved)
    report = []
    if operators := live.exec(select(Operator)).all():
        report.append(f"Kept the present passwords of {', '.join(sorted(one.name for one in operators))}.")
    credentials, owners = live.exec(select(Credential)).all(), live.exec(select(Owner)).all()
    # The backup's sessions may have been ended since, and its pairing code spent.
    tokens = [one.name for one in credentials if one.kind == "token"]
    saved.exec(delete(Credential).where(or_(Credential.kind != "token", col(Credential.name).in_(tokens))))
    if owners:
        saved.exec(delete(Owner))
    for row in (*operators, *credentials, *owners):
        saved.merge(type(row).model_validate(row.model_dump()))
    saved.flush()

    if users := removals.among(saved, User):
        report.append(f"Kept erased, as they asked with /forget: {len(users)} of the backup's users.")
    for user in users:
        personal_data.erase(saved, user.id)
    for operator in removals.among(saved, Operator):
        saved.delete(operator)
        saved.exec(delete(Credential).where(col(Credential.kind) == "session", col(Credential.name) == operator.name))
        report.append(f"Kept the operator {operator.name} removed.")
    for token in removals.among(saved, Credential):
        saved.delete(token)
        report.append(f"Kept the token {token.name} revoked.")
    return report
