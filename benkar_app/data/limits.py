"""How large a table may be. Past these, a refusal is kinder than running out of memory."""

from benkar_app.errors import InputError
from benkar_app.i18n import _

ROWS = 5_000_000
COLUMNS = 16_384
CELLS = 120_000_000
TEXT_BYTES = 2_000_000_000
WORKBOOK_BYTES = 1_000_000_000  # unpacked
WORKBOOK_CELLS = 40_000_000  # the reader holds a sheet's whole rectangle, at 32 bytes a cell


def check_shape(rows: int, columns: int, cells: int | None = None) -> None:
    cells = cells or CELLS
    if rows > ROWS or columns > COLUMNS or rows * columns > cells:
        message = _(
            "The table is too large: it reaches {rows:,} rows and {columns:,} columns. "
            "The limits are {max_rows:,} rows, {max_columns:,} columns and {max_cells:,} cells."
        )
        limits = {"max_rows": ROWS, "max_columns": COLUMNS, "max_cells": cells}
        raise InputError(message.format(rows=rows, columns=columns, **limits), "too-large")


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        message = _("The file is too large: its contents take {size:,} MB, and the limit is {limit:,} MB.")
        raise InputError(message.format(size=size // 10**6, limit=limit // 10**6), "too-large")
