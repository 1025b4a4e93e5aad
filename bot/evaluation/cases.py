"""Cases: messages, and what the bot should make of them."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bot.store.schema import Correction
from core.errors import AskwellError, UnreadableFileError
from core.files.decoding import read_text

OUT_OF_SCOPE = "oos"


def _as_list(value: Any) -> Any:
    return value if value is None or isinstance(value, list) else [value]


class Span(BaseModel):
    entity: str
    start: int
    end: int


class Case(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str = Field(validation_alias=AliasChoices("question", "text"))
    answers: Annotated[list[str] | None, BeforeValidator(_as_list)] = Field(
        default=None, validation_alias=AliasChoices("answers", "answer")
    )
    never: Annotated[list[str], BeforeValidator(_as_list)] = []
    source: str | None = None
    dialogue: str | None = None
    intent: str | None = None
    entities: list[Span] | None = None


def read_cases(path: Path) -> list[Case]:
    try:
        lines = read_text(path).split("\n")
    except (OSError, UnreadableFileError) as error:
        raise AskwellError(f"{path}: {getattr(error, 'strerror', error)}") from None
    cases = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            raise AskwellError(f"{path}:{number}: {' '.join([*map(str, first['loc']), first['msg']])}") from None
        if case.answers is None and case.intent is None and not case.never:
            raise AskwellError(f'{path}:{number}: a case needs "answers" ([] if it has none), "never" or "intent"')
        cases.append(case)
    return cases


def cases_of(correction: Correction) -> list[Case]:
    answers = [correction.answer] if correction.answer else None
    return [
        Case(question=wording, answers=answers, intent=correction.intent or None) for wording in correction.wordings
    ]
