"""CSV, TSV and other delimited text, from a file or the clipboard."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benkar_app.data import limits
from benkar_app.data.cells import Cells
from benkar_app.data.grid import Grid, ImportOptions, columns_of
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.progress import Progress

SEPARATORS = ("\t", ";", "|", ",", " ")  # where two fit equally well, the earlier is the less likely to be text
_END = "\x1e"  # a line added after the last: it goes missing if a quotation mark is never closed

csv.field_size_limit(1 << 30)


def read_text_file(path: Path, options: ImportOptions, progress: Progress) -> Grid:
    limits.check_bytes(path.stat().st_size, limits.TEXT_BYTES)
    content = path.read_bytes()
    encoding = options.encoding or _encoding_of(content)
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        message = _("{name} is not text in the encoding {encoding}. Choose another, or save it as UTF-8.")
        raise InputError(message.format(name=path.name, encoding=encoding), "import") from error
    del content
    return read_text(text, replace(options, encoding=encoding), progress)


def _encoding_of(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # Unrestricted detection misreads tables that are mostly digits. Bytes are not valid UTF-8 by accident.
    matches = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1253", "cp1252"], threshold=9)
    return getattr(max(matches, key=lambda match: match.multi_byte_usage, default=None), "encoding", "utf_8")


def read_text(text: str, options: ImportOptions, progress: Progress) -> Grid:
    text = text.removeprefix("\ufeff")
    declared = re.match(r'"?sep=(.)"?(?=[\r\n])', text)  # Excel's way to name the separator
    if declared:
        text = text[declared.end() :]
    separator = options.separator or (declared[1] if declared else _separator_of(text))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(_("The separator must be one character, such as a comma or a semicolon."), "import")
    if separator == " ":
        text = re.sub(r'("[^"]*")|(?m:^) +| +(?=[ \r\n]|\Z)', r"\1", text)
    elif f'{separator} "' in text[:100_000]:
        text = re.sub(rf'("[^"]*")|(?<={re.escape(separator)}) +(?=")', r"\1", text)
    width = _usual_width(text, separator)[0]
    if not width:
        return Grid([], options)
    # A quick count, before any memory is spent. A line break inside quotes makes it too high, never too low.
    limits.check_shape(max(text.count("\n"), text.count("\r")) - 1, width)
    columns, fields = _split(text, separator, width, progress)
    return Grid(columns, replace(options, separator=separator), fields=fields)


def _usual_width(text: str, separator: str) -> tuple[int, float]:
    """The commonest number of fields among the first lines, and the share of lines that have it."""
    head = io.StringIO(text[:2_000_000], newline="")
    rows = islice(csv.reader(head, delimiter=separator, skipinitialspace=True), 200)
    widths = Counter(len(row) for row in rows if "".join(row).strip())
    several = [(count, width) for width, count in widths.items() if width > 1]
    count, width = max(several, default=(0, 1 if text.strip() else 0))
    return width, count / max(1, widths.total())


def _separator_of(text: str) -> str:
    def fit(separator: str) -> float:
        # Spaces are in most labels, and commas in many numbers, so they must fit clearly better.
        return _usual_width(text, separator)[1] * {" ": 0.3, ",": 0.75}.get(separator, 1)

    best = max(SEPARATORS, key=fit)
    return best if fit(best) > 0.15 else ","


def _split(text: str, separator: str, width: int, progress: Progress) -> tuple[list[Cells], np.ndarray]:
    """Arrow splits the lines of the usual width, quickly, and hands back the others, such as a title."""
    odd: dict[int, str] = {}

    def set_apart(row: pa.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    content = f"{text}\n{_END}{separator * (width - 1)}\n".encode(errors="replace")
    names = [str(column) for column in range(width)]
    table = pa.csv.read_csv(
        pa.py_buffer(content),
        pa.csv.ReadOptions(use_threads=False, column_names=names, block_size=min(len(content) + 1, 2**31 - 2)),
        pa.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_apart
        ),
        pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    count = table.num_rows + len(odd)
    if count - 1 in odd or table.column(0)[-1].as_py() != _END:
        message = _("A quotation mark on line {line} is never closed, so the lines after it cannot be read.")
        raise InputError(message.format(line=count), "import")

    columns = [Cells.of_text(column.combine_chunks()) for column in table.columns]
    fields = np.full(count, width)
    if odd:
        rows = [next(csv.reader(io.StringIO(line, newline=""), delimiter=separator), []) for line in odd.values()]
        fields[list(odd)] = [len(row) for row in rows]
        widest = int(fields.max())
        limits.check_shape(count - 2, widest)
        columns += [Cells.of_numbers(np.full(table.num_rows, np.nan))] * (widest - width)
        order = np.argsort(np.argsort(fields != width, kind="stable"))
        pairs = zip(columns, columns_of(rows, widest, progress), strict=True)
        columns = [Cells.join(pair)[order] for pair in pairs]
    end = count - (2 if text.endswith("\n") else 1)
    return [column[:end] for column in columns], fields[:end]
