"""Facts that follow from the operator's rules.

They are worked out at loading, and cite the rows that they follow from.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from core.text.packs import listed
from core.text.words import fold
from graph.linking.names import title_of
from graph.tables import Column, Origins, Table, no_rows
from graph.teaching import Rule
from graph.terms import Cells, Term


def columns_named(name: str, tables: Sequence[Table]) -> list[Column]:
    """`name` is a column's, or table.column."""
    table_name, _, column_name = name.rpartition(".")
    return [
        column
        for table in tables
        for column in table.columns
        if fold(column.name) == fold(name)
        or (title_of(column.name) == title_of(column_name) and title_of(table_name) in ("", title_of(table.name)))
    ]


def infer(tables: list[Table], rules: Sequence[Rule]) -> list[Column]:
    """Change the tables in place, and return the key columns of those that hold a hierarchy."""
    for rule in (rule for rule in rules if rule.kind != "inherit"):
        for column in columns_named(rule.property, tables):
            facts = list(_facts(column))
            if rule.kind == "transitive":
                _close(column)
            elif rule.kind == "symmetric":
                _add(column, [(value, subject, row) for subject, value, row in facts], column)
            else:
                turned = [(value, subject, row) for subject, value, row in facts] if rule.kind == "inverse" else facts
                _add(_target(rule, column, tables), turned, column)
    names = [*sorted(listed("tables.is_a")), *(rule.property for rule in rules if rule.kind == "inherit")]
    links = list(dict.fromkeys(column for name in names for column in columns_named(name, tables)))
    return [table.key for link in links for table in _inherit(link, tables)]


def _facts(column: Column) -> Iterator[tuple[Term, Term, int]]:
    for row, (subjects, values) in enumerate(zip(column.table.key.cells, column.cells, strict=True)):
        yield from ((subject, value, row) for subject in subjects for value in values)


def _ancestors(column: Column) -> dict[Term, list[Term]]:
    """Everything that each subject reaches, the nearest first."""
    parents = defaultdict(list)
    for subject, value, _ in _facts(column):
        parents[subject].append(value)
    found = {}
    for subject in list(parents):
        reached, seen = [subject], {subject}
        for step in reached:
            fresh = [parent for parent in dict.fromkeys(parents.get(step, ())) if parent not in seen]
            seen.update(fresh)
            reached.extend(fresh)
        found[subject] = reached[1:]
    return found


def _close(column: Column) -> None:
    reached = _ancestors(column)
    pairs = zip(column.table.key.cells, column.cells, strict=True)
    column.fill(Cells.of([reached.get(key[0], ()) if key else cell for key, cell in pairs], column.shown))


def _inherit(link: Column, tables: list[Table]) -> list[Table]:
    """What a thing says of itself overrides what its kind says: a penguin does not fly."""
    ancestors = _ancestors(link)
    kinds = {kind for reached in ancestors.values() for kind in reached}
    heirs = [table for table in tables if table is link.table or not kinds.isdisjoint(table.key.shown)]
    for table in heirs:
        for column in (
            column for column in table.columns if column not in (link, table.key) and column.name != "other name"
        ):
            known = defaultdict(list)
            for subject, value, row in _facts(column):
                known[subject].append((value, row))
            nearest = {
                subject: next((kind for kind in reached if kind in known), None)
                for subject, reached in ancestors.items()
            }
            facts = [
                (subject, *fact)
                for subject, kind in nearest.items()
                if kind is not None and subject not in known
                for fact in known[kind]
            ]
            _add(column, facts, column, link.table.key)
    _close(link)
    return heirs


def _target(rule: Rule, source: Column, tables: list[Table]) -> Column:
    if existing := columns_named(rule.other, tables):
        return existing[0]
    subject = source if rule.kind == "inverse" else source.table.key
    key = Column("name", subject.kind, Cells.of([], {}))
    column = Column(rule.other, "text" if rule.kind == "inverse" else source.kind, Cells.of([], {}))
    tables.append(Table(rule.other, source.table.file, [key, column], Origins([], no_rows(), no_rows()), key))
    return column


def _add(column: Column, facts: list[tuple[Term, Term, int]], source: Column, *others: Column) -> None:
    """Each fact is a subject, a value and the row of `source` that it follows from."""
    table = column.table
    shown = {term: text for one in (*others, source.table.key, source) for term, text in one.shown.items()}
    rows = {key[0]: row for row, key in reversed(list(enumerate(table.key.cells))) if key}
    known = {(subject, value) for subject, value, _ in _facts(column)}
    cells, added = list(column.cells), {}
    for subject, value, origin in facts:
        if (subject, value) in known:
            continue
        known.add((subject, value))
        if subject not in rows:
            rows[subject], added[subject] = len(cells), source.table.origins[origin]
            cells.append(())
        cells[rows[subject]] += (value,)
    table.origins.extend(list(added.values()))
    for each in table.columns if added else [column]:
        filled = cells if each is column else [*each.cells, *((one,) * (each is table.key) for one in added)]
        each.fill(Cells.of(filled, shown | dict(each.shown)))
