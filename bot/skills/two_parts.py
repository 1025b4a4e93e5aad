"""A question with another inside it, whose parts may be answered from different sources."""

import re
from dataclasses import replace

from core.answers import Ask, Candidate, Question, Step
from nlu.question import analyse

# "The band that wrote X", and "the director of X".
_INNER = [
    (re.compile(pattern, re.IGNORECASE), asked)
    for pattern, asked in (
        (r"\bthe (?P<kind>\w+(?: \w+)?) (?:that|which|who) (?P<rest>[^?]+)", "which {kind} {rest}?"),
        (
            r"\bthe (?P<kind>\w+) of (?P<rest>(?:the )?[^?]+?)(?= (?:born|live|play|work|from|in)\b|\?|$)",
            "who is the {kind} of {rest}?",
        ),
        (r"(?P<kind>\w+), котор\w+ (?P<rest>[^?]+)", "какой {kind} {rest}?"),
    )
]
_LONGEST_NAME = 60


class TwoPartAnswerer:
    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        for pattern, asked in _INNER if not question.skips else ():
            found = pattern.search(question.text)
            # There must be something left to ask about the inner answer.
            if not found or not analyse(
                question.text[: found.start()] + question.text[found.end() :], question.language
            ).support + _focus(question, found):
                continue
            inner = _part(question, asked.format(**found.groupdict()))
            first = ask(inner)
            if not first or first.conflicts or len(first.values) != 1 or len(name := first.values[0]) > _LONGEST_NAME:
                continue
            second = ask(_part(question, f"{question.text[: found.start()]}{name}{question.text[found.end() :]}"))
            if (
                second
                and second.values != first.values
                and {first.route, second.route} != {"graph"}
                and _is_about(second, name)
            ):
                steps = (Step("step_part", {"question": inner.text, "answer": name}), *second.steps)
                sources = tuple(dict.fromkeys((*second.sources, *first.sources)))
                return [
                    replace(second, confidence=second.confidence * first.confidence**0.5, sources=sources, steps=steps)
                ]
        return []


def _focus(question: Question, found: re.Match[str]) -> tuple[str, ...]:
    return (question.focus,) if question.focus and question.focus not in found[0].lower() else ()


def _part(question: Question, text: str) -> Question:
    return replace(analyse(text, question.language, question.scopes), documents=question.documents, skips="parts")


def _is_about(answer: Candidate, name: str) -> bool:
    source = answer.sources[0]
    return name.casefold().removeprefix("the ") in f"{source.title} {source.context}".casefold()
