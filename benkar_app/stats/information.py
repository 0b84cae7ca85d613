"""The mutual information between two variables, with its bootstrap interval and surrogate test."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.progress import Progress
from benkar_app.stats.association import mutual_information
from benkar_app.stats.benkar import cross_table
from benkar_app.stats.chance import SurrogateTest
from benkar_app.stats.intervals import LINEAR_BIAS, SMALL, Interval, interval
from benkar_app.stats.resampling import replicate
from benkar_app.stats.samples import Respondents


@dataclass(frozen=True)
class Information:
    table: Floats  # the joint frequencies
    resamples: Floats
    small: Floats
    surrogates: Floats

    @property
    def bits(self) -> float:
        return mutual_information(self.table)

    @property
    def most(self) -> float:
        """The most that two variables with so many categories can share, in any sample."""
        return max(self.bits, math.log2(min(np.count_nonzero(self.table.any(axis=side)) for side in (0, 1))))

    @property
    def interval(self) -> Interval:
        return interval(self.bits, self.resamples, self.small, LINEAR_BIAS, self.most)

    @property
    def test(self) -> SurrogateTest:
        return SurrogateTest(self.bits, self.surrogates)


def information(
    pairs: Respondents, shape: tuple[int, int], resamples: int, surrogates: int, seed: int, progress: Progress
) -> Information:
    """`pairs` has two columns of category codes."""

    def repeat(kind: str, count: int) -> Floats:
        return np.array(list(replicate(partial(_draw, pairs, shape, kind), count, seed, kind, progress)))

    return Information(
        _joint(pairs.values, pairs.frequency, shape),
        repeat("resample", resamples),
        repeat("small", -(-resamples // SMALL)),
        repeat("surrogate", surrogates),
    )


def _joint(codes: Floats, frequency: Floats, shape: tuple[int, int]) -> Floats:
    rows: Ints = codes.astype(np.intp)
    return cross_table(rows[:, 0], rows[:, 1], shape, frequency)


def _draw(
    pairs: Respondents, shape: tuple[int, int], kind: str, _number: int, rng: np.random.Generator, _: object
) -> float:
    drawn = pairs.surrogate(rng) if kind == "surrogate" else pairs.resample(rng, SMALL if kind == "small" else 1)
    return mutual_information(_joint(*drawn, shape))
