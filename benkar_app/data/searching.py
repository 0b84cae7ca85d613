"""Finding a cell."""

import numpy as np
import pyarrow.compute as pc

from benkar_app.arrays import Ints
from benkar_app.data.cells import to_mask
from benkar_app.data.dataset import Dataset
from benkar_app.data.edits import typed


def find_next(
    dataset: Dataset, text: str, decimal: str, rows: Ints, after: tuple[int, int]
) -> tuple[int, str, int] | None:
    """The next cell that holds the number, or contains the text in any letter case; and how many there are.

    The search goes along each of `rows` in turn, from `after` (a place among them, and a column), and wraps round.
    """
    if not text.strip():
        return None
    number, width, hits = typed([text], decimal).numbers[0], len(dataset.variables), []
    for place, variable in enumerate(dataset.variables):
        found = variable.cells.numbers == number
        if variable.cells.has_text:
            found |= to_mask(pc.match_substring(variable.cells.text, text.strip(), ignore_case=True))
        hits.append(np.flatnonzero(found[rows]) * width + place)
    cells = np.concatenate(hits)
    if not len(cells):
        return None
    later = cells[cells > after[0] * width + max(after[1], -1)]
    line, place = divmod(int((later if len(later) else cells).min()), width)
    return int(rows[line]), dataset.names[place], len(cells)
