"""What the conversation has been about, in the user's own words."""

from pydantic import BaseModel

_QUESTIONS_KEPT = 12
_LONGEST_QUESTION = 300
_SECONDS_A_THREAD_LASTS = 3600


class Context(BaseModel):
    question: str = ""  # the last one
    earlier: list[str] = []  # those before it on the same subject, oldest first
    asked_at: float | None = None

    def thread(self, now: float) -> list[str]:
        is_over = self.asked_at is not None and now - self.asked_at > _SECONDS_A_THREAD_LASTS
        return [] if is_over or not self.question else [*self.earlier, self.question]

    def after(self, question: str, now: float, *, is_new_subject: bool) -> "Context":
        thread = [] if is_new_subject else self.thread(now)
        kept = thread[:1] + thread[1:][-_QUESTIONS_KEPT:]
        return Context(question=question[-_LONGEST_QUESTION:], earlier=kept, asked_at=now)
