"""A hierarchy of classes, and the ways to cut it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benkar_app.arrays import Floats, Ints


@dataclass(frozen=True)
class Tree:
    """Leaves are 0…n−1, and merge t makes node n + t. Merges are in order of level, lowest first."""

    children: Ints  # (n − 1, 2)
    levels: Floats
    gains: Floats  # the inertia that each merge moves from between classes to within; Ward's levels

    @property
    def leaves(self) -> int:
        return len(self.levels) + 1

    @cached_property
    def max_classes(self) -> int:
        """The number of distinct leaves. Some can coincide when few axes are kept."""
        return 1 + int(np.count_nonzero((self.levels > 0) & (self.gains > 1e-20 * self.gains.sum())))

    @cached_property
    def within(self) -> Floats:
        """W(k), the within-class inertia, at position k − 1."""
        return np.append(np.cumsum(self.gains)[::-1], 0.0)

    def between_share(self, k: Ints) -> Floats:
        return 1 - self.within[k - 1] / self.within[0]

    def roots(self, k: int) -> Ints:
        """For every node below the cut into k classes, the top node of its class."""
        made = self.leaves - k
        root = np.arange(self.leaves + made)
        root[self.children[:made]] = root[self.leaves :, None].copy()
        while not np.array_equal(above := root[root], root):
            root = above
        return root

    def cut(self, k: int) -> Ints:
        """The class 0…k−1 of each leaf."""
        root = self.roots(k)
        return (np.cumsum(root == np.arange(len(root))) - 1)[root[: self.leaves]]

    def cut_level(self, k: int) -> float:
        """A level halfway between the merges that a cut into k classes passes between."""
        below = self.levels[-k] if k < self.leaves else 0.0
        return float(below + self.levels[-(k - 1)]) / 2

    def classes_at(self, level: float) -> int:
        return 1 + int(len(self.levels) - np.searchsorted(self.levels, level, side="right"))

    def most_suggested(self, rows: float) -> int:
        return min(10, round(rows / 2), self.max_classes)

    def suggested_classes(self, rows: float) -> int:
        """The k in 3…10 with the smallest W(k)/W(k−1), and at most half the rows, as in FactoMineR's HCPC."""
        highest = self.most_suggested(rows)
        if highest < 3:
            return 2
        return 3 + int(np.argmin(self.within[2:highest] / self.within[1 : highest - 1]))


@dataclass(frozen=True)
class StoredTree:
    """A tree tied to the rows, so that it does not depend on how a later version numbers the profiles."""

    leaf_of_row: Ints
    children: Ints
    levels: Floats
    gains: Floats

    def over(self, point_of_row: Ints) -> Tree:
        leaves = int(point_of_row.max()) + 1
        number = np.arange(2 * leaves - 1)
        number[self.leaf_of_row] = point_of_row
        children = number[self.children]
        sound = (
            children.shape == (leaves - 1, 2)
            and self.levels.shape == self.gains.shape == (leaves - 1,)
            and np.array_equal(number[self.leaf_of_row], point_of_row)
            and np.array_equal(np.sort(children, axis=None), np.arange(2 * leaves - 2))
            and (children.max(axis=1) < np.arange(leaves, 2 * leaves - 1)).all()
            and np.isfinite(self.levels + self.gains).all()
        )
        if not sound:
            raise ValueError("not a tree of these rows")
        return Tree(children, self.levels, self.gains)


@dataclass(frozen=True)
class Layout:
    """Where every node stands in a drawing in which each row takes one unit of width."""

    start: Ints
    size: Ints
    x: Floats
    height: Floats
    children: Ints  # the left child first
    rows: Ints  # the rows, from left to right
    numbers: Ints  # Benzécri's numbering: rows are 1…n, and nodes n+1…2n−1


def lay_out(tree: Tree, leaf_of_row: Ints, first_axis: Floats, masses: Floats) -> Layout:
    """Of two branches, the one that lies lower on the first axis goes to the left."""
    rows, counts = len(leaf_of_row), np.bincount(leaf_of_row, minlength=tree.leaves)
    size, mass, moment = counts.tolist(), masses.tolist(), (masses * first_axis).tolist()
    left, right = tree.children.T.tolist()
    for merge, (a, b) in enumerate(zip(left, right, strict=True)):
        if moment[a] * mass[b] > moment[b] * mass[a]:
            left[merge], right[merge] = b, a
        for totals in (size, mass, moment):
            totals.append(totals[a] + totals[b])
    start = [0] * len(size)
    for merge in reversed(range(len(left))):
        start[left[merge]] = start[tree.leaves + merge]
        start[right[merge]] = start[tree.leaves + merge] + size[left[merge]]
    x = [start[leaf] + size[leaf] / 2 for leaf in range(tree.leaves)]
    for a, b in zip(left, right, strict=True):
        x.append((x[a] + x[b]) / 2)

    # Rows that share a profile merge first, at level 0, and so take the lowest node numbers.
    numbers = np.arange(len(size)) + 2 * (rows - tree.leaves) + 1
    numbers[leaf_of_row] = np.arange(1, rows + 1)
    numbers[: tree.leaves][counts > 1] = rows + np.cumsum(counts - 1)[counts > 1]
    starts = np.array(start)
    return Layout(
        starts,
        np.array(size),
        np.array(x),
        np.concatenate((np.zeros(tree.leaves), tree.levels)),
        np.column_stack((left, right)),
        np.argsort(starts[leaf_of_row], kind="stable"),
        numbers,
    )
