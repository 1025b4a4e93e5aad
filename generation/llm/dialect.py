"""The parameters that one server takes, learnt from what it refuses."""

from typing import Any

# A model that does not think needs little, and a small one that repeats itself should be stopped early.
_TO_ANSWER, _TO_THINK = 700, 8000
_FORMAT_NAMES = ("response_format", "json_schema", "json_object", "schema", "grammar")


class Dialect:
    def __init__(self) -> None:
        self._refused: set[str] = set()
        self._most_tokens = _TO_ANSWER

    def parameters(self, schema: dict[str, Any]) -> dict[str, Any]:
        """The older name for the limit comes first, since some servers ignore the newer without a word."""
        limit = self._first("max_tokens", "max_completion_tokens")
        form = self._first("json_schema", "json_object")
        shaped = {form: {"name": "reply", "strict": True, "schema": schema}} if form == "json_schema" else {}
        return (
            ({limit: self._most_tokens} if limit else {})
            | ({"temperature": 0} if self._first("temperature") else {})
            | ({"response_format": {"type": form} | shaped} if form else {})
        )

    def give_up(self, sent: dict[str, Any], complaint: str) -> bool:
        """Whether the complaint names a parameter that was sent, which then never is again."""
        named = {name for name in sent.keys() - {"response_format"} if name in complaint}
        if "response_format" in sent and any(name in complaint for name in _FORMAT_NAMES):
            named.add(sent["response_format"]["type"])
        self._refused |= named
        return bool(named)

    def allow_thinking(self, sent: dict[str, Any]) -> bool:
        """Whether that is more room than the model had."""
        self._most_tokens = _TO_THINK
        return _TO_ANSWER in sent.values()

    def _first(self, *choices: str) -> str:
        return next((choice for choice in choices if choice not in self._refused), "")
