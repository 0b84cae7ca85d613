"""Finding the table among a file's cells: titles above it, the header, empty rows, and notes below."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from benkar_app.arrays import Mask
from benkar_app.data.cells import Cells, fold, unmerged
from benkar_app.data.grid import Grid
from benkar_app.data.numbers import Readings
from benkar_app.errors import InputError
from benkar_app.i18n import _

_LOOK = 60  # rows looked at from each end
_NOTE = re.compile(r"^([*†‡#`]|\(\w\) |(source|notes?|base|πηγη|σημειωσ\w*|σημ|βαση)\b ?[:.]|n ?= ?\d)")


@dataclass(frozen=True)
class Found:
    names: list[str]  # may be empty or repeated
    columns: list[Cells]
    header_row: int  # counted from 1; 0 if there is none
    notes: list[str]


class _Band:
    """A few rows, read closely."""

    def __init__(self, grid: Grid, rows: np.ndarray) -> None:
        self.raw = [column[rows] for column in grid.columns]
        cells = Readings.of(Cells.join(self.raw), one_column=False).read(".")
        shape = (len(grid.columns), len(rows))
        self.filled, self.word = (~cells.is_empty).reshape(shape).T, cells.is_word.reshape(shape).T
        self.lettered = cells.matches(r"\p{L}{2}").reshape(shape).T & ~cells.is_blank.reshape(shape).T
        self.numbers = cells.numbers.reshape(shape).T
        self.number = ~np.isnan(self.numbers)

    def texts(self, row: int) -> list[str]:
        return [
            column.shown(row).strip(" \xa0\0") if filled else ""
            for column, filled in zip(self.raw, self.filled[row], strict=True)
        ]

    def line(self, row: int) -> str:
        return " ".join(filter(None, self.texts(row)))


def find_table(grid: Grid) -> Found:
    if not len(grid):
        raise InputError(_("The file is empty."), "empty")
    filled = _filled_rows(grid)
    if not len(filled):
        raise InputError(_("The file is empty."), "empty")
    top = filled[:_LOOK]
    head = _Band(grid, top)
    # What the columns hold shows best well below the header.
    lower = slice(len(top) // 2, None)
    numeric = head.number[lower].sum(axis=0) > head.word[lower].sum(axis=0)
    asked = grid.options.header_row
    if asked is None:
        place, start = _find_header(head, numeric, np.diff(top, append=top[-1] + 1) > 1)
        header = 0 if place is None else int(top[place]) + 1
    elif asked and asked - 1 not in filled:
        raise InputError(_("Row {row} is empty, so it cannot be the header.").format(row=asked), "import")
    else:
        header, start = asked, int(np.searchsorted(filled, asked))

    names = _Band(grid, np.array([header - 1])).texts(0) if header else [""] * len(grid.columns)
    notes = [head.line(row) for row in range(min(start, len(top))) if top[row] != header - 1]
    if asked is None and header - 2 in top:
        above = head.texts(place := top.tolist().index(header - 2))
        if joined := _under_groups(names, above, numeric):
            names, notes[place] = joined, " ".join(text for text in above if not any(text in name for name in joined))
    body = filled[start:]
    if len(body):
        foot = _Band(grid, body[-_LOOK:])
        footnotes = _count_footnotes(foot, numeric, np.diff(body, prepend=body[0])[-_LOOK:] > 1)
        notes += [foot.line(row) for row in range(len(foot.filled) - footnotes, len(foot.filled))]
        body = body[: len(body) - footnotes]
    if not len(body):
        raise InputError(_("The file has a header but no rows of data."), "empty")

    rows = slice(body[0], body[-1] + 1) if body[-1] - body[0] + 1 == len(body) else body
    columns = [column[rows] for column in grid.columns]
    if header and grid.fields is not None:
        names = _match_fields(names, columns, int(grid.fields[header - 1]), grid.fields[rows], body)
    used = [place for place, name in enumerate(names) if name or _is_filled(columns[place]).any()]
    return Found(
        [names[place] for place in used], [columns[place] for place in used], header, list(filter(None, notes))
    )


def _under_groups(names: list[str], above: list[str], numeric: Mask) -> list[str]:
    """With a header of two rows, as merged cells leave it: “Women: College”. Nothing if the upper row is not needed."""
    groups = unmerged(above)
    counts = Counter(names)
    repeating = {group for group, name in zip(groups, names, strict=True) if name and counts[name] > 1}
    unnamed = any(
        text and not name and is_numeric
        for text, name, is_numeric in zip(above[1:], names[1:], numeric[1:], strict=True)
    )
    spanning = sum(bool(text) for text, is_numeric in zip(above, numeric, strict=True) if is_numeric) > 1
    repeating = repeating if spanning else set()  # a title and its source are no groups
    if len(repeating - {""}) < 2 and not (unnamed and sum(map(bool, above)) > 1):
        return []
    return [
        f"{group}: {name}" if name and group and group in repeating else name or own
        for name, own, group in zip(names, above, groups, strict=True)
    ]


def _is_filled(cells: Cells) -> Mask:
    return cells.is_number | cells.matches(r"[^\s\x00\p{Z}\x{200b}\x{feff}]")


def _filled_rows(grid: Grid) -> np.ndarray:
    filled = _is_filled(grid.columns[0])
    for column in grid.columns[1:]:
        if len(unknown := np.flatnonzero(~filled)):
            filled[unknown] = _is_filled(column[unknown])
    return np.flatnonzero(filled)


def _find_header(head: _Band, numeric: Mask, gap_below: Mask) -> tuple[int | None, int]:
    """The header's place among the filled rows, if there is one, and the place of the first row of data."""
    counts = head.filled.sum(axis=1)
    usual = np.sort(counts)[len(counts) * 2 // 3]
    first = int(np.argmax(counts >= min(usual, max(2, 0.6 * usual))))
    if not numeric.any():
        # All text: only an empty row or a short one tells a preamble from the header.
        return (first + 1, first + 2) if gap_below[first] and counts[first] < counts[first + 1] else (first, first + 1)

    def is_names(row: int) -> bool:
        words, numbers = head.word[row, numeric], head.number[row, numeric]
        cornerless = (
            not head.filled[row, np.argmax(head.filled[-1])]
            and head.filled[row + 1 :, np.argmax(head.filled[-1])].all()
        )
        if row == first:
            lettered = (words | head.lettered[row, numeric]).any()
            return bool(lettered or cornerless or not numbers.any() or _is_series(head, row, numeric))
        # Below a full header, a labelled row is data: years by chance, or one word given to every question.
        below_names = counts[row - 1] >= usual and not gap_below[row - 1] and len(set(head.texts(row - 1))) >= usual
        if below_names and head.filled[row, ~numeric].any() and len(set(np.array(head.texts(row))[numeric])) == 1:
            return False
        return bool(words.any() and not numbers.any()) or (not below_names and _is_series(head, row, numeric))

    if not is_names(first):
        # A row of numbers and empty cells may be a line of details, such as "Respondents, 48", above the header.
        later = [row for row in range(first + 1, min(first + 6, len(counts) - 1)) if head.word[row, numeric].all()]
        if later and (gap_below[later[0] - 1] or counts[later[0]] > counts[first]):
            first = later[0]
        elif first and head.word[first - 1, numeric].any():
            return first - 1, first
        elif numeric.sum() > 1 and (np.diff(head.numbers[first, numeric]) > 0).all():
            message = _(
                "The first row, “{text}”, could be the header or data. Say which row is the header, or 0 for none."
            )
            raise InputError(message.format(text=head.line(first)[:80]), "header")
        else:
            return None, first
    end = first + 1
    while end < len(counts) - 1 and is_names(end):
        end += 1
    # Of several rows of names (groups, names, units), the fullest and most varied; never one cut off by an empty row.
    named = head.filled[:, numeric].sum(axis=1)
    best = max(
        range(first, end), key=lambda row: (counts[row], named[row], len(set(head.texts(row))), not gap_below[row])
    )
    return best, end


def _is_series(head: _Band, row: int, numeric: Mask) -> bool:
    """Column names that are numbers: years, even steps, or 1.1, 1.2… above whole numbers."""
    numbers, below = head.numbers[row, numeric], head.numbers[row + 1 :, numeric]
    steps = np.diff(numbers)
    if not len(steps) or not ((steps > 0).all() or (steps < 0).all()) or not np.isfinite(numbers).all():
        return False
    years = ((numbers >= 1900) & (numbers <= 2100) & (numbers % 1 == 0)).all()
    sections = (numbers % 1 > 0).any() and (np.nan_to_num(below, posinf=0, neginf=0) % 1 == 0).all()
    return bool(years or sections or (len(steps) >= 3 and np.ptp(steps) == 0))


def _count_footnotes(foot: _Band, numeric: Mask, gap_above: Mask) -> int:
    """A label with no answers is a row of data, unless it reads like a note or stands apart from the table."""
    count, rows = 0, len(foot.filled)
    for row in reversed(range(1, rows)):
        line, cells = foot.line(row), int(foot.filled[row].sum())
        marked = bool(_NOTE.match(fold(line))) and cells < foot.filled.sum(axis=1).max()
        if not marked and (foot.number[row, numeric].any() if numeric.any() else cells > 1):
            break
        longest = max(len(foot.texts(above)[int(np.argmax(foot.filled[row]))]) for above in range(min(row, 20)))
        if marked or gap_above[row] or (cells == 1 and " " in line and len(line) > 1.5 * max(longest, 8)):
            count = rows - row
    return count


def _match_fields(
    names: list[str], columns: list[Cells], named: int, fields: np.ndarray, rows: np.ndarray
) -> list[str]:
    """A line with more values than the header has names has slipped: its values are in the wrong columns."""
    if named == len(columns):
        return names
    extra = np.any([_is_filled(column) for column in columns[named:]], axis=0)
    if extra.mean() > 0.5 and (fields == named + 1).all():
        return ["", *names[:-1]]  # R leaves out the name of its column of labels
    if extra.any():
        place = int(np.argmax(extra))
        message = _(
            "Line {line} has {found} values, but the header has {named} names. "
            "A value that contains the separator must be in quotation marks."
        )
        raise InputError(message.format(line=rows[place] + 1, found=fields[place], named=named), "import")
    return names
