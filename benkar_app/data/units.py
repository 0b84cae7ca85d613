"""Telling measurements from counts, amounts and ratings. CA adds up each row, so it needs one unit throughout."""

from collections.abc import Sequence

import numpy as np

from benkar_app.arrays import Floats
from benkar_app.data.dataset import BACKGROUND, Variable
from benkar_app.data.scales import is_short_run, rating_scale

_ROWS, _COLUMNS = 5000, 300  # looked at
FAR_APART = 8  # how many times one column's mean may exceed another's, before their units are in doubt


def are_measurements(variables: Sequence[Variable]) -> bool:
    """Whether they clearly cannot be added up: they have negative values, or different units."""
    variables = [each for each in variables[:_COLUMNS] if each.kind == "number" and len(each.levels)]
    if len(variables) < 2 or all(map(is_short_run, variables)):
        return False
    if scale := rating_scale(variables):
        if scale.low == -scale.top < -1:  # a lone −1 is more often a code for no answer
            return True
        if all(map(scale.holds, variables)):
            return False
    # A slip or a missing code is one negative value among few, or a few whole ones.
    negatives = [each.levels[each.levels < 0] for each in variables]
    if any(len(each) > 5 or (len(each) > 1 and (each % 1).any()) for each in negatives):
        return True
    if any(map(_tails_below_zero, variables)):
        return True
    values = _sample(variables)
    if len(values) < 8 or are_shares(values) or rates_among_counts(variables):
        return False
    if are_far_apart(values) and (not _may_be_amounts(values) or _describe_people(variables, values)):
        return True
    return _differ_in_precision(values)


def _tails_below_zero(variable: Variable) -> bool:
    """Whether its one negative value follows on from the others, as a mistyped sign would not."""
    levels = variable.levels[np.abs(variable.levels) < 1e100]
    return bool(len(levels) >= 8 and levels[0] < 0 and levels[0] % 1 and levels[1] - levels[0] < levels.std())


def _describe_people(variables: Sequence[Variable], values: Floats) -> bool:
    """An age beside larger numbers, or columns so far apart that the smallest, were it a count, would have zeros."""
    means = values.mean(axis=0)
    never_nil = means.max() > 300 * means.min() and values[:, means.argmin()].all() and not _grow_together(values)
    return len(values) >= 100 and bool(never_nil or any(each.is_called(BACKGROUND) for each in variables))


def rates_among_counts(variables: Sequence[Variable]) -> set[str]:
    """The few columns with decimals, such as a percentage, in what is otherwise a table of counts."""
    variables = [each for each in variables if len(each.levels) and np.isfinite(each.levels).all()]
    whole = [each for each in variables if each.is_whole]
    if not 4 * (len(variables) - len(whole)) <= len(whole) < len(variables):
        return set()
    values = _sample(whole[:_COLUMNS])
    counts = len(values) > 3 and values.max() > 20 and values.sum(axis=1).std() > 0.4 * values.sum(axis=1).mean()
    rates = {each.name for each in variables if (each.levels % 1 > 0).mean() > 0.5} if counts else set()
    return rates if rates and _grow_together(values) else set()


def _sample(variables: Sequence[Variable]) -> Floats:
    values = np.column_stack([each.numbers[:: 1 + len(each.numbers) // _ROWS] for each in variables])
    return values[((values >= 0) & (values < 1e100)).all(axis=1)]


def are_shares(values: Floats) -> bool:
    totals = values.sum(axis=1)
    return any(np.median(np.abs(totals / whole - 1)) < 0.03 for whole in (1, 100, 1000))


def are_far_apart(values: Floats) -> bool:
    means = values.mean(axis=0)
    return bool(means.max() > FAR_APART * means.min())


def _differ_in_precision(values: Floats) -> bool:
    """One column is all whole numbers, and another mostly not."""
    filled, broken = (values > 0).sum(axis=0), (values % 1 > 0).sum(axis=0)
    return bool(((broken == 0) & (filled >= 8)).any() and (2 * broken > np.maximum(filled, 8)).any())


def _may_be_amounts(values: Floats) -> bool:
    """Counts vary too much to be codes. Other amounts have many zeros, or grow together with the row's size."""
    if not (values % 1).any():
        return len(values) < 20 or not (values.var(axis=0) < 0.5 * values.mean(axis=0)).any()
    return bool((values == 0).mean() > 0.15) or _grow_together(values)


def _grow_together(values: Floats) -> bool:
    if (values := values[:, np.ptp(values, axis=0) > 0]).shape[1] < 2:
        return True
    links = np.asarray(np.corrcoef(values.argsort(axis=0).argsort(axis=0).T))
    return bool(np.median(links[np.triu_indices_from(links, 1)]) > 0.4)
