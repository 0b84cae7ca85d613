"""Guessing what each column is for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from benkar_app.data.dataset import BACKGROUND, Dataset, RowUse, Variable
from benkar_app.data.scales import labelled_answers, rating_scale
from benkar_app.data.totals import total_columns
from benkar_app.i18n import N_

Role = Literal["label", "active", "supplementary", "weight", "partition", "ignored"]

# Matched against a name or label in lower case, with no accents, and with spaces for its punctuation.
_ID = re.compile(
    r"(.* )?id|id .*|(resp|case|user|subject)\w*id|ind|α α|a a|αα|αεμ|αμ|αφμ|αμκα|unnamed 0|"
)  # the last is for #
_ID_IF_DISTINCT = re.compile(r"(respondent|case|subject|participant|code|label|name|κωδικοσ|ονομα|ετικετα)( no)?")
_YEAR = re.compile(r"years?|date|ετοσ|ετη|χρονια|ημερομηνια")
_DATE = re.compile(r"(.* )?(date|timestamp|ημερομηνια|χρονικη σημανση)( .*)?")
_WEIGHT = re.compile(r"(.* )?(weights?|wt|wgt|βαροσ|σταθμιση|σταθμισησ)( (final|\d+))?")
_BOOKKEEPING = re.compile(r"(filter|finished|progress)( \d+)?|duration in seconds")
_CLASSES = re.compile(r"(facor|dis|qcl|clu\d*|clusters?|k ?means|segment|κλαση|συσταδα)( \d+)?")
_PROBABILITY = re.compile(r"(probability|πιθανοτητα)( \d+)?")


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str = ""  # why it is not active; translated where it is shown
    perhaps: Role | None = None  # a role that only the user can give it


@lru_cache(maxsize=2)
def guess_roles(dataset: Dataset, categorical: bool = False) -> dict[str, Guess]:
    """With `categorical`, for MCA, the answers may be words."""
    guesses: dict[str, Guess] = {}
    numbering = _numbering(dataset)
    for variable in dataset.variables:
        if variable.kind == "empty":
            guesses[variable.name] = Guess("ignored", N_("it is empty"))
        elif variable.kind == "date" or (variable.is_called(_DATE) and variable.levels[:1].sum() > 9999):
            guesses[variable.name] = Guess("ignored", N_("it holds dates or times"))
        elif variable.name in numbering:
            guesses[variable.name] = Guess("ignored", N_("it only numbers the rows"))
        elif variable.kind == "text":
            guesses[variable.name] = Guess("ignored", N_("it holds free text"))
        elif variable.kind == "category" and not categorical:
            guesses[variable.name] = Guess("supplementary", N_("it holds categories, not numbers"))
    if label := _label(dataset, numbering):
        guesses[label] = Guess("label")

    rest = [variable for variable in dataset.variables if variable.name not in guesses]
    numeric = [variable for variable in rest if variable.kind == "number"]
    worded = [each for each in dataset.variables if each.kind == "category" and each.name in guesses]
    totals, scale = total_columns(numeric), None if categorical else rating_scale(numeric)
    is_survey = len(numeric) > 3 if scale else len(worded) > len(numeric)
    usual_blanks = np.median([variable.missing_count for variable in rest] or [0]) / len(dataset)
    # Beside small counts, a larger one is no surprise. Beside answers, it is an income or a population.
    may_be_counts = scale and scale.tapers and 2 * sum(bool(each.value_labels) for each in numeric) <= len(numeric)
    groupings: set[bytes] = set()
    varying, steps = sum(len(each.levels) > 1 for each in numeric), _usual_steps(numeric)
    for variable in rest:
        guess = Guess("active")
        if variable.name in totals:
            guess = Guess("ignored", N_("it is the total or the mean of other columns"))
        elif variable.missing_count > len(dataset) / 2 and usual_blanks < 0.1:
            guess = Guess("ignored", N_("it is mostly blank"))
        elif variable.is_called(_BOOKKEEPING) or (variable.is_called(_PROBABILITY) and "FACOR" in dataset):
            guess = Guess("ignored", N_("a program added it, and it holds no answers"))
        elif variable.is_called(_CLASSES):
            guess = Guess(
                "ignored",
                N_("it looks like a set of classes; to evaluate them, give it the role Partition"),
                "partition",
            )
        elif variable.is_called(_WEIGHT) and variable.kind == "number" and _is_weight(variable, rest + worded):
            guess = Guess(
                "ignored", N_("it looks like a survey weight; to apply it, give it the role Weight"), "weight"
            )
        elif _is_constant(variable) and varying >= 2:
            guess = Guess("ignored", N_("it has the same value in every row"))
        elif categorical and variable.kind == "number" and not variable.has_few_levels:
            guess = Guess("supplementary", N_("it is a measurement, not a set of categories"))
        elif is_survey and not categorical and variable.is_called(BACKGROUND):
            guess = Guess("supplementary", N_("it describes the respondent, and is not a rating"))
        elif scale and not (may_be_counts and variable.levels[:1].sum() < 1000) and not scale.holds(variable):
            guess = Guess("supplementary", N_("it is not on the scale of the ratings"))
        elif not categorical and (variable.as_categories or _has_other_answers(variable, steps)):
            guess = Guess("supplementary", N_("it holds categories, not numbers"))
        elif categorical and _repeats(variable, groupings):
            guess = Guess("supplementary", N_("it only repeats another column, which would count twice"))
        guesses[variable.name] = guess
    return {name: guesses[name] for name in dataset.names}


def _is_constant(variable: Variable) -> bool:
    """Such as a survey's wave. In CA it would not be idle: it shifts every profile."""
    return (
        len(variable.cells) >= 20
        and variable.kind == "number"
        and len(variable.levels) == 1
        and bool(variable.levels[0])
    )


