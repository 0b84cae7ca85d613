"""The data with its classes, as a workbook, a CSV file or an SPSS file."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benkar_app.analysis.result import Analysis
from benkar_app.analysis.tables.model import Table, data_column
from benkar_app.data.cells import Cells, text_array
from benkar_app.data.dataset import Dataset, Variable, unique_names
from benkar_app.errors import InputError
from benkar_app.files import refuse_source, replacing
from benkar_app.i18n import _, decimal_mark
from benkar_app.progress import Progress

SUFFIXES = (".xlsx", ".csv", ".sav")
_SPSS_WORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def with_classes(dataset: Dataset, analysis: Analysis | None, spelled: bool = False) -> list[Variable]:
    """Every row and column of the data. Rows that were set aside have no class.

    With `spelled`, for a file that has no value labels, classes that have names get columns of those too.
    """
    titles = unique_names(each.marked(each.name) for each in dataset.variables)
    given = [
        replace(each, name=title, label=each.label and each.marked(each.label), reversals=())
        for each, title in zip(dataset.variables, titles, strict=True)
    ]
    if analysis is None:
        return given
    added, labels = [], {float(number): name for number, name in enumerate(analysis.class_names, 1)}
    names = unique_names(["FACOR", "DIS", _("Probability")], dataset.names)
    for name, values in zip(names, (analysis.classes, analysis.nearest, analysis.max_probability), strict=True):
        column = np.full(len(dataset), np.nan)
        column[analysis.clean.rows] = values
        added.append(Variable(name, Cells.of_numbers(column), value_labels={} if name == names[2] else labels))
    if spelled and analysis.class_names != analysis.class_codes:
        titles = unique_names([_("{name} name").format(name=each) for each in names[:2]], [*dataset.names, *names])
        for title, numbered in zip(titles, added[:2], strict=True):
            codes = np.nan_to_num(numbered.numbers).astype(np.intp)
            added.append(Variable(title, Cells.of_text(text_array([None, *analysis.class_names]).take(codes))))
    return [*given, *added]


def save_data(path: Path, dataset: Dataset, analysis: Analysis | None, progress: Progress) -> None:
    refuse_source(path, dataset.source)
    progress.begin(_("Saving {name}").format(name=path.name))
    is_spss = path.suffix.lower() == ".sav"
    variables = with_classes(dataset, analysis, spelled=not is_spss)
    if is_spss:
        with replacing(path) as draft:
            _write_spss(draft, variables)
    else:
        save_table(path, Table(_("Data"), "", list(map(data_column, variables))), progress)


def save_table(path: Path, table: Table, progress: Progress) -> None:
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise unknown_ending(path, SUFFIXES)
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            # With the byte-order mark and the user's separator, a double click opens it correctly in Excel.
            with draft.open("w", newline="", encoding="utf-8-sig") as file:
                csv.writer(file, delimiter=";" if decimal_mark() == "," else ",").writerows(table.text_lines(progress))
        else:
            from benkar_app.report.excel import write_table

            write_table(draft, table, progress)


def unknown_ending(path: Path, known: tuple[str, ...]) -> InputError:
    return InputError(
        _("The name “{name}” must end in one of {endings}.").format(name=path.name, endings=", ".join(known)), "write"
    )


def _spss_names(variables: list[Variable]) -> Iterator[str]:
    used = set(_SPSS_WORDS)
    for variable in variables:
        base = re.sub(r"\W+", "_", variable.name).strip("_").encode()[:54].decode(errors="ignore").rstrip("_")
        base = base if base[:1].isalpha() else f"V{base}"
        names = (base if copy == 1 else f"{base}_{copy}" for copy in range(1, len(used) + 2))
        name = next(name for name in names if name.casefold() not in used)
        used.add(name.casefold())
        yield name


def _write_spss(path: Path, variables: list[Variable]) -> None:
    import pandas as pd
    import pyreadstat

    columns, labels, missing = {}, {}, {}
    for name, variable in zip(_spss_names(variables), variables, strict=True):
        cells = variable.cells
        if cells.is_word.any() or cells.matches(r"^(0\d+|\d{16,})$").any():
            columns[name] = cells.as_text().to_pandas()
            continue
        # SPSS can declare three codes; with more, the cells are saved as missing outright.
        declared = len(variable.missing_codes) <= 3
        columns[name] = cells.numbers if declared else variable.numbers
        labels[name], missing[name] = variable.value_labels, list(variable.missing_codes) * declared
    try:
        pyreadstat.write_sav(
            pd.DataFrame(columns),
            path,
            column_labels=[variable.label or variable.name for variable in variables],
            variable_value_labels={name: values for name, values in labels.items() if values},
            missing_ranges={name: codes for name, codes in missing.items() if codes},
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise OSError(str(error)) from error
