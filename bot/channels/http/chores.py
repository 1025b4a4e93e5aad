"""Open WebUI sends its model prompts of its own after each reply. They are nobody's questions, and are not logged."""

import json
import re

_OPENING, _HISTORY = "### Task:", "<chat_history>"
_FIRST_QUESTION = re.compile(r"^USER: *(.+)", re.MULTILINE)
_TITLE_CHARACTERS = 60


def chore_reply(prompt: str) -> str | None:
    """One object serves them all: a title, and no tags, follow-ups, searches or completion."""
    if not (prompt.startswith(_OPENING) and _HISTORY in prompt):
        return None
    asked = _FIRST_QUESTION.search(prompt.partition(_HISTORY)[2])
    title = asked[1].strip()[:_TITLE_CHARACTERS] if asked else ""
    return json.dumps({"title": title, "tags": [], "follow_ups": [], "queries": [], "text": ""}, ensure_ascii=False)
