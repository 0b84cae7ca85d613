"""Finding the columns that only number or name the rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benkar_app.data.cells import Cells, unmerged
from benkar_app.data.dataset import BACKGROUND, Dataset, RowUse, Variable, unique_names

ID = re.compile(
    r"(.* )?id|id .*|(resp|case|user|subject)\w*id|ind|α α|a a|αα|αεμ|αμ|αφμ|αμκα|unnamed 0|"
)  # the last is for #
_ID_IF_DISTINCT = re.compile(r"(respondent|case|subject|participant|code|label|name|κωδικοσ|ονομα|ετικετα)( no| 2)?")
_MOST_NAMED_ROWS = 300
_YEAR = re.compile(r"years?|date|ετοσ|ετη|χρονια|ημερομηνια")


def numbering_columns(dataset: Dataset) -> set[str]:
    """The columns whose numbers only identify the rows."""
    rows, named, running = dataset.row_use != RowUse.TOTAL, set(), set()
    numeric = [each for each in dataset.variables if each.kind == "number" and len(each.levels)]
    for variable in numeric:
        first = variable is dataset.variables[0]
        if not (variable.is_whole or (first and variable.is_called(_ID_IF_DISTINCT))):
            continue
        if not np.isfinite(variable.levels).all():
            continue
        if len(variable.levels) < 0.5 * (len(dataset) - variable.missing_count) and not first:
            continue
        numbers = variable.numbers[rows & ~np.isnan(variable.numbers)]
        if len(numbers) and _is_named_number(variable, numbers, first):
            named.add(variable.name)
        elif len(numbers) and _runs(variable, numbers, first, numeric[1:50]):
            running.add(variable.name)
    # Where most columns hold each number once, they are rankings.
    return named | (running if 2 * len(running) <= len(numeric) else set())


def is_year(variable: Variable) -> bool:
    if not (variable.kind == "number" and variable.is_called(_YEAR) and len(variable.levels)):
        return False
    return bool(variable.levels[0] >= 1800 and variable.levels[-1] <= 2100)


def _is_named_number(variable: Variable, numbers: np.ndarray, first: bool) -> bool:
    distinct = len(variable.levels) >= len(numbers)
    if variable.is_called(ID):
        return first or len(variable.levels) >= 0.9 * len(numbers)
    if variable.is_called(_YEAR):
        return is_year(variable) and len(variable.levels) >= 0.9 * len(numbers)
    bands = first and variable.is_called(BACKGROUND) and bool((np.diff(numbers) > 0).all())
    return distinct and (bands or variable.is_called(_ID_IF_DISTINCT))


def _runs(variable: Variable, numbers: np.ndarray, first: bool, others: Sequence[Variable]) -> bool:
    count, span, steps = len(numbers), np.ptp(numbers) + 1, np.diff(numbers)
    if len(variable.levels) < count:
        # A running number with a few slips. No scale of ratings is this long.
        return bool(len(variable.levels) >= 0.9 * count and count >= 20 and (steps == 1).mean() > 0.8)
    largest = max((each.levels[-1] for each in others), default=0)
    if (steps > 0).all() or (steps < 0).all():
        years = numbers.min() >= 1800 and numbers.max() <= 2100 and span <= 10 * count
        short_run_will_do = numbers.min() > 100 or (first and largest > 10)
        if (span == count and count >= (3 if short_run_will_do else 5)) or (first and years and count >= 3):
            return True
        if first and count >= 12 and span <= (20 if count >= 30 else 3) * count:
            return True
    return bool(
        (count >= 25 and span <= 1.5 * count) or (first and count >= 8 and numbers.min() >= 1000 > 10 * largest)
    )


def with_joined_labels(variables: list[Variable]) -> list[Variable]:
    """Where two columns name a table's rows only together, a first column of names such as “Male: Black”.

    The outer one may be merged over its rows, and is then filled down.
    """
    if len(variables) < 4 or not 4 <= len(variables[0].cells) <= _MOST_NAMED_ROWS:
        return variables
    outer, inner, *counts = variables
    if any(each.kind != "number" for each in counts) or any(each.cells.is_number.any() for each in (outer, inner)):
        return variables
    groups, names = ([each.cells.shown(row) for row in range(len(each.cells))] for each in (outer, inner))
    groups = unmerged(groups)
    joined = [": ".join(filter(None, pair)) for pair in zip(groups, names, strict=True)]
    nested = all(3 * len(set(filter(None, each))) <= 2 * len(joined) for each in (groups, names))
    if not groups[0] or len(set(joined)) < len(joined) or not nested:
        return variables
    title = unique_names([f"{outer.name}: {inner.name}"], [each.name for each in variables])[0]
    return [Variable(title, Cells.of(joined)), replace(outer, cells=Cells.of(groups)), inner, *counts]


def label_column(dataset: Dataset, numbering: set[str]) -> str | None:
    """The first column of names or running numbers that has a value in nearly every row."""
    for variable in dataset.variables:
        if variable.cells.is_empty.mean() > 0.2 + 1 / len(dataset):
            continue
        named = variable.is_called(ID) or variable.is_called(_ID_IF_DISTINCT)
        if variable.name in numbering or (variable.kind == "category" and named):
            return variable.name
        if variable.kind == "text":
            sample = [variable.cells.shown(row) for row in range(min(len(dataset), 50))]
            if variable is dataset.variables[0] or np.mean([len(text) for text in sample]) <= 40:
                return variable.name
    first = dataset.variables[0]
    return first.name if first.kind == "date" else None
