"""The words that ask for an operation: counting, comparing, ranking, denying."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from core.text.packs import entries, languages, pattern, topic
from graph.linking.tokens import Token

_OPPOSITE = {">": "<", "<": ">"}
_LEADS, _ENDINGS = ("most", "least", "more", "less", "how"), ("superlative", "comparative", "plain")


@dataclass(frozen=True)
class Cue:
    kind: str
    start: int
    end: int
    sign: str = ""
    dimension: str = ""


def find_cues(tokens: Sequence[Token]) -> list[Cue]:
    text = " ".join(token.text for token in tokens)

    def span(found: re.Match[str]) -> tuple[int, int]:
        return text.count(" ", 0, found.start()), text.count(" ", 0, found.end()) + 1

    cues = [
        Cue(kind, *span(found), signs[(found.lastindex or 1) - 1])
        for kind, signs, written in _operations()
        for found in written.finditer(text)
    ]
    for name, sign, written in _adjectives():
        for found in written.finditer(text):
            said = {part for part, words in found.groupdict().items() if words is not None}
            direction = _OPPOSITE[sign] if said & {"least", "less"} else sign
            if "how" in said:
                cues.append(Cue("degree", *span(found), dimension=name))
            elif said & {"most", "least", "superlative"}:
                cues.append(Cue("extreme", *span(found), direction, name))
            elif said & {"more", "less", "comparative"}:
                cues.append(Cue("compare", *span(found), direction, name))
    unlisted = (n for n, token in enumerate(tokens) if pattern("queries.unknown_superlative").fullmatch(token.text))
    cues += [Cue("extreme", n, n + 1, "?") for n in unlisted if not any(cue.start <= n < cue.end for cue in cues)]
    cues = [cue for cue in cues if cue.kind != "or beyond" or any(token.number for token in tokens[: cue.start])]
    # "At least" ranks nothing, and "no more than" denies nothing.
    bounds = [
        cue for cue in cues if cue.kind in ("compare", "or beyond") and "=" in cue.sign and cue.end - cue.start > 1
    ]
    return [cue for cue in cues if cue in bounds or not any(one.start <= cue.start < one.end for one in bounds)]


@cache
def _operations() -> list[tuple[str, list[str], re.Pattern[str]]]:
    kinds: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for kind, options in (item for pack in entries("queries.cues") for item in pack.items()):
        kinds[kind] += options.items() if isinstance(options, dict) else [("", options)]
    return [
        (kind, [sign for sign, _ in options], re.compile("|".join(rf"(?<!\S)({one})(?!\S)" for _, one in options)))
        for kind, options in kinds.items()
    ]


@cache
def _adjectives() -> list[tuple[str, str, re.Pattern[str]]]:
    return [one for language in languages() for one in _adjectives_in(language)]


def _adjectives_in(language: str) -> Iterator[tuple[str, str, re.Pattern[str]]]:
    pack = topic("queries", language)
    degrees = pack.get("degrees", {})
    leads, endings = (
        "|".join(f"(?P<{one}>{degrees[one]})" for one in parts if one in degrees) for parts in (_LEADS, _ENDINGS)
    )
    for name, dimension in pack.get("dimensions", {}).items():
        for sign, roots in ((">", dimension["more"]), ("<", dimension["less"])):
            yield name, sign, re.compile(rf"(?<!\S)(?:(?:{leads}) )?(?:{roots})(?:{endings})(?!\S)")
