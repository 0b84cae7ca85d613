"""BENKAR from Python. docs/python.md is the reference."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benkar_app.analysis import opening, validation
from benkar_app.analysis.result import Analysis
from benkar_app.analysis.running import run
from benkar_app.analysis.settings import Settings
from benkar_app.data.reading import from_frame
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
    for name in ("columns", "supplementary"):
        if settings.get(name) is not None:
            settings[name] = (settings[name],) if isinstance(settings[name], str) else tuple(map(str, settings[name]))
    chosen = Settings(**settings)
    chosen = replace(chosen, id=label) if chosen.id is None else chosen
    dataset = opening.with_supplementary_rows(
        opening.with_missing_codes(dataset, chosen, missing), chosen, supplementary_rows
    )
    kinds = validate.split(",") if isinstance(validate, str) else validate
    return validation.validate(run(dataset, chosen), kinds, information, Progress())


def classify(analysis: Analysis, frame: "pd.DataFrame") -> "pd.DataFrame":
    """Place the rows of `frame` in the classes of `analysis`, with their probabilities."""
    from benkar_app.analysis.new_rows import classify_new

    return classify_new(analysis, from_frame(frame)[0]).to_frame()


def export(analysis: Analysis, path: str | os.PathLike[str], sections: Iterable[str] | None = None) -> None:
    """Write a report: .xlsx, .docx or .pdf. `sections` is as for `benkar run --sections`."""
    from benkar_app.report.export import make_report, write_report

    write_report(Path(path), make_report(analysis, sections), Progress())
