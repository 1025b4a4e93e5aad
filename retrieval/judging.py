"""What the reader and the judge make of one English passage."""

import re
from bisect import bisect
from math import exp, log

from core.answers import AnswerType, Question
from core.models.reader import Reader
from core.models.t5 import T5
from core.text import packs
from core.text.words import words
from retrieval.excerpts import denial_over, for_models, is_listed, window
from retrieval.hits import Hit

_HOLDS_THE_ANSWER = (
    "Passage: {passage}\n\n{earlier}Question: {question}\n\n"
    "Does the passage contain the answer to the question? Answer yes or no."
)
# Asked the same of a yes-or-no question, the model takes a passage that says no for one that says nothing.
_YES_OR_NO = (
    "{passage}\n\n{earlier}Based on the paragraph above, answer the question: {question}?\n\n"
    "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
)
_WIDEST_MARGIN = 12
_TRUSTED_MARGIN = -4  # below it the reader's span is noise


def read(question: Question, hit: Hit, reader: Reader) -> None:
    start, end = window(hit)
    preface = f"{hit.passage.title}. " * (hit.signals["title coverage"] > 0 or bool(question.thread))
    found = reader.read(_as_written(question.text), re.sub(r"\s", " ", hit.passage.text[start:end]), preface)[:1]
    margin = max(-_WIDEST_MARGIN, min([_WIDEST_MARGIN, *(span.margin for span in found)]))
    # "No answer" from the reader means most for an impersonal question whose words the passage has.
    covered, impersonal = hit.signals["coverage"], packs.listed("requests.personal").isdisjoint(words(question.text))
    hit.signals |= {"read": True, "read, covered": covered, "read, impersonal": impersonal, "margin": margin}
    hit.signals |= {"margin, covered": margin * covered, "margin, impersonal": margin * impersonal}
    hit.signals["sign, covered"] = covered * max(-_WIDEST_MARGIN / 4, min(_WIDEST_MARGIN / 4, margin))
    if not found or margin <= _TRUSTED_MARGIN:
        return
    answer = (start + found[0].start, start + found[0].end)
    sentence = max(0, bisect([left for left, _ in hit.passage.spans], answer[0]) - 1)
    # In a list the reader often slips a line, so there it must agree with the search.
    if sentence == hit.best or not is_listed(hit.passage.text, answer[0]):
        hit.answer = answer
        hit.sentence_scores[sentence] = hit.sentence_scores.max() + 1


def judge(question: Question, hit: Hit, model: T5) -> None:
    earlier = f"Earlier question: {question.history}\n" if question.thread and not question.background else ""
    blanks = {"passage": for_models(hit), "earlier": earlier}
    asked = f"{question.background} {question.text}".strip()
    if question.expects is AnswerType.YES_NO:
        chances = model.first_words(_YES_OR_NO.format(question=asked.rstrip("?"), **blanks), ("yes", "no", "it"))
        total = sum(map(exp, chances.values()))
        yes, no = exp(chances["yes"]) / total, exp(chances["no"]) / total
        hit.signals |= {
            "yes or no": True,
            "settles it": log(yes + no) + log(total) - chances["it"],
            "yes": yes,
            "no": no,
        }
        if denial_over(hit.passage, hit.passage.spans[hit.best][0]):
            hit.signals["yes"] = 0  # what is listed there is never a yes
    else:
        odds = model.log_odds(_HOLDS_THE_ANSWER.format(question=asked, **blanks))
        hit.signals |= {"judge": odds, "judge, covered": odds * hit.signals["coverage"]}


def _as_written(text: str) -> str:
    """The reader has only ever seen questions with a capital letter and a question mark."""
    text = re.sub(r"\bi\b", "I", text.strip(" ?!."))
    return f"{text[:1].upper()}{text[1:]}?"
