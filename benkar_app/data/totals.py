"""Recognising the totals and averages that tables carry in their margins."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benkar_app.arrays import Floats
from benkar_app.data.dataset import RowUse, Variable

_TOTAL = r"(grand |sub-? ?|row |column |γενικ[οό] |μερικ[οό] )?(totals?|sum|σ[υύ]νολ[οα]|[αά]θροισμα)"
_ALL = r"all|[οό]λ(οι|α|ε[σς])"
_MEAN = r"mean|average|avg|μ[εέ]σο[σς] [οό]ρο[σς]|μ[εέ]ση τιμ[ηή]|μ[. ]?ο\.?"
_OTHER_STATISTICS = (
    r"s\.?d\.?|st\.?d.*|standard dev.*|median|min.*|max.*|count|n|δι[αά]μεσο[σς]|τυπικ[ηή] απ.*|τ\.?α\.?"
)
_LONGEST_RUN = 60  # columns that a subtotal is looked for over


def mark_total_rows(variables: Sequence[Variable]) -> NDArray[np.int8]:
    """A name alone is not enough, for Total is also a company: the numbers must bear it out."""
    is_total = np.zeros(len(variables[0].cells), bool)
    columns = [variable.numbers for variable in variables if variable.kind == "number"]
    if len(columns) < 2 or len(is_total) < 3:
        return is_total.astype(np.int8)

    def lines(rows: slice | np.ndarray) -> Floats:
        return np.nan_to_num(np.array([column[rows] for column in columns]).T, posinf=0, neginf=0).clip(-1e100, 1e100)

    def named(pattern: str) -> list[int]:
        found = np.any([variable.cells.matches(f"(?i)^({pattern})") for variable in variables[:3]], axis=0)
        return np.flatnonzero(found)[:1000].tolist()

    def blank(row: int) -> np.ndarray:
        return np.array([np.isnan(column[row]) for column in columns])

    for row in named(rf"{_TOTAL}($|[^\p{{L}}])|({_ALL})$"):
        near = np.arange(max(0, row - 2), row) if row else np.arange(1, 3)
        own, others = lines(np.array([row]))[0], lines(near[~is_total[near]] if not is_total[near].all() else near)
        parts = others.sum(axis=0) if row else others.max(axis=0)
        # In a table of percentages every line adds up alike, the total included.
        in_percent = (
            np.allclose(others.sum(axis=1), own.sum(), rtol=0.02) and min(abs(own.sum() / [1, 2, 100, 200] - 1)) < 0.02
        )
        is_total[row] = ((own >= 0.98 * parts) | blank(row)).all() or in_percent
    statistics = named(rf"({_OTHER_STATISTICS}):?$")
    for row in named(rf"({_MEAN}):?$")[:10]:
        rest = ~is_total
        rest[[row, *statistics]] = False
        means = np.array([np.nansum(column[rest]) / max(1, np.isfinite(column[rest]).sum()) for column in columns])
        is_total[row] = ((np.abs(lines(np.array([row]))[0] - means) <= 0.05 * np.abs(means) + 0.05) | blank(row)).all()
    for row in statistics:  # only below a total or a mean, for Max is also a name
        is_total[row] = row > 0 and is_total[row - 1]
    for row in (len(is_total) - 1, 0):  # a total with no telling name
        rest = ~is_total
        rest[row] = False
        given = [column for column in columns if np.isfinite(column[row])]
        sums = (np.isclose(np.nansum(column[rest]), column[row], rtol=1e-9, atol=0) for column in given)
        is_total[row] |= rest.sum() >= 3 and len(given) >= 2 and sum(column[row] for column in given) > 0 and all(sums)
    return (is_total * RowUse.TOTAL).astype(np.int8)


def total_columns(variables: Sequence[Variable]) -> set[str]:
    """The names of those numeric `variables` that are the total or the mean of others."""
    if len(variables) < 3:
        return set()
    table = np.column_stack([variable.numbers[:300] for variable in variables])
    complete = np.isfinite(table).all(axis=1)
    table = np.nan_to_num(table[complete] if complete.sum() >= 8 else table, posinf=0, neginf=0)[:40].clip(
        -1e100, 1e100
    )
    found: set[int] = set()
    for place, variable in enumerate(variables):
        values, before = (
            table[:, place],
            [other for other in range(max(0, place - _LONGEST_RUN), place) if other not in found],
        )
        neighbours = table[:, before[::-1]], table[:, place + 1 : place + 1 + _LONGEST_RUN]
        parts = neighbours[len(before) < 2]
        if variable.is_called(re.compile(f"{_TOTAL}|{_ALL}")):
            derived = (values >= 0.98 * parts[:, :2].sum(axis=1)).mean() > 0.9
        elif variable.is_called(re.compile(_MEAN)):
            derived = (
                (values >= parts.min(axis=1, initial=np.inf)) & (values <= parts.max(axis=1, initial=0))
            ).mean() > 0.9
        else:
            derived = variable.name == "%" or any(_sums_up(values, run, variable.is_whole) for run in neighbours)
        found |= {place} if derived else set()
    rest = np.delete(table, list(found), axis=1).sum(axis=1, keepdims=True)
    if len(table) >= 4 and rest.any():
        found |= set(np.flatnonzero(np.isclose(2 * table, rest, rtol=1e-9, atol=0).all(axis=0)).tolist())
    return {variables[place].name for place in found} if len(variables) - len(found) >= 2 else set()


def _sums_up(values: Floats, run: Floats, whole: bool) -> bool:
    """Whether `values` is the sum, or the rounded mean, of the first two or more columns of `run`."""
    if np.count_nonzero(values) < max(4, len(values) / 2) or run.shape[1] < 2 or len(set(values.tolist())) < 3:
        return False
    sums, counts = run.cumsum(axis=1), np.arange(1, run.shape[1] + 1)
    fits = np.abs(sums - values[:, None]) <= 1e-9 * np.abs(values[:, None])
    if not whole:
        rounding = 0.0501 if np.allclose(values, values.round(1)) else 0.00501
        fits = (
            fits.all(axis=0)
            | (np.abs(sums / counts - values[:, None]) <= min(rounding, np.ptp(values) / 20)).all(axis=0)[None]
        )
    fits = fits.all(axis=0)
    # A copy of a column is no total, nor is a copy with empty columns beside it.
    return bool(fits.any() and (fits & (np.isclose(run, values[:, None]).all(axis=0).cumsum() == 0))[1:].any())
