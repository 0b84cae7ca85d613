"""Edits. Each returns a new Dataset, so undoing one is just going back to the old."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

import numpy as np
import pyarrow as pa

from benkar_app.arrays import Floats, Ints, Mask
from benkar_app.data import limits
from benkar_app.data.cells import Cells, format_number, text_array
from benkar_app.data.cleaning import checked_numbers
from benkar_app.data.dataset import Dataset, RowUse, Variable, unique_names
from benkar_app.data.numbers import Readings
from benkar_app.errors import InputError
from benkar_app.i18n import _, local


def typed(texts: Sequence[str], decimal: str) -> Cells:
    """What someone typed. Where a number could be read in two ways, their own `decimal` mark decides."""
    return Readings.of(Cells.of_text(text_array(texts))).read(decimal)


def pasted_block(text: str, decimal: str) -> list[Cells]:
    """The columns of a block that was copied from a spreadsheet."""
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t")) or [[""]]
    return [typed(column, decimal) for column in zip_longest(*(row or [""] for row in rows), fillvalue="")]


def paste(dataset: Dataset, rows: Ints, column: int, block: Sequence[Cells]) -> Dataset:
    """Put the columns of `block` into `rows`, from `column` on. The table grows if they do not fit."""
    if (short := int(rows.max()) + 1 - len(dataset)) > 0:
        dataset = insert_rows(dataset, len(dataset), short)
    while len(dataset.variables) < column + len(block):
        dataset = insert_column(dataset, len(dataset.variables), "")
    pairs = zip(dataset.variables[column:], block, strict=False)
    return dataset.with_variables(*(replace(each, cells=each.cells.put(rows, cells)) for each, cells in pairs))


def _blank(count: int) -> Cells:
    return Cells.of_numbers(np.full(count, np.nan))


def insert_rows(dataset: Dataset, at: int, count: int = 1) -> Dataset:
    limits.check_shape(len(dataset) + count, len(dataset.variables))
    variables = tuple(
        replace(each, cells=Cells.join((each.cells[:at], _blank(count), each.cells[at:]))) for each in dataset.variables
    )
    return replace(dataset, variables=variables, row_use=np.insert(dataset.row_use, at, np.zeros(count, np.int8)))


def delete_rows(dataset: Dataset, rows: Ints) -> Dataset:
    kept = np.delete(np.arange(len(dataset)), rows)
    if not len(kept):
        raise InputError(_("A table needs at least one row."), "edit")
    variables = tuple(replace(variable, cells=variable.cells[kept]) for variable in dataset.variables)
    return replace(dataset, variables=variables, row_use=dataset.row_use[kept])


def use_rows(dataset: Dataset, rows: Ints | Mask, use: RowUse) -> Dataset:
    row_use = dataset.row_use.copy()
    row_use[rows] = use
    # Once a row has been put back, the filters no longer describe who is in.
    restored = ((dataset.row_use == RowUse.FILTERED_OUT) & (row_use == RowUse.ACTIVE)).any()
    return replace(dataset, row_use=row_use, filters=() if restored else dataset.filters)


def keep_only(dataset: Dataset, rows: Mask, rule: str) -> Dataset:
    """Filter every other active row out. `rule` says in words who stays."""
    dataset = replace(dataset, filters=(*dataset.filters, rule))
    return use_rows(dataset, ~rows & (dataset.row_use == RowUse.ACTIVE), RowUse.FILTERED_OUT)


def insert_column(dataset: Dataset, at: int, name: str, cells: Cells | None = None) -> Dataset:
    limits.check_shape(len(dataset), len(dataset.variables) + 1)
    new = Variable(unique_names([name or f"V{at + 1}"], dataset.names)[0], cells or _blank(len(dataset)))
    return replace(dataset, variables=(*dataset.variables[:at], new, *dataset.variables[at:]))


def delete_columns(dataset: Dataset, names: Iterable[str]) -> Dataset:
    gone = set(names)
    if gone >= set(dataset.names):
        raise InputError(_("A table needs at least one column."), "edit")
    return replace(dataset, variables=tuple(variable for variable in dataset.variables if variable.name not in gone))


def rename_column(dataset: Dataset, old: str, new: str) -> Dataset:
    if not new or (new != old and new in dataset):
        raise InputError(_("A column needs a name that no other column has."), "edit")
    variables = tuple(replace(each, name=new) if each.name == old else each for each in dataset.variables)
    return replace(dataset, variables=variables)


def declare_missing(dataset: Dataset, codes: Mapping[str, Iterable[float]], real: bool = False) -> Dataset:
    """Add codes for "no answer", by variable; with `real`, record that they are answers after all."""
    changed = []
    for name, values in codes.items():
        variable = dataset[name]
        if real:
            changed.append(replace(variable, real_codes=tuple(sorted({*variable.real_codes, *values}))))
        else:
            changed.append(replace(variable, missing_codes=tuple(sorted({*variable.missing_codes, *values}))))
    return dataset.with_variables(*changed)


def treat_as(dataset: Dataset, names: Iterable[str], categories: bool) -> Dataset:
    return dataset.with_variables(*(replace(dataset[name], as_categories=categories) for name in names))


def map_answers(dataset: Dataset, names: Iterable[str], numbers: Mapping[str, float]) -> Dataset:
    """Give answers in words their numbers (NaN for no answer). The words stay, as value labels."""
    changed = []
    for variable in (dataset[name] for name in names):
        codes, answers = variable.categories
        mapped = np.array([answer in numbers for answer in answers] + [False])[codes] & variable.cells.is_word
        values = np.array([numbers.get(answer, np.nan) for answer in answers])
        cells = variable.cells.put(np.flatnonzero(mapped), Cells.of_numbers(values[codes[mapped]]))
        labels = {numbers[answer]: answer for answer in answers if not np.isnan(numbers.get(answer, np.nan))}
        changed.append(replace(variable, cells=cells, value_labels=labels | variable.value_labels))
    return dataset.with_variables(*changed)


def reverse_scale(dataset: Dataset, names: Iterable[str], low: float, high: float) -> Dataset:
    """`low` becomes `high` and `high` becomes `low`. Values off the scale, such as missing codes, stay."""
    changed = []
    for variable in (dataset[name] for name in names):
        rows = np.flatnonzero((variable.numbers >= low) & (variable.numbers <= high))
        cells = variable.cells.put(rows, Cells.of_numbers(low + high - variable.numbers[rows]))
        labels = {
            (low + high - value if low <= value <= high and value not in variable.missing_codes else value): text
            for value, text in variable.value_labels.items()
        }
        changed.append(
            replace(variable, cells=cells, value_labels=labels, reversals=(*variable.reversals, (low, high)))
        )
    return dataset.with_variables(*changed)


def equal_count_cuts(numbers: Floats, bands: int) -> Floats:
    """Values from which each band but the first begins. Ties can leave fewer bands than were asked for."""
    present = numbers[np.isfinite(numbers)]
    cuts = np.unique(np.quantile(present, np.arange(1, bands) / bands, method="higher")) if len(present) else present
    return cuts[cuts > present.min(initial=np.inf)]


def suggested_cuts(numbers: Floats) -> Floats:
    """The quartiles, with no more decimals than it takes to tell them well apart: they go into every label."""
    cuts = equal_count_cuts(numbers, 4)
    gap = np.diff(cuts, prepend=np.nanmin(numbers, initial=np.inf)).min(initial=np.inf)
    return cuts.round(max(0, 1 - int(np.floor(np.log10(gap))))) if np.isfinite(gap) else cuts


def bands_of(numbers: Floats, cuts: Floats) -> tuple[Ints, list[str]]:
    """Each number's band (−1 for none), and the bands' names. A band includes its lower end."""
    ends, names = [local(format_number(float(f"{cut:.6g}"))) for cut in cuts], [_("all")]
    if ends:
        inner = [_("{low} to under {high}").format(low=low, high=high) for low, high in pairwise(ends)]
        names = [_("under {high}").format(high=ends[0]), *inner, _("{low} or more").format(low=ends[-1])]
    return np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers, side="right")), names


def cut_into_bands(dataset: Dataset, name: str, cuts: Floats) -> Dataset:
    """Add a column of bands after `name`."""
    numbers = checked_numbers(dataset, "", dataset[name], np.ones(len(dataset), bool))
    codes, names = bands_of(numbers, np.unique(cuts))
    cells = Cells(np.where(codes < 0, np.nan, codes + 1), text_array(names).take(pa.array(codes, mask=codes < 0)))
    at = dataset.names.index(name) + 1
    dataset = insert_column(dataset, at, _("{name} (bands)").format(name=name), cells)
    labels = {float(code): text for code, text in enumerate(names, 1)}
    return dataset.with_variables(replace(dataset.variables[at], value_labels=labels, as_categories=True))


def transpose(dataset: Dataset, label: str, columns: Sequence[str]) -> Dataset:
    """`columns` become the rows, and the active rows become the columns."""
    rows = np.flatnonzero(dataset.row_use == RowUse.ACTIVE)
    if not len(rows) or not columns:
        raise InputError(_("There are no active rows or columns to transpose."), "edit")
    limits.check_shape(len(columns), len(rows) + 1)
    parts = []
    for variable in (dataset[name] for name in columns):
        coded = np.flatnonzero(variable.is_missing & variable.cells.is_number)
        parts.append(variable.cells.put(coded, _blank(len(coded)))[rows])
    cells, steps = Cells.join(parts), np.arange(len(columns)) * len(rows)
    names = dataset.labels(label).take(rows).to_pylist()
    table = _new_table(dataset, _("Variable"), columns, names, [cells[steps + row] for row in range(len(rows))])
    return replace(table, notes=(*dataset.notes, _("The table was transposed.")))


def cross_tabulate(dataset: Dataset, down: str, across: str, weights: str = "") -> Dataset:
    """Count the active rows by two variables. Rows that lack either, or a weight, are not counted."""
    (row_codes, row_names), (column_codes, column_names) = dataset[down].categories, dataset[across].categories
    limits.check_shape(len(row_names), len(column_names) + 1)
    active = dataset.row_use == RowUse.ACTIVE
    each = checked_numbers(dataset, "", dataset[weights], active) if weights else np.ones(len(dataset))
    counted = active & (row_codes >= 0) & (column_codes >= 0) & ~np.isnan(each)
    if not counted.any():
        raise InputError(_("No row has an answer to both variables."), "edit")
    counts = np.zeros((len(column_names), len(row_names)))
    np.add.at(counts, (column_codes[counted], row_codes[counted]), each[counted])
    note = _("{down} × {across}: {counted:,} of {rows:,} rows were counted.")
    note = note.format(down=down, across=across, counted=counted.sum(), rows=len(dataset))
    if (counts % 1).any():  # tests need whole counts, of about as many as were asked
        counts = np.rint(counts * counted.sum() / counts.sum())
        note += " " + _("The weighted counts were scaled to that number, and rounded.")
    elif weights:
        note += " " + _("Counts and shares are weighted.")
    table = _new_table(dataset, down, row_names, column_names, [Cells.of_numbers(column) for column in counts])
    return replace(table, notes=(note,))


def _new_table(old: Dataset, corner: str, rows: Sequence[str], names: Sequence[str], columns: list[Cells]) -> Dataset:
    labels: pa.Array = text_array(rows)
    pairs = zip(unique_names([corner, *names]), [Cells.of_text(labels), *columns], strict=True)
    return replace(old, variables=tuple(Variable(*pair) for pair in pairs), row_use=np.zeros(len(rows), np.int8))
