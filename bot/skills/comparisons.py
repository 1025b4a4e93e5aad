"""A question about two things, whose answers stand in different passages."""

import re
from dataclasses import replace

from core.answers import Ask, Candidate, Question
from core.text import packs
from core.text.words import stems
from generation.composer import Composer
from nlu.question import analyse

_THING = r"[\w'-]+(?: [\w'-]+){0,3}"


class ComparisonAnswerer:
    def __init__(self, composer: Composer) -> None:
        self._composer = composer

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        forms = (form.replace("THING", _THING) for own in packs.entries("requests.comparison") for form in own)
        found = next(filter(None, (re.fullmatch(form, question.text, re.IGNORECASE) for form in forms)), None)
        if not found or question.skips:
            return []
        answers = []
        for thing in (found["a"], found["b"]):
            part = analyse(f"{found.groupdict().get('asks', '')} {thing}".strip(), question.language, question.scopes)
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
        text = self._composer.merged(question.text, answers) or f"{first.text}\n\n{second.text}"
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
