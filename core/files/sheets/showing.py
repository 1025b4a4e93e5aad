"""A cell as Excel shows it: 0.15 may be 15%, 417 may be 00417, and 250000 may be £250k."""

import operator
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache

import ironcalc

from core.files.layout.grid import Grid

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[eE][-+]|.', re.IGNORECASE)
_CONDITION = re.compile(r"\[([<>]=?|=)(-?[\d.]+)\]")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_DECIMAL_COMMA = re.compile(r"\W?\d+,(?:\d\d?|\d{4,})(?![\d,.])")
_NUDGE = 1 + 1e-14  # Excel rounds a half away from zero, and IronCalc to even


class Showing:
    """For one thread."""

    def __init__(self) -> None:
        self._grouped, self._has_decimal_commas = set[str](), False
        self._model = ironcalc.create("formats", "en", "UTC", "en")
        self._format = ""
        self.text = lru_cache(100_000, typed=True)(self._text)

    def _text(self, value: object, number_format: str) -> str:
        if value is None or number_format == ";;;":  # which hides the value
            return ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, date | time | timedelta):
            return _moment(value, number_format)
        if not isinstance(value, int | float):
            self._has_decimal_commas = self._has_decimal_commas or bool(_DECIMAL_COMMA.match(str(value)))
            return str(value)
        before, digits, after, shown = _parts(_section(number_format, value), value)
        if not digits or "?/" in digits:  # a fraction is given as its decimal, which can be compared
            return f"{before}{shown:.15g}{after}".strip() if digits or not (before + after).strip() else before.strip()
        self._model.update_cell_with_number(0, 1, 1, abs(shown) * _NUDGE)
        if digits != self._format:
            self._format, style = digits, self._model.get_cell_style(0, 1, 1)
            style["num_fmt"] = digits
            self._model.set_cell_style(0, 1, 1, style)
        number = self._model.get_formatted_cell_value(0, 1, 1).strip().removesuffix(".")
        if "#" in number:
            number = f"{abs(shown):.15g}"
        text = f"{'-' * (shown < 0 and bool(number.strip('0.')))}{before.lstrip()}{number}{after}".strip()
        self._grouped.update([text] * ("," in number))
        return text

    def settle(self, grids: Iterable[Grid]) -> None:
        """Beside texts such as "1,5 kg", a number shown as 2,500 would be taken for two and a half."""
        for grid in grids if self._has_decimal_commas and self._grouped else ():
            for number, row in enumerate(grid.cells):
                grid.cells[number] = tuple(cell.replace(",", " ") if cell in self._grouped else cell for cell in row)


def _section(number_format: str, value: float) -> tuple[list[str], bool]:
    """The part of the format that applies to this value, and whether it shows the sign by itself."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    if _CONDITION.search(number_format):
        for tokens in sections:
            condition = _CONDITION.search("".join(tokens))
            if not condition or _COMPARISONS[condition[1]](value, float(condition[2])):
                return tokens, False
    # Accounting formats show 0 as a dash, and a loss by its colour alone. Either would be misread.
    if value < 0 and len(sections) > 1 and {"(", "\\(", '"("'}.intersection(sections[1]):
        return sections[1], True
    is_worded = value == 0 and len(sections) > 2 and re.search(r'"[^\W\d]{4,}', "".join(sections[2]))
    return sections[2 if is_worded else 0], False


def _parts(section: tuple[list[str], bool], value: float) -> tuple[str, str, str, float]:
    """The text before the digits, their format, and the text after. IronCalc misplaces some currency signs."""
    tokens, is_signed = section
    places = [n for n, token in enumerate(tokens) if token in ("0", "#", "?") or token.lower() in ("general", "@")]
    start, end = (places[0], places[-1] + 1) if places else (len(tokens), len(tokens))
    while end < len(tokens) and tokens[end] in ",%.":
        end += 1
    digits = "".join(
        token if re.fullmatch(r"[0#?,.%/]|[eE][-+]", token) else f'"{_literal(token)}"' for token in tokens[start:end]
    )
    if any(token.lower() in ("general", "@") for token in tokens):
        digits = "?/"
    before, after = ("".join(map(_literal, part)) for part in (tokens[:start], tokens[end:]))
    return (
        before,
        digits.replace('""', ""),
        after,
        (abs(value) if is_signed else value) * (100 if "%" in tokens[end:] else 1),
    )


def _literal(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""  # [$£-809], or a colour
    return token.strip('"') if token[0] == '"' else token[1:] if token[0] == "\\" else "" if token[0] in "_*" else token


def _moment(value: date | time | timedelta, number_format: str) -> str:
    """Dates are written one way, since 04/03 in the operator's locale could be misread."""
    shows = re.sub(r'"[^"]*"|\[\$[^\]]*\]|am/pm', "", number_format.lower())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        whole = f"{minutes}" if "[m" in shows else f"{minutes // 60}:{minutes % 60:02}"
        return "-" * (value < timedelta()) + whole + f":{seconds:02}" * ("s" in shows)
    if isinstance(value, datetime):
        value += timedelta(milliseconds=500)
        if "h" not in shows and "y" not in shows and set(re.findall("d+|m+", shows)) in ({"ddd"}, {"dddd"}):
            return f"{value:%A}"
        if "h" not in shows and "d" not in shows and "mmm" in shows:
            return f"{value:%B %Y}" if "y" in shows else f"{value:%B}"
        if "h" in shows and not re.search("[dy]", shows):
            value = value.time()
        elif "h" not in shows or value.time() < time(0, 0, 1):
            value = value.date()
    if isinstance(value, datetime | time):
        return value.isoformat(timespec="seconds").replace("T", " ").removesuffix(":00")
    return value.isoformat()
