"""Guessing what each column is for."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from benkar_app.data.dataset import BACKGROUND, Dataset, RowUse, Variable, fold
from benkar_app.data.totals import total_columns
from benkar_app.i18n import N_, _

Role = Literal["label", "active", "supplementary", "weight", "partition", "ignored"]

_ID = re.compile(r"(.*[ _.])?id|id[ _].*|(resp|case|user|subject)\w*id|ind|α/α|a/a|αα|#|unnamed: 0")
_ID_IF_DISTINCT = re.compile(r"(respondent|case|subject|participant|code|label|name|κωδικοσ|ονομα|ετικετα)( no\.?)?")
_YEAR = re.compile(r"years?|date|ετοσ|ετη|χρονια|ημερομηνια")
_DATE = re.compile(r"(.*[ _])?(date|timestamp|ημερομηνια|χρονικη σημανση)([ _].*)?")
_WEIGHT = re.compile(r"(.*[ _.])?(weights?|wt|wgt|βαροσ|σταθμιση|σταθμισησ)")
_SCALE_TOP = 10
# Codes that surveys use for "no answer". They count only when they lie well off the scale.
_CODES = {8, 9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, -1, -2, -7, -8, -9, -77, -88, -98, -99, -999}


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str = ""  # why it is not active; translated where it is shown


@lru_cache(maxsize=2)
def guess_roles(dataset: Dataset, categorical: bool = False) -> dict[str, Guess]:
    """With `categorical`, for MCA, the answers may be words."""
    guesses: dict[str, Guess] = {}
    rows = dataset.row_use != RowUse.TOTAL
    for place, variable in enumerate(dataset.variables):
        if variable.kind == "empty":
            guesses[variable.name] = Guess("ignored", N_("it is empty"))
        elif variable.kind == "date" or (_DATE.fullmatch(fold(variable.name)) and variable.levels[:1].sum() > 9999):
            guesses[variable.name] = Guess("ignored", N_("it holds dates or times"))
        elif variable.kind == "number" and _numbers_the_rows(variable, rows, place == 0):
            guesses[variable.name] = Guess("ignored", N_("it only numbers the rows"))
        elif variable.kind == "text":
            guesses[variable.name] = Guess("ignored", N_("it holds free text"))
        elif variable.kind == "category" and not categorical:
            guesses[variable.name] = Guess("supplementary", N_("it holds categories, not numbers"))
    if label := _label(dataset, guesses):
        guesses[label] = Guess("label")

    rest = [variable for variable in dataset.variables if variable.name not in guesses]
    numeric = [variable for variable in rest if variable.kind == "number"]
    totals, scale = total_columns(numeric), rating_scale(numeric)
    worded = [each for each in dataset.variables if each.kind == "category" and each.name in guesses]
    usual_blanks = np.median([variable.is_missing.mean() for variable in rest] or [0])
    for variable in rest:
        name, guess = fold(variable.name), Guess("active")
        if variable.name in totals:
            guess = Guess("ignored", N_("it is the total or the mean of other columns"))
        elif variable.is_missing.mean() > 0.5 and usual_blanks < 0.1:
            guess = Guess("ignored", N_("it is mostly blank"))
        elif _WEIGHT.fullmatch(name) and variable.kind == "number" and _is_weight(variable, rest + worded):
            guess = Guess("ignored", N_("it looks like a survey weight, which is applied only if you ask"))
        elif categorical and variable.kind == "number" and len(variable.levels) > _SCALE_TOP + 2:
            guess = Guess("supplementary", N_("it is a measurement, not a set of categories"))
        elif (
            not categorical
            and BACKGROUND.fullmatch(name)
            and (len(numeric) > 3 if scale else len(worded) > len(numeric))
        ):
            guess = Guess("supplementary", N_("it describes the respondent, and is not a rating"))
        elif scale and not categorical and _is_off_scale(variable, scale[1]):
            guess = Guess("supplementary", N_("it is not on the scale of the ratings"))
        guesses[variable.name] = guess
    return {name: guesses[name] for name in dataset.names}


def _numbers_the_rows(variable: Variable, rows: np.ndarray, first: bool) -> bool:
    numbers, name = variable.numbers[rows & ~np.isnan(variable.numbers)], fold(variable.name)
    if not variable.is_whole or not len(numbers) or not np.isfinite(variable.levels).all():
        return False
    count, span = len(numbers), np.ptp(numbers) + 1
    distinct = len(variable.levels) >= 0.9 * count
    years = numbers.min() >= 1800 and numbers.max() <= 2100
    if _ID.fullmatch(name) and (first or distinct):
        return True
    if years and _YEAR.fullmatch(name):
        return True
    if len(variable.levels) < count:
        # A running number with a few slips. No scale of ratings is this long.
        return bool(distinct and count >= 20 and (np.diff(numbers) == 1).mean() > 0.8)
    if _ID_IF_DISTINCT.fullmatch(name) or name == fold(_("Label")):
        return True
    rising, falling = (np.diff(numbers) > 0).all(), (np.diff(numbers) < 0).all()
    if span == count and count >= (3 if numbers.min() > 100 else 5) and (rising or falling):
        return True
    if first and (rising or falling) and years and count >= 3 and span <= 10 * count:
        return True
    return bool(count >= 12 and (span <= 1.5 * count or (first and rising and span <= 20 * count)))


def _label(dataset: Dataset, guesses: dict[str, Guess]) -> str | None:
    """The first column of names or running numbers that has a value in nearly every row."""
    for variable in dataset.variables:
        guess = guesses.get(variable.name)
        if variable.cells.is_empty.mean() > 0.2 + 1 / len(dataset):
            continue
        named = _ID.fullmatch(fold(variable.name)) or _ID_IF_DISTINCT.fullmatch(fold(variable.name))
        if variable.kind == "category" and named:
            return variable.name
        if guess and variable.kind == "number":
            return variable.name
        if variable.kind == "text":
            sample = [variable.cells.shown(row) for row in range(min(len(dataset), 50))]
            if variable is dataset.variables[0] or np.mean([len(text) for text in sample]) <= 40:
                return variable.name
    first = dataset.variables[0]
    return first.name if first.kind == "date" else None


def _is_weight(variable: Variable, others: Sequence[Variable]) -> bool:
    """Among measurements, a column called weight is more likely in kilograms."""
    answers = [each for each in others if each is not variable and len(each.levels) <= _SCALE_TOP + 2]
    return bool(2 * len(answers) > len(others) - 1 or 0.5 < np.nanmean(variable.numbers) < 2)


def _is_off_scale(variable: Variable, top: float) -> bool:
    answers = variable.numbers[~np.isnan(variable.numbers) & ~np.isin(variable.numbers, list(_CODES))]
    return bool(len(answers) > 0 and np.median(answers) > max(1.5 * top, _SCALE_TOP))


def rating_scale(variables: Sequence[Variable]) -> tuple[float, float] | None:
    """The lowest and highest rating, if most of the variables are answers on one short scale."""
    spans = []
    for variable in variables:
        answers = [level for level in variable.levels[:30].tolist() if level not in _CODES]
        if variable.is_whole and len(variable.cells) >= 12 and answers and 0 <= answers[0] < answers[-1] <= _SCALE_TOP:
            spans.append((answers[0], answers[-1]))
    if len(spans) < max(2, 0.6 * len(variables)):
        return None
    top = Counter(high for _low, high in spans).most_common(1)[0][0]
    # Small counts also stay under ten, but their highest values scatter.
    if sum(top - 1 <= high <= top for _low, high in spans) < 0.6 * len(spans):
        return None
    return min(low for low, _high in spans), max(high for _low, high in spans)


def likely_missing_codes(variables: Sequence[Variable]) -> dict[str, tuple[float, ...]]:
    """By variable, the undeclared values that look like a code for "no answer", such as 99 on a 1–5 scale."""
    scale, found = rating_scale(variables), {}
    for variable in variables:
        codes = [level for level in (*variable.levels[:3], *variable.levels[-4:]) if level in _CODES]
        answers = variable.levels[~np.isin(variable.levels, codes)]
        if scale and answers.max(initial=0) <= _SCALE_TOP:
            low, top = scale
            # Where 0 is an answer the values may be small counts, and then 8 or 9 is just a larger one.
            ceiling = top + 1 if low >= 1 and top <= 7 else 2 * _SCALE_TOP
            codes = [code for code in codes if code < 0 or code > ceiling]
        else:
            enough = len(answers) and len(variable.cells) >= 30 and answers.min() >= 0
            codes = [code for code in codes if enough and abs(code) >= 97 and (code < 0 or code > 5 * answers.max())]
        if codes := sorted(set(map(float, codes)) - set(variable.real_codes)):
            found[variable.name] = tuple(codes)
    return found
