"""One table, in random layouts and formats, gives the same lookups, sums and rankings."""

import os
import random

import pytest

from core.files.formats import read_file
from core.files.perception import Perception
from graph.loading.assembling import assemble
from graph.loading.filed import Filed
from tests.table_writers import WRITERS, Drawing

SEEDS = range(int(os.environ.get("LAYOUT_SEEDS", "12")))
NAMES = "Wren Otter Heron Kestrel Badger Total Stoat Plover Dipper Marten Linnet Vole Pipit Curlew".split()
GROUPS = ["North", "Lakeside", "Old Town"]
TITLES = ["Cabin", "Low Weekday", "Low Weekend", "High Weekday", "High Weekend"]
TOTAL_LABELS = ["Total", "Subtotal", "Altogether", "Gesamt", "Всего", "All of them"]


def drawn(chance, suffix):
    """The rates in pence by cabin, and a drawing of them."""
    rates = {
        name: [chance.randrange(2000, 150_000) for _ in range(4)]
        for name in chance.sample(NAMES, chance.randint(6, 12))
    }
    label = chance.choice([one for one in TOTAL_LABELS if one.isascii() or suffix != "pdf"])

    def line(name, pence):
        return [name, *(f"£{one / 100:,.2f}" for one in pence)]

    def total(name, members):
        return line(name, map(sum, zip(*(rates[member] for member in members), strict=True)))

    names, layout = list(rates), chance.choice(["plain", "band", "turned", "sections", "groups"])
    groups = {group: names[n :: len(GROUPS)] for n, group in enumerate(GROUPS)}
    drawing, has_subtotals = Drawing([TITLES]), chance.random() < 0.6
    if layout == "band":
        drawing.rows = [["Cabin", "Low", "", "High", ""], ["", "Weekday", "Weekend", "Weekday", "Weekend"]]
        drawing.merges = [(0, 0, 1, 0), (0, 1, 0, 2), (0, 3, 0, 4)]
    drawing.bold = set(range(len(drawing.rows))) if chance.random() < 0.5 and layout != "turned" else set()
    if layout == "turned":
        drawing.rows = [
            ["Cabin", *names],
            *(line(f"{TITLES[n + 1]} price", [rates[one][n] for one in names]) for n in range(4)),
        ]
    elif layout == "sections":
        for group, members in groups.items():
            drawing.rows += [[group], *(line(name, rates[name]) for name in members)]
            drawing.rows += [total(f"{label} {group}", members)] * has_subtotals
    elif layout == "groups":
        drawing.rows = [["Site", *TITLES]]
        for group, members in groups.items():
            drawing.merges.append((len(drawing.rows), 0, len(drawing.rows) + len(members) - 1, 0))
            drawing.rows += [[group * (not n), *line(name, rates[name])] for n, name in enumerate(members)]
            drawing.rows += [[f"{group} {label}", *total("", members)]] * has_subtotals
    else:
        for name in names:
            drawing.rows += [[]] * (chance.random() < 0.1) + [line(name, rates[name])]
    if layout != "turned" and chance.random() < 0.5:
        drawing.rows += [[]] * (chance.random() < 0.3) + [
            [label, *total("", names)] if layout == "groups" else total(label, names)
        ]
    return rates, surrounded(chance, drawing, is_a_sheet=suffix in ("csv", "tsv", "xlsx", "xls", "ods"))


def surrounded(chance, drawing, is_a_sheet):
    other = [["Extra", "Fee"], ["Firewood", "8"], ["Late leaving", "25"], ["Dog", "15"]]
    above = chance.choice([[], [["Rates"]], [["Rates"], []], [["Rates"], ["Updated:", "2026-04-30"], []], [*other, []]])
    below = chance.choice([[], [["* Linen is included"]], [[], ["Prices include tax."]], [[], ["Extras"], *other]])
    rows, shift = [*above, *drawing.rows, *below], chance.randint(0, 2) * is_a_sheet
    if is_a_sheet and chance.random() < 0.3:
        rows, top = Drawing(rows).padded(), len(above)
        beside = chance.choice([other, [["Ask us about longer stays."]]])
        rows[top : top + len(beside)] = [[*row, "", *more] for row, more in zip(rows[top:], beside, strict=False)]
    return Drawing(
        [[""] * shift + row if row else [] for row in rows],
        [
            (top + len(above), left + shift, bottom + len(above), right + shift)
            for top, left, bottom, right in drawing.merges
        ],
        {row + len(above) for row in drawing.bold},
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("suffix", WRITERS)
def test_layout_and_format_change_no_answer(tmp_path, suffix, seed):
    rates, drawing = drawn(random.Random(f"{suffix} {seed}"), suffix)
    WRITERS[suffix](path := tmp_path / f"rates.{suffix}", drawing)
    sheets = [block.sheet for block in read_file(path, Perception(None, None)) if block.sheet]
    [table] = assemble([Filed(sheet, path.name, "") for sheet in sheets if "Cabin" in sheet.header], ())
    cabins = [table.column("Cabin").text(row) for row in range(len(table.origins))]
    for number, title in enumerate(TITLES[1:]):
        [column] = [column for column in table.columns if column.name.startswith(title)]
        read = [(cabin, round(100 * value)) for cabin, (value,) in zip(cabins, column.cells, strict=True)]
        expected = {name: pence[number] for name, pence in rates.items()}
        assert dict(read) == expected
        assert sum(pence for _, pence in read) == sum(expected.values())
        assert [name for name, _ in sorted(read, key=lambda pair: pair[::-1])] == sorted(
            rates, key=lambda name: (expected[name], name)
        )
