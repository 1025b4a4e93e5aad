"""Nouns that tell what kind of answer is wanted, as in "which CITY" or "what is the FEE"."""

import re

from core.answers import AnswerType
from core.text.words import CYRILLIC, fold, stem

_NOUNS = {
    AnswerType.PERSON: """person people man woman men women boy girl child president king queen emperor leader ruler
        minister governor mayor senator manager director head chief owner founder inventor creator author writer poet
        novelist playwright artist painter composer singer musician actor actress comedian character player coach
        scientist doctor teacher lawyer officer general soldier explorer astronaut philosopher architect designer
        engineer employee member wife husband son daughter father mother brother sister friend hero star celebrity
        company firm business organization organisation team group band party agency university college school
        airline manufacturer producer supplier provider department occupation profession job pope captain pseudonym
        surname nickname student resident winner speaker flyer pilot
        athlete god goddess monarch prince dictator commander secretary ambassador judge dancer detective partner
        corporation institution society club tribe family army government bank
        человек люди автор директор руководитель президент король врач тренер менеджер компания организация команда
        игрок ученый""",
    AnswerType.PLACE: """place location address city town village capital country nation state province county region
        continent island peninsula river lake sea ocean bay gulf strait canal mountain peak range volcano desert valley
        forest park street road avenue square building airport station port museum bridge floor room planet
        birthplace habitat website site border waterfall constellation hemisphere territory stadium hotel
        district borough suburb colony nationality campus office branch restaurant cathedral church landmark
        место адрес город страна столица область регион улица река озеро море гора этаж здание сайт район штат""",
    AnswerType.DATE: """date day year month week time hour century decade season birthday deadline era period
        дата день год месяц неделя время час век число""",
    AnswerType.QUANTITY: """number amount quantity total price cost fee charge fare rate salary wage income budget
        revenue worth discount deposit fine tax percentage percent fraction proportion share ratio odds chance
        probability population size length width height depth weight mass distance diameter radius circumference
        volume capacity speed velocity temperature age duration limit score frequency pressure voltage altitude
        acreage statistics
        elevation latitude longitude expectancy lifespan span code point average maximum minimum toll
        количество сумма цена стоимость плата скидка штраф процент доля размер длина ширина высота глубина вес
        расстояние площадь объем скорость температура возраст срок лимит номер население""",
    AnswerType.REASON: "reason cause purpose причина цель",
    AnswerType.MANNER: "procedure process steps instructions policy rules порядок процедура шаги инструкция правила",
    AnswerType.DEFINITION: """definition meaning difference origin history function effect impact influence motto
        significance importance
        определение значение разница отличие""",
    AnswerType.ABBREVIATION: "abbreviation acronym аббревиатура сокращение",
}

_TRADE = re.compile(r"\w{4,}(?:ist|ician|[^u]man|woman)")


def _key(noun: str) -> str:
    """English stems would make "national" a nation and "produces" a producer, so there only plurals come off."""
    return stem(noun) if CYRILLIC.match(noun) else re.sub(r"ies$", "y", noun).removesuffix("'s").removesuffix("s")


_TYPES = {_key(fold(noun)): kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}


def type_named_by(noun: str) -> AnswerType | None:
    return _TYPES.get(_key(noun)) or (AnswerType.PERSON if _TRADE.fullmatch(_key(noun)) else None)
