"""Recognising the totals and averages that tables carry in their margins."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from benkar_app.data.dataset import RowUse, Variable, fold

_TOTAL = r"(grand |sub-? ?|row |column |γενικ[οό] |μερικ[οό] )?(totals?|sum|σ[υύ]νολ[οα]|[αά]θροισμα)"
_MEAN = r"mean|average|avg|μ[εέ]σο[σς] [οό]ρο[σς]|μ\.ο\.?"


def mark_total_rows(variables: Sequence[Variable]) -> NDArray[np.int8]:
    """A name alone is not enough, for Total is also a company: the numbers must bear it out."""
    use = np.zeros(len(variables[0].cells), np.int8)
    columns = [variable.numbers for variable in variables if variable.kind == "number"]
    if len(columns) < 2 or len(use) < 3:
        return use

    def row(position: int) -> np.ndarray:
        return np.array([column[position] for column in columns])

    def named(pattern: str) -> np.ndarray:
        return np.flatnonzero(np.any([variable.cells.matches(f"(?i)^({pattern})") for variable in variables[:3]], 0))

    for position in named(rf"{_TOTAL}($|[^\p{{L}}])")[:1000]:
        others = [row(other) for other in range(max(0, position - 2), position)] or [row(1), row(2)]
        others = [values for values, back in zip(others[::-1], (1, 2), strict=False) if not use[position - back]]
        if others and not (row(position) < np.nansum(others, axis=0) * 0.98).any():
            use[position] = RowUse.TOTAL
    for position in named(rf"({_MEAN}):?$")[:10]:
        rest = (use == RowUse.ACTIVE) & (np.arange(len(use)) != position)
        means = np.array([np.nansum(column[rest]) / max(1, np.isfinite(column[rest]).sum()) for column in columns])
        if not (np.abs(row(position) - means) > 0.05 * np.abs(means) + 0.05).any():
            use[position] = RowUse.TOTAL
    for position in (len(use) - 1, 0):  # a total with no telling name
        rest = use == RowUse.ACTIVE
        rest[position] = False
        values = row(position)
        given = [column for column, value in zip(columns, values, strict=True) if np.isfinite(value)]
        sums = (np.isclose(np.nansum(column[rest]), column[position], rtol=1e-9, atol=0) for column in given)
        if rest.sum() >= 3 and len(given) >= 2 and np.nansum(values) > 0 and all(sums):
            use[position] = RowUse.TOTAL
    return use


def total_columns(variables: Sequence[Variable]) -> set[str]:
    """The names of those numeric `variables` that are the total or the mean of others."""
    if len(variables) < 3:
        return set()
    table = np.nan_to_num(np.column_stack([variable.numbers[:2000] for variable in variables]), posinf=0, neginf=0)
    found: set[int] = set()
    for place, variable in enumerate(variables):
        name, values = fold(variable.name), table[:, place]
        if re.search(rf"(^|[\W_])({_TOTAL})($|[\W_])", name):
            # A total of the two columns before it, or of more, is at least their sum.
            parts = table[:, place - 2 : place] if place >= 2 else table[:, place + 1 : place + 3]
            if (values >= 0.98 * parts.sum(axis=1)).mean() > 0.9:
                found.add(place)
        elif re.fullmatch(_MEAN, name):
            found.add(place)
    rest = np.delete(table, list(found), axis=1).sum(axis=1)
    for place in set(range(len(variables))) - found:
        if len(table) >= 4 and rest.any() and np.allclose(2 * table[:, place], rest, rtol=1e-9, atol=0):
            found.add(place)
    return {variables[place].name for place in found} if len(variables) - len(found) >= 2 else set()
