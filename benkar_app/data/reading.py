"""From a file, the clipboard or a DataFrame to a Dataset."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from benkar_app.data.dataset import Dataset, Variable, unique_names
from benkar_app.data.frames import cells_of, variables_of
from benkar_app.data.grid import Grid, ImportOptions
from benkar_app.data.identifiers import with_joined_labels
from benkar_app.data.layout import find_table
from benkar_app.data.numbers import read_numbers
from benkar_app.data.statistical_files import read_statistical_file
from benkar_app.data.text_files import read_text, read_text_file
from benkar_app.data.totals import mark_total_rows
from benkar_app.data.workbooks import read_workbook
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

TEXT = (".csv", ".tsv", ".txt", ".tab", ".dat")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
STATISTICAL = (".sav", ".zsav", ".dta")


@dataclass(frozen=True)
class Imported:
    dataset: Dataset
    options: ImportOptions  # what was used, whether given or worked out
    sheets: tuple[str, ...] = ()


def read(source: Path | str, options: ImportOptions | None = None, progress: Progress | None = None) -> Imported:
    """Read a file (a Path) or pasted text (a str). A file with an unknown ending is taken for text."""
    options, progress = options or ImportOptions(), progress or Progress()
    if isinstance(source, str):
        return _from_grid(read_text(source, options, progress), _("Pasted table"), None)
    imported = _read_file(source, options, progress)
    given = [f"--{name.replace('_', '-')}={value}" for name, value in vars(options).items() if value is not None]
    return replace(imported, dataset=replace(imported.dataset, arguments=(source.name, *given)))


def _read_file(source: Path, options: ImportOptions, progress: Progress) -> Imported:
    progress.begin(_("Reading {name}").format(name=source.name))
    try:
        if not source.is_dir() and not source.stat().st_size:
            raise InputError(_("The file is empty."), "empty")
        if source.suffix.lower() in STATISTICAL:
            return Imported(_dataset(read_statistical_file(source, options), source.name, source), options)
        reader = read_workbook if source.suffix.lower() in WORKBOOKS else read_text_file
        grid = reader(source, options, progress)
    except OSError as error:
        raise cannot_open(source, error) from error
    progress.begin(_("Reading the values"))
    name = f"{source.name} [{grid.options.sheet}]" if len(grid.sheets) > 1 else source.name
    return _from_grid(grid, name, source)


def cannot_open(path: Path, error: OSError) -> InputError:
    return InputError(_("{name} cannot be opened: {cause}.").format(name=path, cause=error.strerror or error), "open")


def from_frame(frame: "pd.DataFrame") -> tuple[Dataset, str | None]:
    """Return the dataset and, if the frame's index holds labels, the name of the column made from it."""
    variables, index = variables_of(frame), frame.index
    if index.name is None and index.dtype.kind in "iu" and (index == np.arange(len(index))).all():
        return _dataset(variables, "DataFrame", None), None
    name = unique_names([str(index.name or _("Label"))], [variable.name for variable in variables])[0]
    return _dataset([Variable(name, cells_of(index.to_flat_index().to_series())), *variables], "DataFrame", None), name


def _from_grid(grid: Grid, name: str, source: Path | None) -> Imported:
    found = find_table(grid)
    corner = unique_names([_("Label")], found.names) if found.header_row and not found.names[0] else []
    names = unique_names([*corner, *found.names[len(corner) :]])
    usual = "." if grid.options.separator == "," else None
    columns, decimal = read_numbers(found.columns, names, grid.options.decimal, usual)
    variables = with_joined_labels([Variable(*pair) for pair in zip(names, columns, strict=True)])
    dataset = _dataset(variables, name, source, tuple(found.notes))
    return Imported(dataset, replace(grid.options, header_row=found.header_row, decimal=decimal), grid.sheets)


def _dataset(variables: list[Variable], name: str, source: Path | None, notes: tuple[str, ...] = ()) -> Dataset:
    if not variables or not len(variables[0].cells):
        raise InputError(_("The table has no rows of data."), "empty")
    return Dataset(tuple(variables), mark_total_rows(variables), name, source and source.resolve(), notes)
