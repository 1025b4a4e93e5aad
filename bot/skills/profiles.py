"""Learning, showing and editing a user's profile."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.skills.questions import Questions
from bot.turn.exchange import Reply
from bot.turn.memory import LONGEST_FACT, MOST_FACTS, Profile
from bot.turn.proposals import Proposal, choose
from bot.turn.turn import Turn, Utterance, joined
from generation.catalogue import Catalogue
from nlu.facts import Fact, fact_key, recalled_key, stated_fact, stated_preference
from nlu.question import is_question

_CHOICES = {"language": [], "answers": ["short", "sentence", "normal", "full"], "voice": ["auto", "on", "off"]}
_REMOVE = "-"
_INTERESTS_SHOWN = 5


class Profiles:
    def __init__(self, questions: Questions, least: float) -> None:
        self._questions, self._least = questions, least

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        fact, awaited, key = turn.part.fact, turn.state.awaiting_fact, recalled_key(turn.text)
        if awaited and not (fact or turn.builtin or is_question(turn.text)):
            fact = stated_fact(f"my {awaited[0]} is {turn.text}")
        if preference := stated_preference(turn.text):
            yield _personal(turn, partial(_prefer, turn, *preference))
        elif key and (key in turn.profile.facts or key in ("name", "city")):
            yield _personal(turn, partial(_recall, turn, key))
        elif fact:
            yield Proposal("profile", partial(self._learn, turn, fact))

    def _learn(self, turn: Turn, fact: Fact) -> Reply:
        noted = _remember(turn, fact.key, fact.value)
        awaited, turn.state.awaiting_fact = turn.state.awaiting_fact, None
        if not turn.is_private:  # the stand-in profile serves the rest of this message, and is then dropped
            return Reply(parts=[]) if fact.rest else turn.move_to_private()
        if not awaited or fact.rest:
            return noted
        turn.part = Utterance(awaited[1])
        winner = choose(self._questions.propose(turn), self._least).winner
        return joined(noted, winner.act()) if winner else noted


def _personal(turn: Turn, act: Callable[[], Reply]) -> Proposal[Reply]:
    return Proposal("profile", act if turn.is_private else turn.move_to_private)


def _recall(turn: Turn, key: str) -> Reply:
    if value := turn.profile.facts.get(key):
        return turn.reply(_worded(key, value, turn.say), values=[value])
    return turn.reply(turn.say("fact_unknown", key=turn.say.label(key)), status="declined")


def profile_command(turn: Turn) -> Reply:
    _, key, value = [*turn.text.split(maxsplit=2), "", ""][:3]
    key = fact_key(key.rstrip(":="))
    key = next((name for name in (*_CHOICES, "interests") if key == turn.say(f"profile_{name}")), key)
    if value == _REMOVE:
        turn.profile.facts.pop(key, None)
        if key in (*_CHOICES, "interests"):
            setattr(turn.profile, key, getattr(Profile(), key))
        return turn.reply(turn.say("profile_removed"))
    if value.lower() in (turn.say.languages if key == "language" else _CHOICES.get(key, ())):
        return _prefer(turn, key, value.lower())
    if value and key not in (*_CHOICES, "interests"):
        return _remember(turn, key, value)
    return turn.reply(f"{_summary(turn.profile, turn.say)}\n\n{turn.say('profile_usage')}")


def _remember(turn: Turn, key: str, value: str) -> Reply:
    say = turn.say
    if not turn.profile.remember(key, value):
        return turn.reply(say("profile_full", facts=MOST_FACTS, characters=LONGEST_FACT), status="declined")
    return turn.reply(say("noted", fact=_worded(key, value, say)))


def _worded(key: str, value: str, say: Catalogue) -> str:
    fact = say("fact_city" if key == "city" else "fact", key=say.label(key), value=value)
    return fact[0].upper() + fact[1:]


def _prefer(turn: Turn, setting: str, value: str) -> Reply:
    setattr(turn.profile, setting, value)
    if setting != "language":
        return turn.reply(turn.say(f"{'style' if setting == 'answers' else setting}_{value}"))
    turn.say, turn.state.language = turn.say.in_(value), value
    return turn.reply(turn.say("language_set"))


def _summary(profile: Profile, say: Catalogue) -> str:
    interests = sorted(profile.interests, key=profile.interests.__getitem__, reverse=True)[:_INTERESTS_SHOWN]
    rows = {say.label(key): value for key, value in profile.facts.items()} | {
        say("profile_language"): profile.language,
        say("profile_answers"): "" if profile.answers == "normal" else profile.answers,
        say("profile_voice"): "" if profile.voice == "auto" else profile.voice,
        say("profile_interests"): "; ".join(interests),
    }
    lines = [f"• {name}: {value}" for name, value in rows.items() if value]
    return "\n".join([say("profile"), *lines]) if lines else say("profile_empty")
