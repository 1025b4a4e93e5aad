"""A question whose inner part the tables answer, and whose rest goes on to the documents."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from core.answers import Ask, Candidate, Question, Step
from core.text.words import content_words, fold
from graph.linking.linked import Linked
from graph.linking.names import POSSIBLE

_LONGEST_PHRASE, _MOST_TRIED = 4, 6  # words before the thing's name; phrases
_SURE_ENOUGH = 0.5


def in_two_parts(
    question: Question, linked: Linked, look_up: Callable[[str], Candidate | None], ask: Ask
) -> Candidate | None:
    """In "where does the author of Glass Winter live", the author's name takes the place of the phrase."""
    for start, end in list(_phrases(linked))[:_MOST_TRIED]:
        phrase = linked.text[start:end]
        inner = look_up(phrase)
        if not inner or inner.confidence < _SURE_ENOUGH or inner.conflicts or len(inner.values) != 1:
            continue
        name = inner.values[0]
        if fold(name) in fold(phrase) or not any(map(str.isalpha, name)):
            continue
        text = f"{linked.text[:start]}{name}{linked.text[end:]}"
        rest = replace(question, text=text, as_typed="", earlier=(), skips="graph")
        outer = ask(rest)
        if not outer or outer.values == inner.values or not _is_about(outer, name):
            return None
        return replace(
            outer,
            confidence=outer.confidence * inner.confidence**0.5,
            sources=tuple(dict.fromkeys((*outer.sources, *inner.sources))),
            steps=(Step("step_inner", {"phrase": phrase, "answer": name}), *outer.steps),
            evidence=outer.evidence | {"computed": 1},
        )
    return None


def _phrases(linked: Linked) -> Iterator[tuple[int, int]]:
    """Where in the text a named thing stands with a word for one of its columns, and something else is asked of it."""
    tokens = linked.tokens
    named = [
        n
        for n, columns in enumerate(linked.affinity)
        if any(how >= POSSIBLE and one.kind == "text" for one, how in columns.items())
    ]
    for mention in linked.mentions:
        spans = [(n, mention.end) for n in named if 0 < mention.start - n <= _LONGEST_PHRASE and n]
        spans += [(mention.start, n + 1) for n in named if n == mention.end]  # "Glass Winter's author"
        for first, last in spans:
            outside = [*tokens[:first], *tokens[last:]]
            is_asked = any(cue.sign != "thing" and not first <= cue.start < last for cue in linked.of("asks"))
            if is_asked or any(token.weight for token in outside):
                yield tokens[first - bool(first and tokens[first - 1].is_a("article"))].start, tokens[last - 1].end


def _is_about(answer: Candidate, name: str) -> bool:
    source = answer.sources[0]
    return set(content_words(name)) <= set(content_words(f"{source.title} {source.context}"))
