from collections import Counter

from core.scope import PUBLIC
from core.text.frequency import RARE, zipf
from core.text.words import WORD
from retrieval.index import Index

_TITLES_READ, _MOST_NAMES = 500, 12


def own_names(index: Index, known: str) -> list[str]:
    """The unusual names in `known` and in the public headings, which a listener would otherwise misspell."""
    found = WORD.findall(" ".join([known, *index.titles(PUBLIC, _TITLES_READ)]))
    names = Counter(word for word in found if word[0].isupper() and len(word) > 3 and zipf(word.lower()) == RARE)
    return [name for name, _ in names.most_common(_MOST_NAMES)]
