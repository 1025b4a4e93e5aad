"""A yes-or-no question as the statement that "yes" would affirm, in the operator's voice."""

import re

_TURNED = {
    "i": "you",
    "me": "you",
    "my": "your",
    "we": "you",
    "our": "your",
    "you": "we",
    "your": "our",
    "u": "we",
    "am": "are",
    "im": "you are",
}
_OPENING = re.compile(
    r"(?:^|[,.;] *| )(is|are|am|was|were|do|does|did|can|could|will|would|should|must|may|has|have)(?:n'?t)? (?=\w)"
)
_SUBJECT = re.compile(r"(?:you|we|it|they|there|he|she)\b|(?:(?:the|an?|your|our|this|that|all) )?[\w'-]+")


def as_statement(question: str) -> str:
    text = re.sub(r"\b\w+\b", lambda word: _TURNED.get(word[0], word[0]), question.lower().strip(" ?!."))
    opening = _OPENING.match(text) or next(
        (one for one in _OPENING.finditer(text) if re.match(r"(?:you|we|it|there)\b", text[one.end() :])), None
    )
    if opening and (subject := _SUBJECT.match(text, opening.end())):
        auxiliary = (
            "" if opening[1] in ("do", "does") else f" {'can' if opening[1] in ('could', 'may') else opening[1]}"
        )
        text = f"{text[: opening.start(1)]}{subject[0]}{auxiliary}{text[subject.end() :]}"
    return f"{text[:1].upper()}{text[1:]}."
