"""Whether a piece of text could be the type of answer that was asked for."""

import re

from core.answers import AnswerType, Question
from core.text.quantities import NUMBER_WORDS
from core.text.words import fold

CALENDAR = re.compile(
    r"\b(?:january|february|march|april|june|july|august|september|october|november|december"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:январ|феврал|апрел|июн|июл|сентябр|октябр|ноябр|декабр)[ьяе]"
    r"|март|август|ма[йяе]\b|понедельник|вторник|сред[аыу]м?\b|четверг|пятниц|суббот|воскресень)"
)
_AMOUNT = re.compile(
    rf"\d|\b(?:{'|'.join(NUMBER_WORDS)}|free|no|none|nothing|half|once|twice|single|both|all|most|few|several|many"
    r"|unlimited|every|each|double\w*|dozens?|hundreds?|thousands?|millions?|billions?|third|quarter|same|included"
    r"|minutes?|hours?|days?|weeks?|months?|years?|decades?|centur\w+|daily|weekly|monthly|annual\w*|lifetime|until)\b"
    r"|\b(?:бесплатн|половин|полтор|раз\b|дважды|нескольк|тысяч|миллион|сот[ен]|кажд|минут|час|день|сут|недел|месяц|год)"
)
_TIME = re.compile(
    r"\b(?:after|following|before|when|during|once|since|till|if|while|soon|start|end|beginning|morning|evening|night|noon"
    r"|weekend|spring|summer|autumn|fall|winter|age|era|period|time|immediately|may|today|tomorrow|early|late)"
    r"|\b(?:после|до\b|когда|во время|сразу|утр|вечер|ноч|выходн|весн|лет|осен|зим|начал|конц|век)"
)
# What a question asks to measure, and what the answer must then hold.
_MEASURES = [
    (re.compile(asks), re.compile(holds))
    for asks, holds in (
        (r"^how long (?:does|do|will) .*\btake", r"sec|min|h(?:ou)?r|day|week|month|year|decade|centur|night|\dh\b"),
        (
            r"\bweigh[st]?\b|how heavy|\bвес(?:ит|ят)?\b",
            r"(?:\b|\d)(?:[km]?g|lbs?|oz|kilo\w*|grams?|ton\w*|pounds?|ounces?|stone|кг|г|кило\w+|грамм\w*|тонн\w*)\b",
        ),
        (
            r"^how much (?:is|are|for)\b|^how much .*\b(?:cost|charge)|^what .*\b(?:price|fee)\b"
            r"|сколько сто[ия]т|почем",
            r"[$£€₽₹¥%]|\d[\d.,]*(?:$|[.,;)]| ?[pkmр]\b)|\b(?:free|no|nothing|included|cents?|pence|dollars?"
            r"|pounds?|euros?|ro?ubles?|rupees?|yen|\w+illion|usd|eur|gbp|chf|per ?cent|price|cost"
            r"|руб|бесплат|вход|включ|стоит)",
        ),
    )
]


def could_be(question: Question, text: str) -> bool:
    text = fold(text)
    if question.expects is AnswerType.QUANTITY:
        asked = fold(question.text)
        return bool(next((holds for asks, holds in _MEASURES if asks.search(asked)), _AMOUNT).search(text))
    if question.expects is AnswerType.DATE:
        return any(pattern.search(text) for pattern in (_AMOUNT, _TIME, CALENDAR))
    return question.expects is not AnswerType.PERSON or any(map(str.isalpha, text))
