"""A message as its parts, each understood once, before any skill sees it."""

from collections.abc import Callable

from bot.skills.corrected import CorrectedIntents
from bot.skills.requests import Requests
from bot.turn.proposals import SURE
from bot.turn.turn import Turn, Utterance
from nlu.builtin import Builtin, after_courtesies, builtin_intent
from nlu.facts import stated_fact
from nlu.followups.clauses import halves
from nlu.followups.ellipsis import new_part
from nlu.needs import NeedRecogniser, Needs
from nlu.parse import Parser
from nlu.question import is_question
from nlu.splitting import separate_questions

# These commands go on as built-in intents, so that the operator's own script for them can take them.
_AS_INTENTS = {"start": Builtin.GREET, "help": Builtin.HELP, "cancel": Builtin.CANCEL, "person": Builtin.HUMAN}


class Understanding:
    def __init__(
        self,
        parser: Parser,
        needs: NeedRecogniser,
        corrected: CorrectedIntents,
        is_title: Callable[[str, frozenset[str]], bool],
        requests: Requests,
        *,
        has_script: bool,
    ) -> None:
        self._parser, self._needs, self._corrected = parser, needs, corrected
        self._is_title, self._requests, self._has_script = is_title, requests, has_script

    def whole(self, turn: Turn) -> Utterance:
        text = turn.text
        if turn.command is not None:
            return Utterance(text, _AS_INTENTS.get(turn.command), self._parser.parse(text))
        if not builtin_intent(text):
            text = text[after_courtesies(text) :]
            if turn.state.unfinished and not is_question(text.rstrip("?")):
                text = f"{turn.state.unfinished} {text}"
        return self._understood(turn, text)

    def parts(self, turn: Turn, whole: Utterance) -> list[Utterance]:
        """Facts come first, since a question may lean on them, and a request last, since its form asks something."""
        if whole.builtin or whole.is_title or turn.command is not None or turn.state.script.form or turn.files:
            return [whole]
        if whole.needs.builtin is Builtin.URGENT:  # the files may have first aid for it
            return [whole, Utterance(whole.text, is_optional=True)]
        if (fact := whole.fact) and fact.rest:
            rest = self._understood(turn, fact.rest)
            if not rest.parse.intent:  # a form may want the fact for a slot
                return [Utterance(whole.text.removesuffix(fact.rest).rstrip(), fact=fact), *self.parts(turn, rest)]
        if both := self._question_and_request(turn, whole):
            return both
        questions = separate_questions(whole.text)
        return [self._understood(turn, text) for text in questions] if questions[1:] else [whole]

    def _question_and_request(self, turn: Turn, whole: Utterance) -> list[Utterance]:
        for texts in halves(whole.text) if self._has_script else ():
            if not any(map(is_question, texts)):
                continue
            question, request = sorted(
                (self._understood(turn, text) for text in texts),
                key=lambda part: (bool(part.parse.intent), part.parse.likeness),
            )
            is_clearer = not whole.parse.intent or request.parse.likeness > whole.parse.likeness
            is_pair = request.parse.intent and is_clearer and is_question(question.text) and not question.builtin
            # Before a comma there is as often only the question's background.
            needed = self._requests.least if question.text.endswith("?") and question.text == texts[0] else SURE
            if is_pair and self._requests.weigh(turn, request)[0] >= needed:
                return [question, request]
        return []

    def _understood(self, turn: Turn, text: str) -> Utterance:
        if not text:
            return Utterance()
        builtin, is_title = builtin_intent(text), self._is_title(text, turn.message.scopes)
        needs = Needs() if builtin or is_title or new_part(text) else self._needs(text, turn.say.language)
        if (fact := stated_fact(text)) and fact.rest and not fact.is_about_the_user:
            fact = None  # "my son is 4, can he come?" is a question with its background
        said = Utterance(text, builtin, self._parser.parse(text), fact, needs, is_title)
        return self._corrected(said, turn.message.scopes)