def _usual_steps(numeric: Sequence[Variable]) -> frozenset[float]:
    """The labelled answers that most of the questions share, if there are such."""
    steps, count = Counter(map(labelled_answers, numeric)).most_common(1)[0] if numeric else (frozenset(), 0)
    return steps if count >= 3 else frozenset()


def _has_other_answers(variable: Variable, steps: frozenset[float]) -> bool:
    """Whether it has fewer labelled answers than the ratings have, as the party voted for does."""
    return 0 < len(labelled_answers(variable)) < len(steps) - 1 and variable.is_categorical


def _repeats(variable: Variable, groupings: set[bytes]) -> bool:
    """Whether it groups the rows just as an earlier column did, as a province's code or population does."""
    codes = variable.categories[0][:: 1 + len(variable.cells) // 5000]
    _levels, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    grouping = first[inverse].tobytes()
    repeated = grouping in groupings and 3 <= len(first) <= len(codes) / 10
    groupings.add(grouping)
    return repeated


def answers_are_words(dataset: Dataset) -> bool:
    """Whether the numbers are too few to analyse, or are outnumbered by questions that share a scale of words."""
    guesses = guess_roles(dataset, False)
    worded = [each for each in dataset.variables if each.kind == "category" and guesses[each.name].role != "label"]
    numeric = sum(guess.role == "active" for guess in guesses.values())
    users = Counter(answer for each in worded for answer in each.categories[1][:20])
    return numeric < 2 <= len(worded) or max(users.values(), default=0) > max(2, numeric)


def _numbering(dataset: Dataset) -> set[str]:
    """The columns whose numbers only identify the rows."""
    rows, named, running = dataset.row_use != RowUse.TOTAL, set(), set()
    numeric = [each for each in dataset.variables if each.kind == "number" and len(each.levels)]
    for variable in numeric:
        if not variable.is_whole or not np.isfinite(variable.levels).all():
            continue
        first = variable is dataset.variables[0]
        if (
            len(variable.levels) < 0.5 * (len(dataset) - variable.missing_count)
            and not first
            and not variable.is_called(_YEAR)
        ):
            continue
        numbers = variable.numbers[rows & ~np.isnan(variable.numbers)]
        if len(numbers) and _is_named_number(variable, numbers, first):
            named.add(variable.name)
        elif len(numbers) and _runs(variable, numbers, first, numeric[1:50]):
            running.add(variable.name)
    # Where most columns hold each number once, they are rankings.
    return named | (running if 2 * len(running) <= len(numeric) else set())


def _is_named_number(variable: Variable, numbers: np.ndarray, first: bool) -> bool:
    distinct = len(variable.levels) >= len(numbers)
    if variable.is_called(_ID):
        return first or len(variable.levels) >= 0.9 * len(numbers)
    if variable.is_called(_YEAR):
        return bool(numbers.min() >= 1800 and numbers.max() <= 2100)
    bands = first and variable.is_called(BACKGROUND) and bool((np.diff(numbers) > 0).all())
    return distinct and (bands or variable.is_called(_ID_IF_DISTINCT))


def _runs(variable: Variable, numbers: np.ndarray, first: bool, others: Sequence[Variable]) -> bool:
    count, span, steps = len(numbers), np.ptp(numbers) + 1, np.diff(numbers)
    if len(variable.levels) < count:
        # A running number with a few slips. No scale of ratings is this long.
        return bool(len(variable.levels) >= 0.9 * count and count >= 20 and (steps == 1).mean() > 0.8)
    largest = max((each.levels[-1] for each in others), default=0)
    if (steps > 0).all() or (steps < 0).all():
        years = numbers.min() >= 1800 and numbers.max() <= 2100 and span <= 10 * count
        short_run_will_do = numbers.min() > 100 or (first and largest > 10)
        if (span == count and count >= (3 if short_run_will_do else 5)) or (first and years and count >= 3):
            return True
        if first and count >= 12 and span <= (20 if count >= 30 else 3) * count:
            return True
    return bool(
        (count >= 25 and span <= 1.5 * count) or (first and count >= 8 and numbers.min() >= 1000 > 10 * largest)
    )


def _label(dataset: Dataset, numbering: set[str]) -> str | None:
    """The first column of names or running numbers that has a value in nearly every row."""
    for variable in dataset.variables:
        if variable.cells.is_empty.mean() > 0.2 + 1 / len(dataset):
            continue
        named = variable.is_called(_ID) or variable.is_called(_ID_IF_DISTINCT)
        if variable.name in numbering or (variable.kind == "category" and named):
            return variable.name
        if variable.kind == "text":
            sample = [variable.cells.shown(row) for row in range(min(len(dataset), 50))]
            if variable is dataset.variables[0] or np.mean([len(text) for text in sample]) <= 40:
                return variable.name
    first = dataset.variables[0]
    return first.name if first.kind == "date" else None


def _is_weight(variable: Variable, others: Sequence[Variable]) -> bool:
    """Among measurements, a column called weight is more likely in kilograms."""
    answers = [each for each in others if each is not variable and each.has_few_levels]
    return bool(2 * len(answers) > len(others) - 1 or 0.5 < np.median(variable.levels[:10_000]) < 2)
