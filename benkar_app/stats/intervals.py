"""Intervals from bootstrap resamples."""

import math
from dataclasses import dataclass

import numpy as np

from benkar_app.arrays import Floats

_Z = 1.959963984540054
FEWEST_RESAMPLES = 39  # that a 95% percentile interval needs
SMALL = 4  # every fourth resample is joined by one of a quarter of the size, to measure the bias

# A resample carries two doses of sampling noise, the sample's and its own, and a quarter-size resample five. So
# the bias of the resamples is the drift between the two kinds times 2/3 if it grows with the dose, as that of mutual
# information does, and times 1.7 if it grows with its square root. Equal eigenvalues need somewhat more.
LINEAR_BIAS, SLOW_BIAS = 2 / 3, 2.25


def percentile_ranks(resamples: int, alpha: float = 0.05) -> tuple[int, int]:
    """The order statistics, counted from 1, that bound the interval: the 25th and 975th of 999."""
    low = max(1, math.floor(round(alpha / 2 * (resamples + 1), 9)))
    return low, resamples + 1 - low


def percentile_ends(values: Floats, alpha: float = 0.05) -> tuple[float, float]:
    low, high = np.sort(values)[np.array(percentile_ranks(len(values), alpha)) - 1].tolist()
    return low, high


@dataclass(frozen=True)
class Interval:
    """Both intervals are 95%, and are stretched on one side to take in the bias."""

    observed: float
    mean: float  # of the resamples
    deviation: float
    bias: float  # how far the resamples may lie above the population's value
    parametric: tuple[float, float]
    percentile: tuple[float, float]


def interval(observed: float, resamples: Floats, small: Floats, factor: float, ceiling: float = math.inf) -> Interval:
    """For a statistic that lies between 0 and `ceiling`. `small` holds its values in the quarter-size resamples."""
    mean, deviation = float(resamples.mean()), float(resamples.std(ddof=1))
    bias = factor * (float(small.mean()) - mean)

    def stretched(low: float, high: float) -> tuple[float, float]:
        low, high = min(low - max(bias, 0), observed), max(high - min(bias, 0), observed)
        return max(0.0, low), min(ceiling, high)

    parametric = stretched(mean - _Z * deviation, mean + _Z * deviation)
    return Interval(observed, mean, deviation, bias, parametric, stretched(*percentile_ends(resamples)))
