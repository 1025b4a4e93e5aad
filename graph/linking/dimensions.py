"""The general words of size, price, age and time, and the columns that each may mean."""

from dataclasses import dataclass
from functools import lru_cache

from core.text.quantities import CURRENCY_SIGNS
from graph.linking.tokens import keys
from graph.tables import Column


@dataclass(frozen=True)
class Dimension:
    more: str  # roots of adjectives, as a pattern
    less: str
    nouns: str  # what else a question may call it
    columns: str  # what a column may be called, the likeliest first
    units: str = ""


DIMENSIONS = {
    "size": Dimension(
        "bigg?|larg|great|room[yi]|больш|крупн|вместительн",
        "small|tin[yi]|маленьк|мелк",
        "size размер",
        "size area volume capacity sqft sqm размер площадь объем вместимость",
        "liter milliliter hectare",
    ),
    "price": Dimension(
        "expensiv|dear|pric[ei]y?|costl[yi]|доро[гж]",
        "cheap|affordabl|inexpensiv|budget|дешев",
        "price cost charge fee pay spend spent стоит стоят стоимость цена почем",
        "price cost fee fare rent rate charge tariff salary total amount цена стоимость тариф сумма",
        " ".join(CURRENCY_SIGNS.values()),
    ),
    "age": Dimension("old|eld|стар", "young|new|молод|млад|нов", "age возраст", "age возраст"),
    "time": Dimension(
        "lat|recent|поздн|позж", "earl[yi]|soon|ранн|раньш", "date дата", ("date year time start дата год время")
    ),
    "length": Dimension(
        "long|far|furth|farth|длинн|дол[гь]|дальн",
        "short|clos|near|коро[тч]|ближ",
        "length duration last длина длительность",
        "length duration runtime distance minutes hours weeks days time длина длительность расстояние",
        "minute hour week day kilometer mile",
    ),
    "height": Dimension(
        "tall|high|высо[кч]|выш", "low|short|низ[кш]|ниж", "height высота", ("height altitude elevation высота рост")
    ),
    "weight": Dimension(
        "heav[yi]|тяжел", "light|лег[кч]", ("weigh weight весит вес"), "weight mass вес масса", "gram kilogram pound"
    ),
    "speed": Dimension(
        "fast|quick|быстр", "slow|медленн", "speed скорость", "speed скорость", ("kilometer_per_hour mile_per_hour")
    ),
    "quality": Dimension(
        "good|best|better|лучш",
        "bad|worst|worse|худш|хуж",
        "rated rating",
        ("rating score stars points рейтинг оценка"),
    ),
}
_RANKS = set(keys("rank ranking position pos place место"))
_BEGINNINGS = set(keys("born birth built founded established released year рождения год"))


@lru_cache(maxsize=8192)
def fit(name: str, column: Column) -> float:
    """How likely the column is to hold this dimension; below nought where more of it is a smaller number."""
    if not column.is_ordered:
        return 0
    dimension, title = DIMENSIONS[name], keys(column.name)
    is_dated = column.kind != "number" or column.is_years
    ranks = [keys(dimension.columns).index(word) for word in title if word in keys(dimension.columns)]
    if name == "time":
        return (0.95 if ranks else 0.85) * is_dated
    if name == "age" and is_dated and column.kind != "time":
        return -0.9 if _BEGINNINGS.intersection(title) else -0.8
    if ranks and not (is_dated and name != "length"):
        return 0.95 - 0.01 * min(ranks) - 0.2 * (column.kind == "time")
    if column.unit and column.unit.split()[0] in dimension.units.split():
        return 0.85
    if name in ("quality", "height") and is_rank(column):
        return -0.7
    measures = [
        other for other in column.table.columns if other.kind == "number" and not (other.is_years or is_rank(other))
    ]
    return 0.6 if name == "size" and measures == [column] and not fit("price", column) else 0


def is_rank(column: Column) -> bool:
    return not _RANKS.isdisjoint(keys(column.name))
