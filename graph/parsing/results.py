"""What a query's result says for or against that reading of the question."""

from dataclasses import replace

from rapidfuzz.distance import Prefix

from core.answers import AnswerType
from core.text.packs import pattern
from core.text.words import words
from graph.linking.names import SURE
from graph.linking.tokens import LIGHT, key
from graph.parsing.asking import asking_word, head
from graph.parsing.draft import Draft
from graph.running import Result, run
from graph.weekdays import weekdays_in

_SHARED_ROOT = 6  # letters


def with_result(draft: Draft, result: Result) -> Draft:
    query, linked, count = draft.query, draft.linked, len(result.values)
    wanted = [
        token
        for token, named in zip(linked.tokens, linked.affinity, strict=True)
        if any(named.get(one.column, 0) > 0.5 for one in query.outputs)
    ]
    is_plural = any(token.is_a("plural") for token in linked.tokens) or any(
        pattern("queries.plural_form").fullmatch(token.text) for token in wanted
    )
    is_listed = not query.aggregate and len(query.outputs) == 1
    is_figures = is_listed and query.outputs[0].column.kind == "number"
    # An empty cell is no reason to read the question some other way, and answer from the next column.
    is_plain = not (query.aggregate or query.extreme or result.values) and not any(
        one.via or one.column.is_remarks for one in query.outputs
    )
    is_blank = is_plain and bool(query.filters) and bool(run(replace(query, outputs=())).rows)
    is_remarked_on = _is_remarked_on(draft, result)
    return draft.noting(
        remark=-is_remarked_on,
        remark_fits=is_remarked_on,
        blank=is_blank,
        empty=not (result.rows or is_blank) and query.aggregate != "exists",
        denied=not result.rows and query.aggregate == "exists",
        several=is_listed and count > 1 and not is_plural,
        several_figures=is_figures and count > 1 and not any(one.test == "is" for one in query.filters),
        one_row_totalled=query.aggregate in ("sum", "avg") and result.size == 1,
        counted_one=query.aggregate == "count" and result.size == 1,
        tied=bool(query.extreme and is_listed and count > max(2, query.extreme.top)),
        implausible=not _is_the_kind_asked_for(draft, result),
    )


def _is_remarked_on(draft: Draft, result: Result) -> bool:
    """Whether every word that was left over is in the row's remark, as "pregnant" is in "Not during pregnancy"."""
    if ("remark", 1) not in draft.signals:
        return False
    written = words(" ".join(map(str, result.values)))
    left = [token.text for n, token in enumerate(draft.linked.tokens) if draft.is_free(n) and token.weight > LIGHT]
    return bool(left) and all(any(_is_akin(word, other) for other in written) for word in left)


def _is_akin(word: str, other: str) -> bool:
    are_days = weekdays_in(word) and weekdays_in(other)
    return bool(are_days) or key(word) == key(other) or Prefix.similarity(word, other) >= _SHARED_ROOT


def _is_the_kind_asked_for(draft: Draft, result: Result) -> bool:
    query, linked = draft.query, draft.linked
    if query.aggregate == "exists":
        return not (pattern("queries.asks_after_a_comma").search(linked.text) or _is_a_choice(draft))
    texts = list({value.text or str(value.term) for one in result.tuples for value in one if value})
    if _is_a_choice(draft) and texts:
        return len(texts) == 1 and not set(words(texts[0])).isdisjoint(words(linked.text))
    if pattern("queries.asks_for_a_year").match(linked.text):
        return all(any(map(str.isdigit, text)) for text in texts)
    # A number names a person or a place only under that very title, as with "which room" and the column Room.
    first = head(draft)
    is_titled = first is not None and any(linked.affinity[first].get(one.column, 0) >= SURE for one in query.outputs)
    wants_a_name = linked.expects in (AnswerType.PERSON, AnswerType.PLACE) and asking_word(draft) != "place"
    return not wants_a_name or is_titled or all(any(map(str.isalpha, text)) for text in texts)


def _is_a_choice(draft: Draft) -> bool:
    return bool(pattern("queries.choice").search(draft.linked.text))
