"""A column of cells, each a number, a text, both or neither."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CellError

from benkar_app.arrays import Floats, Ints, Mask

Cell = float | str | None

# What people and programs write for "no value", in lower case. Spreadsheet errors count too.
_DASHES = "-|–|—"
_NO_VALUE = (
    rf"(?i)^({_DASHES}|--|\.|\.\.|\.\.\.|…|\?|:|na|n/a|n\.a\.?|<na>|nan|null|δα|δξ|δγ|δ/α|δξ/δα|δγ/δα"
    r"|#[\p{L}/0_]+[!?]|#n/a|#δ/υ)$"
)


DATE = (
    r"(?i)^(\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}([ T,].*)?|\d{1,2}:\d\d(:\d\d.*| ?[ap]m)?"
    r"|\d{1,2}[- ]\p{L}{3,11}\.?[- ]\d{2,4}( .*)?|\p{L}{3,11}\.? \d{1,2}, \d{4}( .*)?"
    r"|\d{1,2}[- ](jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|ιαν|φεβ|μαρ|απρ|μα[ϊΐι]|ιουν|ιουλ|αυγ|σεπ|οκτ|νοε|δεκ))$"
)


def fold(name: str) -> str:
    """A name without its letter case, accents and spare spaces."""
    letters = unicodedata.normalize("NFD", " ".join(name.casefold().split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def unmerged(texts: list[str]) -> list[str]:
    """Merged cells leave their text in the first, and the others empty."""
    return list(accumulate(texts, lambda last, text: text or last, initial=""))[1:]


def format_number(number: float) -> str:
    return f"{number:.15g}"


def inert(text: str) -> str:
    """For CSV and the clipboard, where a spreadsheet would run =1+1 as a formula."""
    return "'" + text if text.lstrip()[:1] in ("=", "+", "-", "@") and len(text) > 1 else text


def _as_text(value: object) -> str:
    return value.value if isinstance(value, CellError) else str(value)


def to_mask(values: pa.Array) -> Mask:
    return values.fill_null(False).to_numpy(zero_copy_only=False)


def text_array(texts: Sequence[str | None]) -> pa.Array:
    return pa.array(texts, pa.large_string())


@dataclass(frozen=True, eq=False)
class Cells:
    """A cell has both when its number does not say it all, as in "5 - Excellent" or "007"."""

    numbers: Floats  # NaN where a cell has no number
    text: pa.Array  # null where a cell has no text

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Cells":
        return cls(np.asarray(numbers, float), pa.nulls(len(numbers), pa.large_string()))

    @classmethod
    def of_text(cls, text: pa.Array) -> "Cells":
        return cls(np.broadcast_to(np.nan, len(text)), text)

    @classmethod
    def of(cls, values: Sequence[object]) -> "Cells":
        """From Python values. Dates and anything else unusual become their text."""
        kinds = set(map(type, values))
        if kinds <= {float, int, type(None)}:
            return cls.of_numbers(np.array(values, float))
        if kinds <= {str, type(None)}:
            return cls.of_text(text_array(values))  # type: ignore[arg-type]
        numbers = [value if isinstance(value, float | int | np.number) else None for value in values]
        texts = [
            _as_text(value) if number is None and value is not None else None
            for value, number in zip(values, numbers, strict=True)
        ]
        return cls(np.array(numbers, float), text_array(texts))

    @classmethod
    def join(cls, parts: Sequence["Cells"]) -> "Cells":
        return cls(np.concatenate([part.numbers for part in parts]), pa.concat_arrays([part.text for part in parts]))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: slice | Ints) -> "Cells":
        if isinstance(rows, slice) or self.has_text:
            return Cells(self.numbers[rows], self.text[rows] if isinstance(rows, slice) else self.text.take(rows))
        return Cells.of_numbers(self.numbers[rows])

    def put(self, rows: Ints, cells: "Cells") -> "Cells":
        source = np.arange(len(self))
        source[rows] = len(self) + np.arange(len(cells))
        return Cells.join((self, cells))[source]

    def shown(self, row: int) -> str:
        text, number = self.text[row].as_py(), self.numbers[row]
        return text if text is not None else "" if np.isnan(number) else format_number(number)

    def as_text(self) -> pa.Array:
        """Every cell as it is shown."""
        numbers = self.numbers
        whole = (numbers == np.rint(numbers)) & (np.abs(numbers) < 1e18)
        integers = pa.array(np.where(whole, numbers, 0).astype(np.int64), mask=~whole)
        others = pa.array(numbers, mask=whole | np.isnan(numbers))
        return pc.coalesce(self.text, integers.cast(pa.large_string()), others.cast(pa.large_string())).fill_null("")

    @property
    def has_text(self) -> bool:
        return bool(self.text.null_count < len(self))

    @cached_property
    def is_number(self) -> Mask:
        return ~np.isnan(self.numbers)

    @cached_property
    def is_empty(self) -> Mask:
        return ~self.is_number & to_mask(self.text.is_null()) if self.has_text else ~self.is_number

    @cached_property
    def is_blank(self) -> Mask:
        """Empty, or marked as having no value. The mark is kept: in a column of labels, NA may be Namibia."""
        return self.is_empty | self.matches(_NO_VALUE)

    @property
    def is_nil(self) -> Mask:
        """Empty or a dash: what a table of counts has for zero."""
        return self.is_empty | self.matches(f"^({_DASHES})$")

    @property
    def is_word(self) -> Mask:
        return ~self.is_number & ~self.is_blank

    def matches(self, pattern: str) -> Mask:
        if not self.has_text:
            return np.zeros(len(self), bool)
        return to_mask(pc.match_substring_regex(self.text, pattern))
