"""How well a support vector machine learns two labelings of the same rows, on the same splits."""

import math
import time
import warnings
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product
from typing import Any, Literal

import numpy as np

from benkar_app.arrays import Floats, Ints
from benkar_app.progress import Progress
from benkar_app.stats import cores
from benkar_app.stats.benkar import cross_table
from benkar_app.stats.resampling import generator, replicate

Kernel = Literal["linear", "crammer-singer", "rbf"]
Scheme = Literal["holdout", "leave-one-out", "k-fold", "bootstrap"]

_POOL_FROM = 5000  # training rows from which equal ones are given as one weighted row: the same problem, but smaller
_PAIRS_UP_TO = 12  # classes. With more, there are too many pairs to train one by one.


@dataclass(frozen=True)
class Lesson:
    """What is to be learnt. Respondents with the same answers, classes and weight share a unit."""

    features: Floats  # (units, features), standardised
    labels: Ints  # (2, units)
    weights: Floats  # of a respondent of each unit, around 1
    respondents: Ints  # the unit of each
    k: int
    kernel: Kernel = "linear"

    def at_most(self, count: int, seed: int) -> "Lesson":
        """With a random sample of the respondents."""
        chosen = generator(seed, "rows", 0).permutation(self.respondents)[:count]
        return self if count >= len(self.respondents) else replace(self, respondents=np.sort(chosen))


@dataclass(frozen=True)
class Plan:
    scheme: Scheme = "holdout"
    repeats: int = 20
    held_out: float = 0.2
    folds: int = 10
    seed: int = 1

    def runs(self, rows: int) -> int:
        return {"leave-one-out": rows, "k-fold": min(self.folds, rows)}.get(self.scheme, self.repeats)

    def split(self, rows: int, number: int) -> tuple[Ints, Ints]:
        """The training and test rows of one run."""
        if self.scheme == "leave-one-out":
            return np.delete(np.arange(rows), number), np.array([number])
        rng = generator(self.seed, "splits", 0 if self.scheme == "k-fold" else number)
        if self.scheme == "bootstrap":
            while True:  # a draw that takes every row leaves nothing to test on
                train = np.sort(rng.integers(rows, size=rows))
                if len(test := np.setdiff1d(np.arange(rows), train)):
                    return train, test
        order = rng.permutation(rows)
        if self.scheme == "k-fold":
            test = np.array_split(order, self.runs(rows))[number]
        else:
            test = order[: min(rows - 1, math.ceil(round(self.held_out * rows, 6)))]
        return np.delete(np.arange(rows), test), np.sort(test)


@dataclass(frozen=True)
class Learning:
    accuracies: Floats  # (runs, 2). Leave-one-out has a line for each kind of respondent.
    shares: Floats  # how much each line counts in the mean
    runs: int
    confusion: Floats  # (2, true class, predicted class), summed over the runs
    incomplete: Ints  # for each labeling, the runs whose training rows lacked a class
    test_ratio: float  # test rows over training rows
    rows: int

    @property
    def means(self) -> Floats:
        return self.shares @ self.accuracies

    def spread(self, values: Floats) -> float:
        """The standard deviation over the runs."""
        variance = self.shares @ (values - self.shares @ values) ** 2
        return math.sqrt(variance * self.runs / (self.runs - 1))

    @property
    def differences(self) -> Floats:
        return self.accuracies[:, 1] - self.accuracies[:, 0]

    @property
    def difference_interval(self) -> tuple[float, float]:
        """95%, by Nadeau and Bengio's corrected t, which allows for the rows that the runs share."""
        from scipy.special import stdtrit

        error = self.spread(self.differences) * math.sqrt(1 / self.runs + self.test_ratio)
        # With few disputed rows the runs can all agree by luck; one row's worth of doubt always remains.
        margin = float(stdtrit(self.runs - 1, 0.975)) * math.hypot(error, 1 / self.rows)
        mean = float(self.shares @ self.differences)
        return max(-1.0, mean - margin), min(1.0, mean + margin)


def recognition_accuracy(confusion: Floats) -> Floats:
    """A class's rows that were recognised, over the rows that belong to it. NaN if none was tested."""
    members = confusion.sum(axis=1)
    return confusion.diagonal() / np.where(members > 0, members, np.nan)


def recognition_error(confusion: Floats) -> Floats:
    """The rows wrongly put into a class, over all rows put into it. NaN if none was."""
    return 1 - recognition_accuracy(confusion.T)


def standardised(table: Floats, frequency: Floats) -> Floats:
    centred = table - np.average(table, axis=0, weights=frequency)
    spread = np.sqrt(np.average(centred**2, axis=0, weights=frequency))
    return centred / np.where(np.ptp(table, axis=0) > 0, spread, np.inf)


def machine(kernel: Kernel) -> Any:
    from sklearn.svm import SVC, LinearSVC

    if kernel == "crammer-singer":
        return LinearSVC(multi_class="crammer_singer", random_state=0, max_iter=100_000)
    # The inputs have unit variance, so this is the usual width, and it does not change from split to split.
    return SVC(kernel=kernel, gamma="auto")


