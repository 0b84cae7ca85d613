"""Seeded, simulated tables for the benchmarks."""

import numpy as np
import pandas as pd


def named(values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, columns=[f"Q{number + 1}" for number in range(values.shape[1])])


def ratings(rows: int, columns: int) -> pd.DataFrame:
    """From 1 to 5, leaning high as real ones do, with two traits behind them."""
    rng = np.random.default_rng(1)
    traits = rng.normal(size=(rows, 2)) @ rng.normal(0.3, 0.35, (2, columns))
    return named(np.clip(np.rint(3.7 + traits + rng.normal(0, 0.85, (rows, columns))), 1, 5).astype(int))


def counts(rows: int, columns: int) -> pd.DataFrame:
    """All distinct, with very uneven masses."""
    rng = np.random.default_rng(2)
    return named(1 + rng.poisson(rng.lognormal(5, 1, (rows, 1)) * rng.gamma(3, size=(rows, columns))))


def sparse(rows: int, columns: int) -> pd.DataFrame:
    return named(np.random.default_rng(3).poisson(0.02, (rows, columns)))


def tied(rows: int, columns: int) -> pd.DataFrame:
    return named(np.random.default_rng(4).integers(1, 3, (rows, columns)))


def outlier(rows: int, columns: int) -> pd.DataFrame:
    table = counts(rows, columns)
    table.iloc[0, 0] = 10**9
    return table


def chain(rows: int, _columns: int) -> pd.DataFrame:
    """Each profile lies a little further from the last, so few pairs can merge at once."""
    steps = np.arange(1, rows + 1) ** 2 / rows**2 * 1000
    return named(np.column_stack((steps, 1001 - steps)))
