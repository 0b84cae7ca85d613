"""Choices that are edits in the window, as the command line and scripts make them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from benkar_app.analysis.settings import Settings
from benkar_app.data import edits
from benkar_app.data.cells import format_number
from benkar_app.data.dataset import Dataset, RowUse
from benkar_app.data.scales import likely_missing_codes
from benkar_app.errors import InputError
from benkar_app.i18n import _


def with_missing_codes(dataset: Dataset, settings: Settings, codes: Sequence[float] | None) -> Dataset:
    """Declare `codes` in every variable that holds answers. An empty list says that every value is an answer."""
    if codes is None:
        return dataset
    settings = settings.settled(dataset)
    if codes:
        names = [each.name for each in dataset.variables if each.holds_codes]
        dataset = edits.declare_missing(
            dataset, {name: codes for name in names if name not in (settings.id, settings.weights)}
        )
    else:
        dataset = edits.declare_missing(
            dataset, likely_missing_codes([dataset[name] for name in settings.columns or ()]), real=True
        )
    return _noted(dataset, "--missing=" + (",".join(map(format_number, codes)) or "none"))


def with_supplementary_rows(dataset: Dataset, settings: Settings, labels: Iterable[str]) -> Dataset:
    if not (labels := [str(label) for label in labels]):
        return dataset
    names = dataset.labels(settings.settled(dataset).id or "").to_numpy(zero_copy_only=False)
    if unknown := set(labels) - set(names):
        raise InputError(_("There is no row labelled “{name}”.").format(name=min(unknown)), "no-row")
    dataset = edits.use_rows(dataset, np.isin(names, labels), RowUse.SUPPLEMENTARY)
    return _noted(dataset, "--supplementary-rows=" + as_list(labels))


def as_list(names: Iterable[str]) -> str:
    """Names as the command line takes them: separated by commas, and in quotation marks if they contain one."""
    return ",".join('"' + name.replace('"', '""') + '"' if "," in name or '"' in name else name for name in names)


def _noted(dataset: Dataset, argument: str) -> Dataset:
    return replace(dataset, arguments=(*dataset.arguments, argument)) if dataset.arguments else dataset