def learn(lesson: Lesson, plan: Plan, progress: Progress, workers: int = 0) -> Learning:
    rows = len(lesson.respondents)
    slow = seconds_per_run(lesson, progress) > 0.6
    loop = partial(replicate, seed=plan.seed, stream="svm", progress=progress, workers=workers, slow_native=slow)
    if plan.scheme == "leave-one-out":
        units, first, copies = np.unique(lesson.respondents, return_index=True, return_counts=True)
        # Leaving out a row that is no support vector leaves a machine as it is, and equal rows fare alike.
        votes, matters = next(iter(loop(partial(_fit_all, lesson, units), 1)))
        jobs = np.argwhere(matters)
        jobs[:, 2] = first[jobs[:, 2]]
        votes[matters] = list(loop(partial(_leave_out, lesson, _contests(lesson), jobs), len(jobs)))
        predicted = np.argmax([(votes == label).sum(axis=1) for label in range(lesson.k)], axis=0)
        truth, weights = lesson.labels[:, units], lesson.weights[units] * copies
        shape = (lesson.k, lesson.k)
        confusion = np.array([cross_table(*pair, shape, weights) for pair in zip(truth, predicted, strict=True)])
        sizes = [np.bincount(labels[lesson.respondents], minlength=lesson.k) for labels in lesson.labels]
        incomplete = np.array([rows if (size == 0).any() else np.count_nonzero(size == 1) for size in sizes])
        return Learning(1.0 * (truth == predicted).T, weights / weights.sum(), rows, confusion, incomplete, 0.0, rows)

    runs = plan.runs(rows)
    confusions, lacking, ratios = map(np.array, zip(*loop(partial(_run, lesson, plan), runs), strict=True))
    accuracies = confusions.trace(axis1=2, axis2=3) / confusions.sum(axis=(2, 3))
    shares = np.full(runs, 1 / runs)
    return Learning(accuracies, shares, runs, confusions.sum(axis=0), lacking.sum(axis=0), float(ratios.mean()), rows)


def seconds_per_run(lesson: Lesson, progress: Progress) -> float:
    """A rough forecast, from a trial on a few hundred rows."""
    rows, trial = len(lesson.respondents), lesson.at_most(max(60, min(600, 30_000 // lesson.features.shape[1])), 0)
    machine(lesson.kernel)  # the import is not part of the trial
    progress.check()
    began = time.perf_counter()
    _fit(trial, 0, trial.respondents)
    seconds = 2 * (time.perf_counter() - began)
    distinct = len(np.unique(lesson.respondents)) if rows > _POOL_FROM else rows
    return float(seconds * (distinct / len(trial.respondents)) ** 1.7 * (rows / distinct) ** 0.6)


def seconds_needed(lesson: Lesson, plan: Plan, progress: Progress) -> float:
    runs = plan.runs(len(lesson.respondents))
    if plan.scheme == "leave-one-out":
        runs = len(np.unique(lesson.respondents)) // (1 if lesson.kernel == "crammer-singer" else 3)
        runs = math.ceil(runs / math.sqrt(len(_contests(lesson))))
    return seconds_per_run(lesson, progress) * runs / cores.available()


def _fit(lesson: Lesson, labeling: int, train: Ints) -> tuple[Any, Ints]:
    """Return the trained machine, and the unit of each row that it was given."""
    from sklearn.dummy import DummyClassifier

    copies = np.ones(len(train), np.intp)
    if len(train) > _POOL_FROM:
        train, copies = np.unique(train, return_counts=True)
    labels = lesson.labels[labeling, train]
    model = machine(lesson.kernel) if np.ptp(labels) else DummyClassifier()
    with warnings.catch_warnings():
        # Small tables have about as many classes as rows, which scikit-learn takes for a regression by mistake.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return model.fit(lesson.features[train], labels, sample_weight=lesson.weights[train] * copies), train


def _run(lesson: Lesson, plan: Plan, number: int, *_unused: object) -> tuple[list[Floats], list[bool], float]:
    train, test = plan.split(len(lesson.respondents), number)
    units, copies = np.unique(lesson.respondents[test], return_counts=True)
    confusions, lacking = [], []
    for labeling, labels in enumerate(lesson.labels):
        model = _fit(lesson, labeling, lesson.respondents[train])[0]
        predicted = model.predict(lesson.features[units])
        confusions.append(cross_table(labels[units], predicted, (lesson.k, lesson.k), lesson.weights[units] * copies))
        lacking.append(len(model.classes_) < lesson.k)
    return confusions, lacking, len(test) / (len(lesson.respondents) - len(test))


def _contests(lesson: Lesson) -> list[tuple[int, ...]]:
    """The classes of each machine that has a vote. SVC itself trains one for each pair of classes."""
    has_empty_class = any(len(np.unique(labels[lesson.respondents])) < lesson.k for labels in lesson.labels)
    if lesson.kernel == "crammer-singer" or lesson.k > _PAIRS_UP_TO or has_empty_class:
        return [tuple(range(lesson.k))]
    return list(combinations(range(lesson.k), 2))


def _fit_contest(lesson: Lesson, labeling: int, contest: tuple[int, ...], train: Ints) -> tuple[Any, Ints]:
    return _fit(lesson, labeling, train[np.isin(lesson.labels[labeling, train], contest)])


def _fit_all(lesson: Lesson, units: Ints, *_unused: object) -> tuple[Ints, np.ndarray]:
    """How the machines trained on every row vote, and which units they could not do without: (2, contests, units)."""
    votes, matters = [], []
    for labeling, contest in product(range(2), _contests(lesson)):
        model, given = _fit_contest(lesson, labeling, contest, lesson.respondents)
        votes.append(model.predict(lesson.features[units]))
        matters.append(np.isin(units, given[getattr(model, "support_", slice(None))]))
    return np.reshape(votes, (2, -1, len(units))), np.reshape(matters, (2, -1, len(units)))


def _leave_out(lesson: Lesson, contests: list[tuple[int, ...]], jobs: Ints, number: int, *_unused: object) -> int:
    labeling, contest, row = jobs[number]
    model = _fit_contest(lesson, labeling, contests[contest], np.delete(lesson.respondents, row))[0]
    return int(model.predict(lesson.features[lesson.respondents[row], None])[0])
