"""The general words of size, price, age and time, and the columns that each may mean."""

import re
from functools import lru_cache

from core.text.packs import entries
from core.text.quantities import CURRENCY_SIGNS
from core.text.words import content_words
from graph.linking.tokens import keys, keys_listed
from graph.tables import Column
from graph.weekdays import weekdays_in

_UNITS = {
    "size": ["liter", "milliliter", "hectare"],
    "price": list(CURRENCY_SIGNS.values()),
    "length": ["minute", "hour", "week", "day", "kilometer", "mile"],
    "weight": ["gram", "kilogram", "pound"],
    "speed": ["kilometer_per_hour", "mile_per_hour"],
}
_PACKS = entries("queries.dimensions")
_RANKS, _BEGINNINGS = keys_listed("rank_titles"), keys_listed("beginning_titles")
# The dimension that each of a question's nouns asks about.
NOUNS = {word: name for pack in _PACKS for name, words in pack.items() for word in keys(words["nouns"])}


def fit(name: str, column: Column) -> float:
    """How likely the column is to hold this dimension; below nought where more of it is a smaller number."""
    if not column.is_ordered:
        return 0
    title, ranks = keys(column.name), _ranks(name, column.name)
    is_dated = column.kind != "number" or column.is_years
    if name == "time":
        return (0.95 if ranks else 0.85) * is_dated - 0.15 * (column.is_years or column in column.table.hours[1::2])
    if name == "age" and is_dated and column.kind != "time":
        return -0.9 if _BEGINNINGS.intersection(title) else -0.8
    if ranks and not (is_dated and name != "length"):
        return 0.95 - 0.01 * min(ranks) - 0.2 * (column.kind == "time")
    if column.unit and column.unit.split()[0] in _UNITS.get(name, ()):
        # Beside a column that is called the price, other money is a deposit or the like.
        return 0.6 if name == "price" and any(_ranks(name, one.name) for one in column.table.columns) else 0.85
    if name == "price" and _is_unlabelled_price(column):
        return 0.85
    if name in ("quality", "height") and is_rank(column):
        return -0.7
    measures = [
        other for other in column.table.columns if other.kind == "number" and not (other.is_years or is_rank(other))
    ]
    return 0.6 if name == "size" and measures == [column] and not fit("price", column) else 0


@lru_cache(maxsize=8192)
def _ranks(name: str, title: str) -> list[int]:
    lists = [keys(pack[name]["columns"]) for pack in _PACKS if name in pack]
    return [words.index(word) for word in keys(title) for words in lists if word in words]


def _is_unlabelled_price(column: Column) -> bool:
    """In a table of rates, a column such as "High season" holds money though it shows none."""
    is_bare = column.kind == "number" and not (column.unit or column.is_years or column is column.table.stock)
    is_said = any(_ranks("price", one.name) or one.unit in _UNITS["price"] for one in column.table.columns)
    is_other = any(_ranks(name, column.name) for name in set(NOUNS.values()))
    return (
        is_bare
        and bool(_ranks("price", column.table.name) or _ranks("price", column.table.file))
        and not (is_said or is_other)
    )


def is_money(column: Column) -> bool:
    return fit("price", column) > 0


def is_variant(column: Column) -> bool:
    """A price whose title says only when it applies, as "Member" does."""
    is_a_price_list = bool(_ranks("price", column.table.name) or _ranks("price", column.table.file))
    return is_a_price_list and is_money(column) and not _ranks("price", column.name) and len(siblings(column)) > 1


def siblings(column: Column) -> list[Column]:
    """The columns that give the same figure for different cases, this one among them."""
    if column.kind == "time":
        return [other for other in column.table.hours if _without_days(other.name) == _without_days(column.name)]
    if column.kind != "number":
        return [column]
    title = {word for word in keys(re.sub(r"\(.*\)", "", column.name)) if word in NOUNS or _ranks("price", word)}
    return [
        other
        for other in column.table.columns
        if (other.kind, other.unit) == (column.kind, column.unit)
        and (
            title & set(keys(other.name))
            if title
            else is_money(column) and is_money(other) and not _ranks("price", other.name)
        )
    ] or [column]


def _without_days(title: str) -> set[str]:
    return {word for word in content_words(title) if not weekdays_in(word)}


def is_rank(column: Column) -> bool:
    return not _RANKS.isdisjoint(keys(column.name))
