import tempfile
from dataclasses import dataclass
from pathlib import Path

from bot.cli.opening import locate, open_bot, show_progress, tell, terminal_scopes
from bot.evaluation import scoring
from bot.evaluation.cases import cases_of, read_cases
from bot.evaluation.stories import run_stories
from bot.folder import BotFolder
from core.errors import AskwellError
from core.settings import Settings
from core.web import ServerError
from generation.llm.trial import Trial

_OWN_CASES = ("cases.jsonl", "tests/**/*.jsonl", "tests/**/test_*.yml")


@dataclass(frozen=True)
class _Run:
    results: list[scoring.Result]
    misses: list[tuple[str, str | None]]  # for each case and story: its name, and what was wrong, if anything
    has_model: bool

    @property
    def passed(self) -> int:
        return sum(not miss for _, miss in self.misses)


def run_cases(given: Path | None, paths: list[Path], restricted: bool, compare: bool = False) -> float:
    """Print the report, and return the percentage of cases and stories that passed."""
    folder, settings = locate(given)
    if compare and not settings.llm_url:
        raise AskwellError("--compare needs a larger model. Set llm_url and llm_model.")
    run = _run(folder, settings, paths, restricted, needs_model=compare)
    if compare:
        built_in = _run(folder, settings.model_copy(update={"llm_url": ""}), paths, restricted, needs_model=False)
        _compare(built_in, run)
    else:
        _report(run)
    print(f"\n{run.passed} of {len(run.misses)} passed")
    return 100 * run.passed / len(run.misses)


def _run(folder: BotFolder, settings: Settings, paths: list[Path], restricted: bool, *, needs_model: bool) -> _Run:
    with_corrections = not paths
    paths = paths or [path for pattern in _OWN_CASES for path in sorted(folder.path.glob(pattern))]
    if missing := [path for path in paths if not path.is_file()]:
        raise AskwellError(f"There is no file {missing[0]}.")
    story_files = [path for path in paths if path.suffix.lower() in (".yml", ".yaml")]
    cases = [case for path in paths if path not in story_files for case in read_cases(path)]
    with tempfile.TemporaryDirectory() as scratch:  # test conversations stay out of the real log
        bot = open_bot(folder, settings, Path(scratch) / "eval.db", is_patient=True)
        if bot.trial:
            _try_model(bot.trial, is_needed=needs_model)
        bot.load_models()
        scopes = terminal_scopes(bot, restricted)
        results = scoring.run_cases(bot.assistant, show_progress(cases, "Asking"), scopes)
        for correction in bot.corrections.live.values() if with_corrections else ():
            results += scoring.run_cases(bot.assistant, cases_of(correction), scopes | {correction.scope})
        for correction in bot.corrections.outdated if with_corrections else ():
            tell(f"Not run, since its source has changed: the correction of {correction.question or correction.id!r}")
        stories = [story for path in story_files for story in run_stories(bot.assistant, path, scopes)]
        if bot.trial and bot.trial.endpoint.is_spent:
            tell("This run reached llm_daily_tokens, so its later cases went without the larger model.")
        bot.database.close()
    misses = [(repr(result.case.question), result.miss()) for result in results]
    misses += [(f"story {story.name!r}", story.miss) for story in stories]
    if not misses:
        raise AskwellError("There are no cases. Name a file, or put cases.jsonl in the bot's folder.")
    return _Run(results + [result for story in stories for result in story.results], misses, bool(bot.trial))


def _try_model(trial: Trial, *, is_needed: bool) -> None:
    """Ahead of the cases, so that none of them waits for the model to load or goes without it."""
    try:
        trial.probe()
        tell(str(trial.finish()))
    except ServerError as error:
        if is_needed:
            raise AskwellError(f"llm_url gave no reply ({error}), so there is nothing to compare.") from None


def _report(run: _Run) -> None:
    _list("Misses", [f"{name}: {miss}" for name, miss in run.misses if miss])
    confused = scoring.confusions(run.results)
    _list("Commonest confusions", [f"{count} × {wanted} taken for {got}" for (wanted, got), count in confused])
    for name, value in _figures(run, with_usage=run.has_model).items():
        print(f"{name:20}{value}".rstrip())


def _compare(built_in: _Run, advised: _Run) -> None:
    pairs = [(name, old, new) for (name, old), (_, new) in zip(built_in.misses, advised.misses, strict=False)]
    _list("Gained with the model", [name for name, old, new in pairs if old and not new])
    _list("Lost with the model", [f"{name}: {new}" for name, old, new in pairs if new and not old])
    before, after = (_figures(run, with_usage=True) for run in (built_in, advised))
    print(f"{'':20}{'built-in':>8}{'with the model':>18}")
    for name, value in after.items():
        print(f"{name:20}{before.get(name, ''):>10}{value:>18}".rstrip())


def _list(title: str, lines: list[str]) -> None:
    if lines:
        print(title, *lines, sep="\n  ", end="\n\n")


def _figures(run: _Run, *, with_usage: bool) -> dict[str, str]:
    results = run.results
    figures = scoring.answer_figures(results) | scoring.intent_figures(results) | scoring.latency_figures(results)
    shown = {
        name: f"{value:6.{2 if name.endswith('MRR') else 1}f}{'  ' if name.endswith(('MRR', 'ms')) else ' %'}"
        for name, value in figures.items()
    }
    return shown | {name: f"{count:6.0f}  " for name, count in scoring.usage_figures(results).items() if with_usage}
