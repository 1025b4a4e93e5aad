"""Telling "has my refund gone through?" from "how do refunds work?". No document knows the first."""

import re

from core.text.words import words

_CASE = (
    r"(?:order|parcel|package|delivery|shipment|item|refund|return|payment|money|transfer|invoice|bill|booking"
    r"|reservation|appointment|application|request|ticket|claim|case|account|subscription|membership|repair|result"
    r"|grade|balance|deposit|card|plan|trial|contract|complaint|payout|purchase|stuff)s?"
)
_MINE = rf"(?:my|our) (?:\w+ ){{0,2}}?{_CASE}"
_DONE = r"(?:\w{3,}ed|been|gone|go through|come|sent|paid|ready|due|active|out|in|still|yet|already|on (?:its|the) way)"
_RU_CASE = (
    r"(?:заказ|посылк|доставк|возврат|платеж|оплат|деньг|денег|перевод|счет|брон|запис|заявк|заявлен|обращен"
    r"|абонемент|подписк|ремонт|результат|баланс|карт|договор|тариф|долг|задолженност)\w*"
)
_RU_MY = r"(?:мо[йяеию]|мое\w+|мои\w+|у меня|мне)"
_OWN_CASE = re.compile(
    "|".join(
        (
            rf"\bwhere(?:'?s| is| are) {_MINE}\b",
            rf"\b(?:status|update|news|progress) (?:of|on|for|about) (?:my|our)\b|\b{_MINE} status\b",
            rf"^(?:hi |so )?(?:has|have|did|is|was|are|were) {_MINE} (?:\w+ )?{_DONE}(?: \w+)?(?: yet| already)?$",
            r"^(?:hi |so )?(?:has|have|did) (?:my|our) .*\b(?:yet|already|been|shipped|arrived?|through)\b",
            rf"\b(?:when(?:'?s| is| will| does)|what time is|what day is) {_MINE}\b(?! \w* ?if)",
            r"\bwhen (?:is|will) my .*\b(?:arriv\w+|coming|come|here|delivered|ready|shipped)\b",
            r"\b(?:did|have) (?:you|i) (?:\w+ )?(?:get|got|receive|ship|send|sent|pay|paid|\w{3,}ed) my\b",
            r"\bwhat(?:'?s| is) my (?:\w+ )?(?:balance|status|grade|result|bill|plan|number)\b",
            r"\b(?:balance|credit|left) (?:on|of|in) my\b|^(?:which|what) \w+ (?:have i been|did i get|was i)\b",
            r"\bhow (?:much|many) .*\b(?:do i (?:still |currently )?(?:owe|have left)|have i\b|left (?:on|in) my)",
            r"\b(?:which|what) \w+ am i on\b|\bam i (?:still )?(?:booked|enrolled|registered|subscribed|approved)\b",
            r"\b(?:order|parcel|booking|ticket|application|invoice|claim) (?:no |number )?[a-z]{0,3} ?\d{4,}",
            rf"\b(?:где|что с|что там с|как там|статус|когда) (?:\w+ )?{_RU_MY} (?:\w+ )?{_RU_CASE}",
            rf"\b(?:прош|дош|приш|поступ|зачисл|одобр|приня|готов|отправ|актив|оформ)\w* (?:ли )?{_RU_MY} {_RU_CASE}",
            rf"^(?:а )?мо[йяеи] {_RU_CASE} (?:уже |еще )?(?:прош|дош|приш|поступ|одобр|приня|готов|отправ|актив|дейст)",
            r"\b(?:сколько|какой|какая) (?:\w+ ){0,2}у меня (?:\w+ ){0,2}(?:остал|на счет|баланс|долг|задолж|тариф)",
            r"\bсколько (?:\w+ ){0,2}осталось (?:у меня|на моем|на моей)|\bсколько я долж\w+$|^(?:какой )?мой баланс",
            r"\b(?:заказ|заявк|посылк|обращени)\w* (?:номер )?\d{4,}",
        )
    )
)
_ASKS_HOW = re.compile(r"\bhow (?:do|can|to|should)\b|\b(?:can|could) i\b|\bif\b|\bкак (?!там)|\b(?:если|можно)\b")


def is_about_own_case(text: str) -> bool:
    plain = " ".join(words(text))
    return bool(_OWN_CASE.search(plain)) and not _ASKS_HOW.search(plain)
