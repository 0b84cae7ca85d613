"""Choices that are edits in the window, as the command line and scripts make them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from benkar_app.analysis.settings import Settings
from benkar_app.data import edits
from benkar_app.data.cells import format_number
from benkar_app.data.dataset import Dataset, RowUse
from benkar_app.errors import InputError
from benkar_app.i18n import _


def with_missing_codes(dataset: Dataset, settings: Settings, codes: Sequence[float] | None) -> Dataset:
    """Declare `codes` in every variable that holds answers. An empty list says that every value is an answer."""
    if codes is None:
        return dataset
    spared = {dataset[name].name for name in (settings.settled(dataset).id, settings.weights) if name}
    variables = [each for each in dataset.variables if each.kind == "number" and each.name not in spared]
    if codes:
        dataset = edits.declare_missing(dataset, {each.name: codes for each in variables})
    else:
        extremes = {each.name: [*each.levels[:3].tolist(), *each.levels[-4:].tolist()] for each in variables}
        dataset = edits.declare_missing(dataset, extremes, real=True)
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
