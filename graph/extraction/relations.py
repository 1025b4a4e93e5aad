"""Who does what to whom, by the template's wordings and their passives."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from core.text.packs import listed, pattern
from core.text.words import FUNCTION_WORDS, NEGATIONS, WORD, fold, stem, words

_SKIPPED, _PRONOUNS = listed("extraction.skipped"), listed("extraction.pronouns")
_ADVERB, _PARTICIPLE = pattern("extraction.adverb"), pattern("extraction.participle")
_LONGEST_NAME, _SLACK = 4, 3

Link = tuple[tuple[str, ...], bool]  # the stems between the two things, and whether $x comes first


def links(wordings: Sequence[str]) -> list[Link]:
    found = []
    for wording in wordings:
        between = tuple(stem(word) for word in words(re.split(r"\$[xy]", wording)[1]) if word not in _SKIPPED)
        found.append((between, wording.index("$x") < wording.index("$y")))
    return sorted(found, key=lambda link: -len(link[0]))


def direction(between: Sequence[str], known: Sequence[Link]) -> tuple[int, bool] | None:
    """Of the words between two things: how many a wording matches, and whether the first thing is its $x."""
    said = [word for word in between if word not in _SKIPPED and not _ADVERB.fullmatch(word)]
    for wanted, is_forward in known if NEGATIONS.isdisjoint(between) else ():
        for start in range(len(said)):
            if (match := _match(said, start, wanted)) and len(said) - match[0] <= _SLACK * (
                len(wanted) > 1 or wanted[0] not in FUNCTION_WORDS
            ):
                return match[0], is_forward != match[1]
    return None


def pairs(sentence: str, known: Sequence[Link], topic: str) -> Iterator[tuple[str, str]]:
    """Each $x and $y in a sentence. A pronoun stands for the topic."""
    tokens = [token for token in re.findall(rf"{WORD.pattern}|[,;:.()]", sentence) if not _ADVERB.fullmatch(token)]
    plain = list(map(fold, tokens))
    for start in range(len(tokens)):
        for wanted, is_forward in known:
            if not (match := _match(plain, start, wanted)):
                continue
            before = list(reversed(tokens[:start]))
            before = before[len(list(takewhile(lambda token: fold(token) in _SKIPPED, before))) :]
            if before and fold(before[0]) not in NEGATIONS:
                lefts = (
                    [topic]
                    if fold(before[0]) in _PRONOUNS
                    else [" ".join(reversed(name)) for name in _names(before, commas=False)]
                )
                rights = [" ".join(name) for name in _names(tokens[start + match[0] :], commas=True)]
                both = [(left, right) for left in filter(None, lefts) for right in rights]
                yield from both if is_forward != match[1] else [(right, left) for left, right in both]
            break


def _match(said: Sequence[str], start: int, wanted: tuple[str, ...]) -> tuple[int, bool] | None:
    """How many words the wording takes from here, and whether they are its passive."""
    rest = said[start : start + len(wanted) + 1]
    if not wanted or len(rest) < len(wanted):
        return None
    is_verb = wanted[0] in (
        stem(rest[0].removesuffix(ending)) for ending in ("", *listed("extraction.participle_endings"))
    )
    if not is_verb or tuple(map(stem, rest[1 : len(wanted)])) != wanted[1:]:
        return None
    is_passive = "".join(rest[len(wanted) :]) in listed("extraction.before_the_agent") and bool(
        _PARTICIPLE.fullmatch(rest[0])
    )
    return len(wanted) + is_passive, is_passive


def _names(tokens: Sequence[str], *, commas: bool) -> Iterator[list[str]]:
    """The noun phrases of a list, up to the first word that cannot be in one."""
    name: list[str] = []
    for token in [*tokens, "."]:
        word = fold(token)
        if word[0].isalnum() and word not in FUNCTION_WORDS and word not in listed("extraction.ends_a_name"):
            name.append(token)
            continue
        if name:
            yield from [name] if len(name) <= _LONGEST_NAME else []
        if word not in (*listed("extraction.joins_names"), *("," * commas)) and (
            name or word not in listed("extraction.before_a_name")
        ):
            return
        name = []
