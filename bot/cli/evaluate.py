import tempfile
from pathlib import Path

from bot.cli.opening import locate, open_bot, show_progress, tell, terminal_scopes
from bot.evaluation import scoring
from bot.evaluation.cases import cases_of, read_cases
from bot.evaluation.stories import run_stories
from core.errors import AskwellError

_OWN_CASES = ("cases.jsonl", "tests/**/*.jsonl", "tests/**/test_*.yml")


def run_cases(given: Path | None, paths: list[Path], restricted: bool) -> float:
    """Print the report, and return the percentage of cases and stories that passed."""
    folder, settings = locate(given)
    with_corrections = not paths
    paths = paths or [path for pattern in _OWN_CASES for path in sorted(folder.path.glob(pattern))]
    if missing := [path for path in paths if not path.is_file()]:
        raise AskwellError(f"There is no file {missing[0]}.")
    story_files = [path for path in paths if path.suffix.lower() in (".yml", ".yaml")]
    cases = [case for path in paths if path not in story_files for case in read_cases(path)]
    with tempfile.TemporaryDirectory() as scratch:  # test conversations stay out of the real log
        bot = open_bot(folder, settings, Path(scratch) / "eval.db", is_patient=True)
        bot.load_models()
        scopes = terminal_scopes(bot, restricted)
        results = scoring.run_cases(bot.assistant, show_progress(cases, "Asking"), scopes)
        for correction in bot.corrections.live.values() if with_corrections else ():
            results += scoring.run_cases(bot.assistant, cases_of(correction), scopes | {correction.scope})
        for correction in bot.corrections.outdated if with_corrections else ():
            tell(f"Not run, since its source has changed: the correction of {correction.question or correction.id!r}")
        stories = [story for path in story_files for story in run_stories(bot.assistant, path, scopes)]
        bot.database.close()
    total = len(results) + len(stories)
    if not total:
        raise AskwellError("There are no cases. Name a file, or put cases.jsonl in the bot's folder.")
    misses = [f"{result.case.question!r}: {miss}" for result in results if (miss := result.miss())]
    misses += [f"story {story.name!r}: {story.miss}" for story in stories if story.miss]
    _report(results + [result for story in stories for result in story.results], misses)
    print(f"\n{total - len(misses)} of {total} passed")
    return 100 * (total - len(misses)) / total


def _report(results: list[scoring.Result], misses: list[str]) -> None:
    if misses:
        print("Misses", *misses, sep="\n  ", end="\n\n")
    if confused := scoring.confusions(results):
        lines = (f"{count} × {wanted} taken for {got}" for (wanted, got), count in confused)
        print("Commonest confusions", *lines, sep="\n  ", end="\n\n")
    figures = scoring.answer_figures(results) | scoring.intent_figures(results) | scoring.latency_figures(results)
    for name, value in figures.items():
        print(f"{name:20}{value:6.{2 if name.endswith('MRR') else 1}f}{'' if name.endswith(('MRR', 'ms')) else ' %'}")
