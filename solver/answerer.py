import pkgutil
import re
from collections.abc import Callable
from functools import cache
from importlib import import_module

from core.answers import Ask, Candidate, Question, Step
from core.text import packs
from solver import tasks
from solver.frame import Say, Task, UnsolvableError

_CONFIDENCE = 0.97
_STEPS_SHOWN = 40


class _PackSentences:
    def __init__(self, language: str) -> None:
        self.language = language if language in packs.languages() else packs.DEFAULT

    def __call__(self, key: str, /, **values: object) -> str:
        return (packs.messages(self.language).get(key) or packs.messages(packs.DEFAULT)[key]).format(**values)


class Solver:
    def __init__(self, catalogue: Callable[[str], Say] = _PackSentences) -> None:
        self._catalogue = catalogue

    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        say = self._catalogue(question.language)
        for task in _tasks():
            if re.search(task.wordings, question.text, re.IGNORECASE):
                try:
                    if candidate := _worked(task, question, say):
                        return [candidate]
                except UnsolvableError as error:
                    return [Candidate("solver", _CONFIDENCE, error.reason.in_(say), (), ())]
        return []


def _worked(task: Task, question: Question, say: Say) -> Candidate | None:
    values = {parameter.name: parameter.find(question.text) for parameter in task.parameters}
    if missing := [parameter for parameter in task.parameters if values[parameter.name] is None]:
        if not (missing[0].question and all(parameter.question for parameter in missing)):
            return None
        waiting = f"{question.text.rstrip('?. ')} {missing[0].lead}".strip()
        return Candidate("solver", _CONFIDENCE, missing[0].question.in_(say), (), (), waits_with=waiting)
    solution = task.solve(**values)
    steps = [step.in_(say) for step in solution.steps]
    steps = steps if len(steps) <= _STEPS_SHOWN else [*steps[: _STEPS_SHOWN - 6], "…", *steps[-5:]]
    value = solution.value if isinstance(solution.value, str) else solution.value.in_(say)
    text = "\n".join(steps if steps and steps[-1].endswith(f"= {value}") else [*steps, "", f"= {value}"])
    return Candidate(
        "solver",
        _CONFIDENCE,
        text,
        (value,),
        (),
        steps=tuple(Step("step_worked", {"step": step}) for step in steps),
    )


@cache
def _tasks() -> list[Task]:
    found = (import_module(f"{tasks.__name__}.{module.name}").TASK for module in pkgutil.iter_modules(tasks.__path__))
    return sorted(found, key=lambda task: task.order)
