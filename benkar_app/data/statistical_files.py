"""SPSS and Stata files, with their labels and declared missing codes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benkar_app.data import limits
from benkar_app.data.cells import Cells
from benkar_app.data.dataset import Variable
from benkar_app.data.frames import variables_of
from benkar_app.data.grid import ImportOptions
from benkar_app.errors import InputError
from benkar_app.i18n import _


def read_statistical_file(path: Path, options: ImportOptions) -> list[Variable]:
    import pyreadstat

    def read(**choices: Any) -> Any:
        with path.open("rb") as file:  # by name, the library cannot open a Greek path on Windows
            if path.suffix.lower() == ".dta":
                return pyreadstat.read_dta(file, encoding=options.encoding, **choices)
            return pyreadstat.read_sav(file, encoding=options.encoding, user_missing=True, **choices)

    try:
        size = read(metadataonly=True)[1]
        limits.check_shape(size.number_rows or 0, size.number_columns)
        frame, about = read()
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        message = _("{name} cannot be read as an SPSS or Stata file ({cause}).")
        raise InputError(message.format(name=path.name, cause=error), "damaged") from error
    return [
        _described(variable, about, name)
        for name, variable in zip(frame.columns, variables_of(frame, options.decimal), strict=True)
    ]


def _described(variable: Variable, about: Any, name: str) -> Variable:
    labels, cells = about.variable_value_labels.get(name, {}), variable.cells
    codes: set[float] = set()
    for span in about.missing_ranges.get(name, ()):
        if isinstance(span["lo"], str):
            rows = np.flatnonzero(cells.as_text().to_numpy(zero_copy_only=False) == span["lo"])
            cells = cells.put(rows, Cells.of([None] * len(rows)))
        else:
            codes.update(variable.levels[(variable.levels >= span["lo"]) & (variable.levels <= span["hi"])].tolist())
            codes.update([span["lo"]] if span["lo"] == span["hi"] else [])
    return replace(
        variable,
        cells=cells,
        label=about.column_names_to_labels.get(name) or "",
        value_labels={float(value): text for value, text in labels.items() if not isinstance(value, str)},
        missing_codes=tuple(sorted(codes)),
    )
