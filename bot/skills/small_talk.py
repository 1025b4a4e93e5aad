"""Replies to the built-in intents that need no knowledge."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.turn.exchange import Button, Reply
from bot.turn.proposals import Priority, Proposal
from bot.turn.turn import Turn
from core.settings import Settings
from core.text.detection import language_of
from nlu.builtin import Builtin

_MOST_EXAMPLES = 4
_PLAIN_REPLIES = {
    Builtin.THANKS: "thanks",
    Builtin.GOODBYE: "goodbye",
    Builtin.AFFIRM: "acknowledge",
    Builtin.DENY: "acknowledge",
    Builtin.CANCEL: "nothing_to_cancel",
}


class SmallTalk:
    def __init__(self, settings: Settings, faq_questions: Callable[[frozenset[str], int], list[str]]) -> None:
        self._settings, self._faq_questions = settings, faq_questions

    def propose(self, turn: Turn) -> Iterator[Proposal[Reply]]:
        if turn.builtin in (*_PLAIN_REPLIES, Builtin.GREET, Builtin.HELP, Builtin.CHITCHAT):
            is_in_the_faq = turn.part.is_title and turn.builtin is Builtin.CHITCHAT
            yield Proposal(
                "small talk",
                partial(self._reply, turn, turn.builtin),
                priority=Priority.FALLBACK if is_in_the_faq else Priority.ORDINARY,
            )

    def _reply(self, turn: Turn, builtin: Builtin) -> Reply:
        if builtin in _PLAIN_REPLIES:
            return turn.reply(turn.say(_PLAIN_REPLIES[builtin]))
        text = self._greeting(turn) if builtin is Builtin.GREET else turn.say(builtin)
        examples = [] if turn.state.script.form else self._examples(turn)
        buttons = [Button(title=example, says=example) for example in examples]
        return turn.reply(f"{text}\n\n{turn.say('try_asking')}" if examples else text, buttons=buttons)

    def _greeting(self, turn: Turn) -> str:
        if user := turn.profile.facts.get("name"):
            return turn.say("greeting_named", user=user)
        name = self._settings.name
        return self._settings.greeting or turn.say("greeting" if name else "greeting_plain", name=name)

    def _examples(self, turn: Turn) -> list[str]:
        examples = self._settings.examples or self._faq_questions(turn.message.scopes, 50)
        own_language = [example for example in examples if language_of(example) == turn.say.language]
        return (own_language or examples)[:_MOST_EXAMPLES]
