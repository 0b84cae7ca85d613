"""Pooling equal rows, in an order that does not depend on how the table was sorted."""

from dataclasses import dataclass

import numpy as np

from benkar_app.arrays import Floats, Ints

_BLOCK = 1 << 16  # cells at a time, to stay in the cache


@dataclass(frozen=True)
class Patterns:
    """The distinct rows of a table, in canonical order."""

    values: Floats  # (distinct rows, columns)
    frequency: Floats  # how many rows, or how much weight, each stands for
    index: Ints  # the pattern of each row of the table


def pool(table: Floats, weights: Floats | None = None) -> Patterns:
    first, index = distinct_rows(table, column_order(table, weights))
    return Patterns(table[first], sum_by(index, weights, len(first)), index)


def sum_by(groups: Ints, values: Floats | None, count: int) -> Floats:
    """Sum by group, smallest values first, so that rounding does not depend on the order of the rows."""
    if values is None:
        return np.bincount(groups, minlength=count).astype(float)
    order = np.argsort(values)
    return np.bincount(groups[order], values[order], count).astype(float)


def column_order(table: Floats, weights: Floats | None = None) -> Ints:
    """An order of the columns that follows from their contents."""
    weights = np.ones(len(table)) if weights is None else weights
    totals = weights @ table
    if len(np.unique(totals)) == len(totals):
        return np.argsort(totals)
    weighted = table * weights[:, None]
    squares, links = np.einsum("ij,ij->j", weighted, table), np.einsum("ij,ij->i", table, table) @ weighted
    return np.lexsort((links, squares, totals))


def distinct_rows(table: Floats, columns: Ints) -> tuple[Ints, Ints]:
    """Return one row number for each distinct row, and each row's place among those.

    Rows are ordered by a hash of their values. That is canonical, and it scatters neighbours, so that tied
    merges in the tree do not queue up behind one another.
    """
    multipliers = np.empty(table.shape[1], np.uint64)
    multipliers[columns] = np.random.PCG64(0).random_raw(table.shape[1]) | np.uint64(1)
    step = max(1, _BLOCK // table.shape[1])
    blocks = [slice(start, start + step) for start in range(0, len(table), step)]
    # Adding 0.0 turns -0.0 into 0.0. The byte swap moves the bits in which small numbers differ to the low end.
    keys = np.concatenate([(table[block] + 0.0).view(np.uint64).byteswap() @ multipliers for block in blocks])
    keys ^= keys >> np.uint64(31)
    keys *= np.uint64(0x9E3779B97F4A7C15)
    distinct, index = np.unique(keys, return_inverse=True)
    first = np.empty(len(distinct), np.intp)
    first[index] = np.arange(len(table))
    if len(first) < len(table):
        values = table[first]
        if not all(np.array_equal(values.take(index[block], axis=0), table[block]) for block in blocks):
            _, first, index = np.unique(table[:, columns], axis=0, return_index=True, return_inverse=True)
    return first, index
