"""Whether a piece of text could be the type of answer that was asked for."""

import re

from core.answers import AnswerType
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
    r"\b(?:after|before|when|during|once|since|till|if|while|soon|start|end|beginning|morning|evening|night|noon"
    r"|weekend|spring|summer|autumn|fall|winter|age|era|period|time|immediately|may|today|tomorrow|early|late)"
    r"|\b(?:после|до\b|когда|во время|сразу|утр|вечер|ноч|выходн|весн|лет|осен|зим|начал|конц|век)"
)


def could_be(expects: AnswerType, text: str) -> bool:
    text = fold(text)
    if expects is AnswerType.QUANTITY:
        return bool(_AMOUNT.search(text))
    if expects is AnswerType.DATE:
        return any(pattern.search(text) for pattern in (_AMOUNT, _TIME, CALENDAR))
    if expects is AnswerType.PERSON:
        return any(character.isalpha() for character in text)
    return True
