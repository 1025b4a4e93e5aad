"""What a question's own words tell about whether, and how, it concerns a photo."""

import re

from core.text import packs
from core.text.words import stems


def _any_of(*keys: str, then: str = "") -> re.Pattern[str]:
    blanks = {name: packs.pattern(f"photos.{name}").pattern for name in ("photo", "paper")}
    written = "|".join(packs.pattern(f"photos.{key}", None, **blanks).pattern for key in keys)
    return re.compile(rf"\b(?:{written})\b{then}", re.IGNORECASE)


def listed_stems(key: str) -> set[str]:
    return set(stems(" ".join(packs.listed(key))))


NAMES_THE_PHOTO = _any_of("names_the_photo")
POINTS = _any_of("points")
PERSONAL = _any_of("personal")
ABOUT_THE_BUSINESS = _any_of("personal", "business")
PRICE = _any_of("price")
FOR_ITS_MEANING = _any_of("meaning")
WHAT_IS_IT = _any_of("what_is_it", then=r"\W*$")
ALL_THE_TEXT = _any_of("all_the_text")
WRITTEN = _any_of("written")
SEEN = _any_of("seen")
UNSEEABLE = _any_of("unseeable")
_PROPERTIES = listed_stems("photos.properties")


def leans_on_the_photo(question: str) -> bool:
    """It points, or it asks for a property and does not say of what: "price?"."""
    return bool(POINTS.search(question)) or (set(stems(question)) <= _PROPERTIES and not PERSONAL.search(question))
