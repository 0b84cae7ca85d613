"""BENKAR from Python. docs/python.md is the reference."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benkar_app.analysis import opening, validation
from benkar_app.analysis.result import Analysis
from benkar_app.analysis.running import run
from benkar_app.analysis.settings import CHOICES, Settings
from benkar_app.data.reading import from_frame
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.progress import Progress

if TYPE_CHECKING:
    import pandas as pd


def analyse(
    frame: "pd.DataFrame",
    *,
    validate: str | Iterable[str] = "chance",
    information: Iterable[tuple[str, str]] = (),
    missing: Sequence[float] | None = None,
    supplementary_rows: Iterable[str] = (),
    **settings: Any,
) -> Analysis:
    """Analyse the rows of `frame`, and evaluate their classes by the BENKAR method.

    The keywords are the options of `benkar run`, such as `classes=5` or `columns=["A", "B", "C"]`. The rows are
    labelled by the frame's index, unless that is only a count. A problem with the data raises `InputError`, whose
    message names the cell or the cause.
    """
    dataset, label = from_frame(frame)
    chosen = Settings(**{name: _as_setting(name, value) for name, value in settings.items()})
    chosen = replace(chosen, id=label) if chosen.id is None else chosen
    try:
        codes = None if missing is None else [float(code) for code in _as_names(missing, split=True) if code != "none"]
    except ValueError as error:
        raise InputError("missing: " + _("give numbers separated by commas, or none")) from error
    dataset = opening.with_missing_codes(dataset, chosen, codes)
    dataset = opening.with_supplementary_rows(dataset, chosen, _as_names(supplementary_rows))
    pairs = [(str(first), str(second)) for first, second in information]
    return validation.validate(run(dataset, chosen), _as_names(validate, split=True), pairs, Progress())


def _as_names(value: Any, split: bool = False) -> tuple[str, ...]:
    """One name, or several. A DataFrame's columns may be called by numbers."""
    if isinstance(value, str):
        return tuple(word.strip() for word in value.lower().split(",")) if split else (value,)
    return tuple(map(str, value)) if isinstance(value, Iterable) else (str(value),)


def _as_setting(name: str, value: Any) -> Any:
    if name in ("id", "weights", "partition") and value is not None:
        if len(names := _as_names(value)) != 1:
            raise InputError(_("The setting “{name}” must be the name of a column.").format(name=name), "setting")
        return names[0]
    if name in ("columns", "supplementary") and value is not None:
        return _as_names(value)
    if name in ("weights", "partition"):
        return ""
    if isinstance(value, float) and value.is_integer():  # as a k read from a result table is
        return int(value)
    return value.lower() if name in CHOICES and isinstance(value, str) else value


def classify(analysis: Analysis, frame: "pd.DataFrame") -> "pd.DataFrame":
    """Place the rows of `frame` in the classes of `analysis`, with their probabilities."""
    from benkar_app.analysis.new_rows import classify_new

    return classify_new(analysis, from_frame(frame)[0]).to_frame()


def export(analysis: Analysis, path: str | os.PathLike[str], sections: Iterable[str] | None = None) -> None:
    """Write a report: .xlsx, .docx or .pdf. `sections` is as for `benkar run --sections`."""
    from benkar_app.report.export import make_report, write_report

    write_report(Path(path), make_report(analysis, sections), Progress())
