"""A question about two things, whose answers stand in different passages."""

import re
from dataclasses import replace

from core.answers import Ask, Candidate, Question
from core.text.words import stems
from generation.composer import Composer
from nlu.question import analyse

_THING = r"(?:the |an? )?[\w'-]+(?: [\w'-]+){0,2}"
# The question, and what to ask about each thing.
_FORMS = [
    (re.compile(pattern, re.IGNORECASE), each)
    for pattern, each in (
        (
            rf"(?:.*\bdifference between|compare|сравни\w*|.*разница между|чем отлича\w+) (?P<a>{_THING}) (?:and"
            rf"|with|to|vs|и|с|от) (?P<b>{_THING})\W*",
            "{thing}",
        ),
        (rf"(?P<a>{_THING}) (?:vs\.?|versus) (?P<b>{_THING})\W*", "{thing}"),
        (
            r"(?P<asks>how \w+|when|where) (?:are"
            r"|is) (?P<a>the [\w'-]+(?: [\w'-]+)?) and (?P<b>the [\w'-]+(?: [\w'-]+)?)\W*",
            "{asks} is {thing}?",
        ),
    )
]


class ComparisonAnswerer:
    def __init__(self, composer: Composer) -> None:
        self._composer = composer

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        found, each = next(
            ((match, each) for pattern, each in _FORMS if (match := pattern.fullmatch(question.text))), (None, "")
        )
        if not found or question.skips:
            return []
        answers = []
        for thing in (found["a"], found["b"]):
            part = analyse(each.format(thing=thing, **found.groupdict()), question.language, question.scopes)
            answer = ask(replace(part, documents=question.documents, skips="parts"))
            if (
                not answer
                or answer.conflicts
                or not set(stems(thing)) <= set(stems(f"{answer.sources[0].title} {answer.text}"))
            ):
                return []
            answers.append(answer)
        first, second = answers
        if first.text == second.text:
            return []
        text = self._composer.merged(question.text, answers, lambda _: None) or f"{first.text}\n\n{second.text}"
        # Either passage alone would be half an answer, so this must outrank them.
        sureness = 1 - (1 - min(first.confidence, second.confidence)) / 4
        return [
            Candidate(
                "generation",
                sureness,
                text,
                first.values + second.values,
                first.sources + second.sources,
                steps=first.steps + second.steps,
            )
        ]
