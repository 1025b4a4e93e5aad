"""What a question's own words tell about whether, and how, it concerns a photo."""

import re

from core.text.words import stems


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


_PHOTO = r"photo(?:graph)?|pic(?:ture)?|image|screenshot|scan|фот\w+|картинк\w+|сним\w+|изображени\w+|скрин\w*"
_PAPER = r"receipt|bill|invoice|label|ticket|чек\w*|квитанци\w+|этикетк\w+"

NAMES_THE_PHOTO = _any_of(
    rf"(?:the|this|that|my|these|both|in|on|на|в|эт\w+) (?:last |same )?(?:{_PHOTO})s?|(?:this|that|on the"
    rf"|эт\w+) (?:{_PAPER})"
)
POINTS = _any_of(
    r"this(?: one)?|these|those|that(?: one)?(?=\W*$| mean| cost)|it|he|she|they|them|here|это|эт[аиу]|этот"
    r"|он[аои]?|его|её|здесь|тут"
)
# The shop or the user is the subject, and no look at the picture can settle that.
_PERSONAL = (
    r"(?<!\bcan )(?<!\bcould )you(?! (?:see|think|tell|read|say))|your|(?:can|could) you(?! (?:see|tell|read|say"
    r"|describe|count))"
    r"|(?:can|could|do|should|may|will) (?:i|we)|how to|у вас|ваш\w*|вы(?! видите)|могу|можно"
)
PERSONAL = _any_of(_PERSONAL)
ABOUT_THE_BUSINESS = _any_of(
    rf"{_PERSONAL}|in stock|available|warranty|guarantee|refund\w*|deliver\w*|compatible"
    r"|в наличии|гаранти\w+|достав\w+|вернуть"
)
PRICE = _any_of(r"how much (?:is|are|does|do|for)|prices?|costs?|сколько сто[ия]т|цена|поч[её]м")
FOR_ITS_MEANING = _any_of(
    r"means?|meaning|fix|solve|wrong|help|explain|error|problem|what (?:now|(?:should|do|can) i do|to do)|why"
    r"|(?:о)?знача?[еи]т|что делать|исправить|ошибк\w+|почему|помогите"
)
WHAT_IS_IT = re.compile(
    rf"(?:what(?:'s| is| are)? (?:this|that|it|these|(?:in|on) (?:the |this |my )?(?:{_PHOTO}))|what (?:do|can) you see"
    rf"|describe(?: \w+){{0,2}}|что (?:это|тут|здесь|(?:изображено )?на (?:\w+ )?(?:{_PHOTO})|изображено)"
    rf"|опиши\w*(?: \w+)?)\W*$",
    re.IGNORECASE,
)
ALL_THE_TEXT = re.compile(
    r"what (?:does|do) (?:\w+ ){1,3}(?:say|read)|what(?:'s| is) (?:written|printed)|^(?:can you )?(?:read|transcribe)\b"
    r"|что (?:\w+ ){0,2}написано|прочита\w+|прочти",
    re.IGNORECASE,
)
WRITTEN = _any_of(
    rf"{_PAPER}|says?|written|printed|read|text|words?|numbers?(?! of)|code|name|brand|title|date|total|price"
    rf"|address|phone"
    r"|e-?mail|expir\w+|serial|model|ingredients?|amount|написано|текст|номер|код|назван\w+|дата|итог\w*|сумм\w+|цена|адрес|срок"
)
SEEN = _any_of(
    r"colou?r(?:ed|s)?|wearing|holding|doing|standing|sitting|behind|in front|left|right|background|foreground|visible"
    r"|see|shown|shape|shadow|sky|weather|animals?|m[ae]n|wom[ae]n|boys?|girls?|person|people|цвет\w*|видно|животн\w+|люд\w+"
)

_PROPERTIES = set(
    stems(
        """price cost weight weigh heavy size big model total tax vat fare date time arrival departure due number
        цена стоит вес весит размер модель сумма дата номер"""
    )
)


def leans_on_the_photo(question: str) -> bool:
    """It points, or it asks for a property and does not say of what: "price?"."""
    return bool(POINTS.search(question)) or (set(stems(question)) <= _PROPERTIES and not PERSONAL.search(question))
