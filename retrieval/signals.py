"""The signals that both answerers weigh, beyond those of the search."""

from collections.abc import Sequence

from core.answers import AnswerType
from core.text.answer_types import could_be
from core.text.words import words
from retrieval.agreement import is_parallel
from retrieval.hits import Hit, Term

_READ_WITHIN = 0.15  # of the best hit's score; a passage further behind is almost never the answer
_WEAKEST_RIVAL = 0.4
_PERSONAL = {"i", "i'm", "im", "my", "me", "we", "our", "you", "your"}


def shortlist(hits: Sequence[Hit], *, pairs: bool, limit: int) -> list[Hit]:
    near = (hit for hit in hits if hit.score >= hits[0].score - _READ_WITHIN)
    return [hit for hit in near if bool(hit.passage.question) == pairs][:limit]


def common_signals(hit: Hit, hits: Sequence[Hit], answer: str) -> dict[str, float]:
    query = hit.query
    question = query.question
    # A passage that makes the same claim is no rival. With a floor, a tiny bot is not sure for lack of any.
    # Nor is the rest of the section that the conversation is in.
    others = (other for other in hits if not (hit.is_near and other.is_near) and not is_parallel(hit, other))
    rival = max(_WEAKEST_RIVAL, next((other.fit for other in others), 0))
    names = {word.lower() for word in question.text.split()[1:] if word[0].isupper() or word[0].isdigit()}
    missing = [term for term in query.terms if term.stem not in hit.passage.stems]
    unmatched = max((_rarity(term) * (1 - query.likeness(term, hit.passage.stems)) for term in missing), default=0)
    return hit.signals | {
        "foreign": hit.is_foreign,
        "rival": rival,
        "lead": max(-0.3, min(0.2, hit.fit - rival)),
        "unmatched": unmatched,
        # A paraphrase misses every word. A near miss has the topic's words, and one more that is not there.
        "left over": unmatched * (hit.signals["passage coverage"] > 0) / max(1, len(query.terms) - 2),
        "title alone": bool(missing) and hit.signals["title coverage"] >= hit.signals["near passage coverage"] > 0,
        "unknown words": query.share_in([term.stem for term in query.terms if not term.indexed]),
        "words elsewhere": query.share_in([term.stem for term in missing if term.indexed]),
        "missing name": any(term.word in words(" ".join(names)) for term in missing),
        "wrong type": not could_be(question, answer),
        "fragment": question.expects is AnswerType.TOPIC,
        "yes or no": question.expects is AnswerType.YES_NO,
        "detail": min(len(query.terms), 8) / 8,
    }


def _rarity(term: Term) -> float:
    return term.weight / term.idf / 2.5


def is_casual(hit: Hit) -> bool:
    """Short, or about oneself. Such a question leaves things unsaid, and a reader takes that for a mismatch."""
    asked = words(hit.query.question.text)
    return (
        hit.query.question.near is not None
        or len(hit.query.terms) <= 2
        or len(asked) <= 4
        or asked[:2] == ["how", "to"]
        or not _PERSONAL.isdisjoint(asked)
    )
