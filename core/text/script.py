"""A text's language, as far as its letters tell."""

from collections import Counter

from core.text.words import CYRILLIC, ENGLISH_FUNCTION_WORDS, RUSSIAN_FUNCTION_WORDS, words

OTHER = "und"


def language_of(text: str) -> str | None:
    """`en`, `ru`, OTHER, or None for a text without letters."""
    found = [word for word in words(text) if word[0].isalpha()]
    if not found:
        return None
    scripts = Counter("ru" if CYRILLIC.match(word) else "en" if word.isascii() else OTHER for word in found)
    english = sum(word in ENGLISH_FUNCTION_WORDS for word in found)
    # Russian is full of Latin product names, and English of accented ones, so function words count for more.
    russian = scripts["ru"] + 2 * sum(word in RUSSIAN_FUNCTION_WORDS for word in found)
    if scripts["ru"] and 2 * russian >= scripts["en"] + 2 * english:
        return "ru"
    foreign = scripts[OTHER] >= max(2, len(found) / 8) and scripts[OTHER] > english
    return OTHER if foreign or not scripts["en"] else "en"
