import pkgutil
import re
from functools import cache
from importlib import import_module

from core.answers import Ask, Candidate, Question, Step
from solver import tasks
from solver.frame import Task, UnsolvableError

_CONFIDENCE = 0.97
_STEPS_SHOWN = 40


class Solver:
    def answer(self, question: Question, ask: Ask) -> list[Candidate]:
        for task in _tasks():
            if re.search(task.wordings, question.text, re.IGNORECASE):
                try:
                    if candidate := _worked(task, question):
                        return [candidate]
                except UnsolvableError as error:
                    return [Candidate("solver", _CONFIDENCE, error.reason.in_(question.language), (), ())]
        return []


def _worked(task: Task, question: Question) -> Candidate | None:
    values = {parameter.name: parameter.find(question.text) for parameter in task.parameters}
    if missing := [parameter for parameter in task.parameters if values[parameter.name] is None]:
        if not (missing[0].question and all(parameter.question for parameter in missing)):
            return None
        waiting = f"{question.text.rstrip('?. ')} {missing[0].lead}".strip()
        return Candidate("solver", _CONFIDENCE, missing[0].question.in_(question.language), (), (), waits_with=waiting)
    solution = task.solve(**values)
    steps = [step.in_(question.language) for step in solution.steps]
    steps = steps if len(steps) <= _STEPS_SHOWN else [*steps[: _STEPS_SHOWN - 6], "…", *steps[-5:]]
    value = solution.value if isinstance(solution.value, str) else solution.value.in_(question.language)
    text = "\n".join([*steps, "", f"= {value}"])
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
