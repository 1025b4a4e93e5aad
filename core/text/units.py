"""Units as people write them, converted by Pint."""

from functools import cache
from typing import Any

from core.text.words import fold, stem

# Pint is only ever handed the names on the left, since it would evaluate anything else as an expression.
_SPELLINGS = """
millimeter: mm millimetre миллиметр мм; centimeter: cm centimetre сантиметр см; meter: m metre метр м;
kilometer: km kilometre километр км; inch: дюйм; foot: ft feet фут; yard: yd ярд; mile: mi миля;
milligram: mg миллиграмм мг; gram: g gramme грамм г гр; kilogram: kg kilo килограмм кг; metric_ton: tonne ton тонна;
ounce: oz унция; pound: lb lbs фунт; stone: ;
milliliter: ml millilitre миллилитр мл; liter: l litre литр л; gallon: gal галлон; pint: пинта;
second: sec secs секунда сек; minute: min mins минута мин; hour: h hr hrs час ч; day: день дня дней сутки суток;
week: wk неделя недель; month: месяц мес; year: yr год лет; hectare: ha гектар га; acre: акр;
bit: бит; byte: байт; kibibyte: kib кбайт килобайт кб; mebibyte: mib мбайт мегабайт мб; gibibyte: gib гбайт гигабайт гб;
tebibyte: tib тбайт терабайт тб; kilobyte: kb; megabyte: mb; gigabyte: gb; terabyte: tb;
kilobit: kbit; megabit: mbit; gigabit: gbit; kibibit: кбит килобит; mebibit: мбит мегабит;
degree_Celsius: celsius centigrade c цельсия цельсий цельсию; degree_Fahrenheit: fahrenheit f фаренгейт; kelvin:
кельвин;
kilometer_per_hour: kph kmh; mile_per_hour: mph; watt: w ватт вт; kilowatt: kw киловатт квт; horsepower: hp;
kilocalorie: kcal ккал; kilojoule: kj кдж
"""
_UNITS = {
    stem(word) if len(word) > 3 else word: name.strip()
    for name, _, words in (entry.partition(":") for entry in _SPELLINGS.split(";"))
    for word in (name.strip().lower(), *words.split())
}


def unit_named(word: str) -> str | None:
    word = fold(word).strip(".°")
    return _UNITS.get(word) or (_UNITS.get(stem(word)) if len(word) > 3 else None)


def convert(value: float, unit: str, into: str) -> float | None:
    """None where the two do not measure the same thing. Both are names that `unit_named` gave."""
    if unit == into:
        return value
    quantity = _registry().Quantity(value, unit)
    return float(f"{quantity.to(into).magnitude:.12g}") if quantity.is_compatible_with(into) else None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
