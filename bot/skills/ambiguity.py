"""Two readings of a question that are too close to call."""

from collections.abc import Sequence

from bot.turn.exchange import Button
from bot.turn.memory import Profile
from core.answers import AnswerType, Candidate, Question
from core.text.words import stem, stems, subject_words

_CLOSE = 0.2
_SHORT_ANSWERS = (AnswerType.QUANTITY, AnswerType.DATE, AnswerType.PERSON, AnswerType.PLACE)


def rivals(question: Question, accepted: Sequence[Candidate]) -> list[Candidate]:
    """Different answers under different headings, where the question names neither: "how long is the warranty?"."""
    if question.expects not in _SHORT_ANSWERS or question.near or not accepted or accepted[0].conflicts:
        return []
    asked, best = set(map(stem, subject_words(question.text))), accepted[0]
    found: dict[str, Candidate] = {}
    for candidate in accepted:
        source = candidate.sources[0]
        is_close = candidate.route == "documents" and best.confidence - candidate.confidence < _CLOSE
        says_it_all = asked <= set(stems(f"{source.title} {source.quote}"))
        is_new = all(other.values != candidate.values for other in found.values())
        if is_close and says_it_all and is_new and source.title:
            found.setdefault(source.title, candidate)
    titles = [set(stems(title)) for title in found]
    is_told_apart = any((title - set.intersection(*titles)) & asked for title in titles)
    return list(found.values()) if len(found) > 1 and best in found.values() and not is_told_apart else []


def settled_by_profile(options: Sequence[Candidate], question: Question, profile: Profile) -> Candidate | None:
    """The one option that the user's stated facts point to, or failing that, their earlier questions."""
    titled = [(option, option.sources[0].title) for option in options]
    by_facts = [option for option, title in titled if not question.hints.isdisjoint(stems(title))]
    by_interests = [option for option, title in titled if title in profile.interests]
    chosen = by_facts or by_interests
    return chosen[0] if len(chosen) == 1 else None


def choices(question: Question, options: Sequence[Candidate]) -> list[Button]:
    titles = [option.sources[0].title for option in options]
    return [Button(title=title, says=f"{question.text.rstrip('? ')} ({title})?") for title in titles]
