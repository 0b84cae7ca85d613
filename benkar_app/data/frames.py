"""Variables from a pandas DataFrame."""

from typing import TYPE_CHECKING

import numpy as np

from benkar_app.data import limits
from benkar_app.data.cells import Cells
from benkar_app.data.dataset import Variable, unique_names
from benkar_app.data.numbers import read_numbers

if TYPE_CHECKING:
    import pandas as pd


def variables_of(frame: "pd.DataFrame", decimal: str | None = None) -> list[Variable]:
    limits.check_shape(*frame.shape)
    names = unique_names(" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns)
    columns = read_numbers([cells_of(series) for _name, series in frame.items()], names, decimal)[0]
    return [Variable(name, cells) for name, cells in zip(names, columns, strict=True)]


def cells_of(series: "pd.Series") -> Cells:
    if series.dtype.kind in "iufb":
        return Cells.of_numbers(series.to_numpy(float, copy=True, na_value=np.nan))
    return Cells.of(np.where(series.isna(), None, series.astype(object)).tolist())  # type: ignore[call-overload]
