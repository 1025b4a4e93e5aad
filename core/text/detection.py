"""A text's language, as far as its letters and its small words tell."""

import re
from collections import Counter

from core.text.words import CYRILLIC, ENGLISH_FUNCTION_WORDS, HAN, RUSSIAN_FUNCTION_WORDS, words

OTHER = "und"
_SCRIPTS = {
    "ja": "[\u3040-\u30ff]", "zh": f"[{HAN}]", "ko": "[\uac00-\ud7af]", "ar": "[\u0600-\u06ff]",
    "he": "[\u0590-\u05ff]", "el": "[\u0370-\u03ff]", "th": "[\u0e00-\u0e7f]", "hi": "[\u0900-\u097f]",
    "vi": "[ăđơưạ-ỹ]",
}  # fmt: skip
# None of them is an everyday English word.
_SMALL_WORDS = {
    language: frozenset(listed.split())
    for language, listed in {
        "de": (
            "der das und ist wie viel kann ich nicht eine ein wann wo für mit sie haben gibt es kostet mein zu von den"
        ),
        "es": (
            "el los las es una por para cuánto cuanto cuesta dónde donde cómo como qué que puedo tienen cuál del mi "
            "se de la en"
        ),
        "fr": "le les est une pour combien où quel quelle vous je des du avec sont puis mon et de la que en ce",
        "it": "il gli è una quanto costa dove che posso sono della di avete qual mio la del si",
        "pt": "os uma para quanto custa onde qual posso vocês não é da meu que de como em tem",
        "nl": "het een hoe hoeveel kost kan ik waar wanneer niet voor jullie zijn wat van de mijn",
        "pl": "jak ile czy gdzie kiedy jest się nie mogę na kosztuje są",
        "tr": "ne kadar nasıl nerede mi mı bir için ve bu kaç var",
        "id": "yang dan berapa apakah bagaimana saya bisa di untuk dengan apa ini adalah",
        "sv": "och är hur mycket kan jag att det inte när vad kostar",
    }.items()
}


def language_of(text: str) -> str | None:
    """A two-letter code, OTHER, or None for a text without letters."""
    found = [word for word in words(text) if word[0].isalpha()]
    if not found:
        return None
    scripts = Counter("ru" if CYRILLIC.match(word) else "en" if word.isascii() else OTHER for word in found)
    english = sum(word in ENGLISH_FUNCTION_WORDS for word in found)
    # Russian is full of Latin product names, and English of accented ones, so function words count for more.
    russian = scripts["ru"] + 2 * sum(word in RUSSIAN_FUNCTION_WORDS for word in found)
    if scripts["ru"] and 2 * russian >= scripts["en"] + 2 * english:
        return "ru"
    is_foreign = (scripts[OTHER] >= max(2, len(found) / 8) and scripts[OTHER] > english) or not scripts["en"]
    if is_foreign and (written := next((name for name, letters in _SCRIPTS.items() if re.search(letters, text)), None)):
        return written
    small = (
        {name: len(listed.intersection(found)) for name, listed in _SMALL_WORDS.items()}
        if english < len(found) / 3
        else {}
    )
    likeliest = max(small, key=small.__getitem__, default=OTHER)
    if small.get(likeliest, 0) + bool(scripts[OTHER]) > max(1, 1.5 * english) and small.get(likeliest):
        return likeliest
    return OTHER if is_foreign else "en"
