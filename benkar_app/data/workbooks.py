"""Excel and OpenDocument workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from benkar_app.data import limits
from benkar_app.data.cells import Cells
from benkar_app.data.grid import Grid, ImportOptions, columns_of
from benkar_app.data.numbers import Readings
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.progress import Progress

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,10})"[^<>]*(?<!/)>')
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^<>]*(?<!/)>')
_LONG_REPEAT = re.compile(
    rb'(rows|columns)-repeated="(\d{4,})"[^<>]*(?:value-type|>\s*<table:table-cell[^<>]*value-type)'
)


def read_workbook(path: Path, options: ImportOptions, progress: Progress) -> Grid:
    with _opened(path, progress) as workbook:
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or list(names)
        if not names:
            return Grid([], options)
        sheet = _choose(workbook, [_named(options.sheet, names)] if options.sheet else visible, progress)
        return Grid(_columns(sheet, progress), replace(options, sheet=sheet.name), names)


@contextmanager
def _opened(path: Path, progress: Progress) -> Iterator[CalamineWorkbook]:
    try:
        _check_size(path, progress)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            yield workbook
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        message = _("{name} cannot be read as a workbook. It may be damaged or have a password ({cause}).")
        raise InputError(message.format(name=path.name, cause=error), "damaged") from error


def sheet_names(path: Path) -> tuple[str, ...]:
    """None, if it is not a workbook that can be read."""
    with suppress(InputError, OSError), _opened(path, Progress()) as workbook:
        return tuple(sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return ()


def _named(wanted: str, names: tuple[str, ...]) -> str:
    for name in names:
        if name.casefold().strip() == wanted.casefold().strip():
            return name
    message = _("There is no sheet named “{name}”. The sheets are: {names}.")
    raise InputError(message.format(name=wanted, names=", ".join(names)), "import")


def _choose(workbook: CalamineWorkbook, names: list[str], progress: Progress) -> CalamineSheet:
    """The first sheet with two columns of numbers, so that notes and code books are passed over; else the largest."""
    sizes = {}
    for name in names:
        progress.check()
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if len(names) == 1:
            return sheet
        head = columns_of(sheet.to_python(nrows=50, empty_as_none=True), sheet.width, progress)
        if sum(np.count_nonzero(Readings.of(column).read(".").is_number) >= 3 for column in head) >= 2:
            return sheet
        sizes[name] = sheet.height * sheet.width
    return workbook.get_sheet_by_name(max(sizes, key=sizes.__getitem__), load_merged_cells=False)


def _columns(sheet: CalamineSheet, progress: Progress) -> list[Cells]:
    if sheet.end is None:
        return []
    limits.check_shape(sheet.height, sheet.width, limits.WORKBOOK_CELLS)
    return columns_of(
        sheet.iter_rows(empty_as_none=True, preserve_errors=True), sheet.end[1] + 1, progress, sheet.end[0] + 1
    )


def _check_size(path: Path, progress: Progress) -> None:
    """The reader allocates a sheet's whole rectangle at once, so one stray far cell could take all the memory."""
    if not zipfile.is_zipfile(path):
        return  # the old binary format ends at 65,536 rows and 256 columns
    with zipfile.ZipFile(path) as archive:
        limits.check_bytes(sum(part.file_size for part in archive.infolist()), limits.WORKBOOK_BYTES)
        for part in archive.infolist():
            if not part.filename.endswith(".xml"):
                continue
            extent, tail = {b"rows": 1, b"columns": 1}, b""
            with archive.open(part) as stream:
                while chunk := stream.read(1 << 20):
                    progress.check()
                    _extend(extent, tail + chunk, part.filename == "content.xml")
                    limits.check_shape(extent[b"rows"], extent[b"columns"], limits.WORKBOOK_CELLS)
                    tail = chunk[-300:]


def _extend(extent: dict[bytes, int], xml: bytes, open_document: bool) -> None:
    if open_document:
        for direction, count in _LONG_REPEAT.findall(xml):
            extent[direction] = max(extent[direction], int(count))
        return
    # Rows come in order, so the end of a chunk holds its last; only columns past Z need a search.
    last = _FILLED_CELL.findall(xml, max(0, len(xml) - 2000)) or _FILLED_CELL.findall(xml)
    for letters in {*_FAR_CELL.findall(xml), *(letters for letters, _row in last)}:
        column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        extent[b"columns"] = max(extent[b"columns"], column)
    extent[b"rows"] = max([extent[b"rows"], *(int(row) for _letters, row in last)])
