"""The words that ask for an operation: counting, comparing, ranking, denying."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from graph.linking.dimensions import DIMENSIONS
from graph.linking.tokens import Token

_MORE = "more|greater|over|above|exceed\\w*|after|since|больше|более|свыше|после|от"
_LESS = "less|fewer|under|below|before|меньше|менее"
# Each kind is looked for on its own, so one word may be several cues. Within a kind, the first pattern wins.
_PATTERNS: dict[str, list[tuple[str, str]]] = {
    "count": [
        (
            "",
            (
                r"how many(?: times)?|how often|(?:total )?(?:number|amount|count) of(?: times)?|total number|count"
                r"|скольк\w+(?! сто)|количество|число"
            ),
        )
    ],
    "sum": [("", r"total|sum|combined|altogether|together|plus|overall|всего|сумм\w+|общ\w+|вместе|итого")],
    "avg": [("", r"average|avg|mean|средн\w+")],
    "difference": [("", r"difference|how (?:many|much) (?:more|less|fewer|\w+er)|разниц\w+|на ?сколько(?: \w+е)?")],
    "group": [("", r"per|each|every|by|по|кажд\w+")],
    "not": [
        (
            "",
            (
                r"not|no|non|never|without|except|excluding|besides|other than|apart from|outside(?: of)?|hasnt"
                r"|havent|didnt"
                r"|\w+n't|dont|doesnt|isnt|arent|cant|не|нет|без|кроме"
            ),
        )
    ],
    "or": [("", r"or|vs|versus|или")],
    "else": [("", r"else|other|еще|друг\w+")],
    "same": [("", r"same|так\w+ же|т\w+ же")],
    "between": [("", r"between|from|между|от|с")],
    "neighbour": [
        (
            ">",
            (
                r"next after|right after|after|next(?! to)|following|below|после"
                r"|следующ\w+"
            ),
        ),
        ("<", r"before|previous(?: to)?|prior to|above|перед"),
    ],
    "compare": [
        (">=", r"at least|no (?:less|fewer) than|minimum(?: of)?|min|>=|since|не меньше|не менее|от"),
        (
            "<=",
            (
                r"at most|no more than|not more than|up to|maximum(?: of)?|max|within|<=|until|не больше|не более"
                r"|не дороже|до"
            ),
        ),
        (">", rf"{_MORE}|higher|larger|bigger|>|выше"),
        ("<", rf"{_LESS}|lower|smaller|prior to|<|ниже"),
    ],
    "or beyond": [
        (
            ">=",
            (
                r"or (?:more|higher|above|over|greater|later|better)|and (?:up|over"
                r"|above)|plus"
            ),
        ),
        ("<=", r"or (?:less|fewer|lower|under|below|earlier)|and under"),
    ],
    "extreme": [
        (
            ">",
            (
                r"most|highest|largest|biggest|greatest|maximum|max|top|больше всего|наибольш\w+|максимальн\w+"
                r"|сам\w+ (?:больш|высок)\w+|чаще всего|сам\w+|топ"
            ),
        ),
        (
            "<",
            (
                r"least|lowest|smallest|fewest|minimum|min|меньше всего|наименьш\w+|минимальн\w+|сам\w+ (?:маленьк"
                r"|низк)\w+"
            ),
        ),
    ],
    "order": [("<", r"first|top|перв\w+"), (">", r"last|final|bottom|последн\w+")],
    "often": [("", r"common|frequent(?:ly)?|often|popular|appears?|times|част\w+|популярн\w+")],
    "ordinal": [("1", r"second|2 nd|втор\w+"), ("2", r"third|3 rd|трет\w+")],
    "asks": [
        (
            "person",
            (
                r"who|whom|whose|кто|кому"
                r"|че[йм]|чь\w"
            ),
        ),
        ("place", r"where|где"),
        ("time", r"when|what time|когда|во сколько"),
        ("amount", r"how much|how many|скольк\w+|почем"),
        ("thing", r"which|what|how|list|show|name|give|как\w+|что"),
    ],
    "earlier": [("", r"them|those|these|they|their|it|its|that one|ones|them all|них|их|они|он[ао]?|его|ее|него|нее")],
}
_COMPILED = {
    kind: re.compile("|".join(rf"(?<!\S)({pattern})(?!\S)" for _, pattern in options))
    for kind, options in _PATTERNS.items()
}
_ADJECTIVES = [
    (
        name,
        sign,
        re.compile(
            rf"(?<!\S)(?:(?P<lead>most|least|more|less|how|сам\w+|наиболее|наименее|более|менее) )?(?:{roots})"
            r"(?P<ending>e?st|e?r|e|ее|л?е|[ыиоая][йеяхмю]\w?|\w+ейш\w+|)(?P<all> всего| всех)?(?!\S)"
        ),
    )
    for name, dimension in DIMENSIONS.items()
    for sign, roots in ((">", dimension.more), ("<", dimension.less))
]
_OPPOSITE = {">": "<", "<": ">"}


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
        Cue(kind, *span(found), _PATTERNS[kind][(found.lastindex or 1) - 1][0])
        for kind, pattern in _COMPILED.items()
        for found in pattern.finditer(text)
    ]
    for name, sign, pattern in _ADJECTIVES:
        for found in pattern.finditer(text):
            lead, ending = found["lead"] or "", found["ending"]
            direction = _OPPOSITE[sign] if lead in ("least", "less", "наименее", "менее") else sign
            if lead == "how":
                cues.append(Cue("degree", *span(found), dimension=name))
            elif (
                found["all"]
                or ending.endswith("st")
                or "ейш" in ending
                or lead[:3] in ("mos", "lea", "сам", "наи")
                or found[0] in ("best", "worst")
            ):
                cues.append(Cue("extreme", *span(found), direction, name))
            elif lead or ending in ("r", "er", "ее", "е", "ле") or found[0] in ("better", "worse"):
                cues.append(Cue("compare", *span(found), direction, name))
    unlisted = (n for n, token in enumerate(tokens) if re.fullmatch("[a-z]{4,}est", token.text))
    cues += [Cue("extreme", n, n + 1, "?") for n in unlisted if not any(cue.start <= n < cue.end for cue in cues)]
    # "At least" ranks nothing, and "no more than" denies nothing.
    bounds = [
        cue for cue in cues if cue.kind in ("compare", "or beyond") and "=" in cue.sign and cue.end - cue.start > 1
    ]
    return [cue for cue in cues if cue in bounds or not any(one.start <= cue.start < one.end for one in bounds)]
