from collections.abc import Sequence

from retrieval.hits import Hit

_NEAR = 0.3
_MOST_TOPICS = 3


def nearest_topics(hits: Sequence[Hit]) -> list[str]:
    """FAQ questions and headings to offer. Asked word for word, each brings up its own text."""
    titles = (hit.passage.title for hit in hits if hit.score >= _NEAR and hit.passage.title)
    return list(dict.fromkeys(titles))[:_MOST_TOPICS]
