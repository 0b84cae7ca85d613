"""A file's cells as they stand, before the table among them is found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from benkar_app.arrays import Ints
from benkar_app.data.cells import Cells
from benkar_app.progress import Progress


@dataclass(frozen=True)
class ImportOptions:
    """None means that it is worked out from the file."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 if the file has no header
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    options: ImportOptions  # with what was worked out so far
    sheets: tuple[str, ...] = ()
    fields: Ints | None = None  # in a text file, how many fields each line has

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def columns_of(rows: Iterable[Sequence[object]], width: int, progress: Progress, expected: int = 0) -> list[Cells]:
    """Turn rows of at most `width` values into columns, a batch at a time so that memory stays small."""
    rows, done = iter(rows), 0
    parts: list[list[Cells]] = [[] for _ in range(width)]
    while batch := list(islice(rows, max(200, 50_000 // max(width, 1)))):
        for part, values in zip_longest(parts, zip_longest(*batch)):
            part.append(Cells.of(values or [None] * len(batch)))
        done += len(batch)
        progress.advance(done / max(done, expected))
    return [Cells.join(part) for part in parts] if done else []
