"""Reading numbers as people write them: 4,00 and 2,257 and 1 234,5 and "5 - Excellent"."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benkar_app.arrays import Floats, Ints, Mask
from benkar_app.data.cells import DATE, Cells, to_mask
from benkar_app.errors import InputError
from benkar_app.i18n import _

_SPACES = " \t\r\n\0\xa0\u2007\u2009\u202f\u200b\ufeff"
_PLAIN = r"^-?(0|[1-9]\d{0,14})$"
_CODED = (
    r"^(?:(?P<before>-?\d{1,3})(?: ?[-–=:] ?|[.)] | \()\p{L}.*"  # 5 - Excellent
    r"|\p{L}[^\d(]* \((?P<after>-?\d{1,3})\))$"  # Excellent (5)
)
_KEEP_TEXT = r"^(0\d+|\d{16,})$"  # an identifier whose zeros or digits a number would lose


def _number_pattern(decimal: str) -> str:
    mark, group = (r"\.", "[, '’]") if decimal == "." else (",", "[. '’]")
    return rf"(?i)^[-+]?(((\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)({mark}\d*)?|{mark}\d+)(e[-+]?\d+)?|inf|infinity)$"


def _matches(texts: pa.Array, pattern: str, among: Mask | None = None) -> Mask:
    if among is not None:  # compiling a pattern takes long, on each of a wide table's thousands of columns
        return among & _matches(texts, pattern) if among.any() else among
    return to_mask(pc.match_substring_regex(texts, pattern))


def _cast(texts: pa.Array) -> Floats:
    return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)


@dataclass(frozen=True)
class Readings:
    """A column's distinct texts, each read with a decimal point and with a decimal comma (NaN if it cannot be)."""

    cells: Cells
    index: Ints  # of each cell among the distinct texts
    texts: pa.Array
    point: Floats
    comma: Floats
    keep_text: Mask

    @classmethod
    def of(cls, cells: Cells, one_column: bool = True) -> "Readings":
        if not cells.has_text:
            nothing = np.full(1, np.nan)
            return cls(cells, np.broadcast_to(0, len(cells)), cells.text[:1], nothing, nothing, np.zeros(1, bool))
        encoded = cells.text.dictionary_encode(null_encoding="encode")
        texts = pc.utf8_trim(encoded.dictionary, _SPACES)
        if not pc.all(pc.string_is_ascii(texts)).as_py():
            texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFC"), "[\xa0\u2007\u2009\u202f]", " ")
        texts = pc.if_else(pc.equal(texts, ""), None, texts)
        point, comma, keep_text = np.full(len(texts), np.nan), np.full(len(texts), np.nan), np.zeros(len(texts), bool)

        plain = _matches(texts, _PLAIN)
        point[plain] = comma[plain] = _cast(texts.filter(plain))
        rest = np.flatnonzero(_matches(texts, r"(?i)^[^\p{L}]|\)$|^inf", ~plain & to_mask(texts.is_valid())))
        others = texts.take(rest)
        if len(rest):
            bare = pc.utf8_trim(pc.replace_substring(others, "−", "-"), " %€$£")
            divisor = np.where(to_mask(pc.ends_with(others, "%")), 100, 1)
            for decimal, values in ((".", point), (",", comma)):
                valid = _matches(bare, _number_pattern(decimal))
                digits = bare.filter(valid)
                for mark in (" ", "'", "’", "," if decimal == "." else "."):
                    digits = pc.replace_substring(digits, mark, "")
                values[rest[valid]] = _cast(pc.replace_substring(digits, ",", ".")) / divisor[valid]
            coded = _matches(others, _CODED) & ~_matches(others, DATE)
            codes = _cast(
                pc.binary_join_element_wise(
                    *pc.extract_regex(others.filter(coded), _CODED).flatten(), pa.scalar("", others.type)
                )
            )
            # "4-star hotel" beside "4-star resort" are categories, and "1. Attica", "2. Crete"… are labels.
            shared = len(np.unique(codes)) < pc.count_distinct(pc.utf8_lower(others.filter(coded))).as_py()
            if one_column and (shared or len(codes) >= max(2, len(cells) - 1)):
                coded[:] = False
            else:
                point[rest[coded]] = comma[rest[coded]] = codes
            keep_text[rest] = coded | _matches(others, _KEEP_TEXT)
        return cls(cells, encoded.indices.to_numpy(), texts, point, comma, keep_text)

    @cached_property
    def ambiguous(self) -> Mask:
        return ~np.isnan(self.point) & ~np.isnan(self.comma) & (self.point != self.comma)

    @cached_property
    def is_numeric(self) -> bool:
        numbers = (~np.isnan(self.point) | ~np.isnan(self.comma))[self.index] | self.cells.is_number
        return bool(
            2 * np.count_nonzero(numbers) >= np.count_nonzero(to_mask(self.texts.is_valid())[self.index] | numbers)
        )

    @cached_property
    def evidence(self) -> set[str]:
        """The decimal marks that some cell cannot be read without."""
        point, comma = ~np.isnan(self.point), ~np.isnan(self.comma)
        needed = {".": point & ~comma, ",": comma & ~point}
        return {mark for mark, cells in needed.items() if cells.any() and self.is_numeric}

    def read(self, decimal: str, strict: bool = False) -> Cells:
        """Unless `strict`, a cell that can be read in one way only is read in that way."""
        if not self.cells.has_text:
            return self.cells
        numbers, other = (self.point, self.comma) if decimal == "." else (self.comma, self.point)
        numbers = numbers if strict else np.where(np.isnan(numbers), other, numbers)
        keep = self.keep_text | np.isnan(numbers) | (not self.is_numeric)
        values = np.where(self.cells.is_number, self.cells.numbers, numbers[self.index])
        texts = pc.if_else(keep, self.texts, None)
        return Cells.of_numbers(values) if texts.null_count == len(texts) else Cells(values, texts.take(self.index))


def read_numbers(
    columns: Sequence[Cells], names: Sequence[str], decimal: str | None = None, usual: str | None = None
) -> tuple[list[Cells], str | None]:
    """Return the columns with their numbers read, and the decimal mark that the file turned out to use.

    A cell such as 1.234 is settled by `decimal` if given, else by its column, else by the other columns, else by
    the mark that is `usual` for this kind of file. If nothing settles it, the user is asked.
    """
    readings = [Readings.of(cells) for cells in columns]
    if decimal:
        return [each.read(decimal, strict=True) for each in readings], decimal
    evidence: set[str] = set().union(*(each.evidence for each in readings))
    common = _only(evidence) or (None if evidence else _thousands(readings)) or usual
    result = []
    for name, each in zip(names, readings, strict=True):
        mark = _only(each.evidence) or common
        if mark is None and each.ambiguous.any() and each.is_numeric:
            raise _ambiguity(name, each)
        result.append(each.read(mark or "."))
    return result, common


def _only(marks: set[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _thousands(readings: Sequence[Readings]) -> str | None:
    """Beside 694, 2.180 is in the thousands: a program that writes the last zero would have written 694.000."""
    doubtful = [each for each in readings if each.ambiguous.any() and each.is_numeric]
    if not doubtful:
        return None
    texts = pa.concat_arrays([each.texts.filter(each.ambiguous) for each in doubtful])
    plain = np.abs(np.concatenate([each.point[each.point == each.comma] for each in doubtful]))
    if 100 <= plain.max(initial=0) < 1000 and _matches(texts, "0$").any():
        return _only({decimal for decimal, group in ((".", ","), (",", r"\.")) if _matches(texts, group).any()})
    return None


def _ambiguity(name: str, readings: Readings) -> InputError:
    row = int(np.argmax(readings.ambiguous[readings.index]))
    text = readings.texts[readings.index[row]].as_py()
    small, large = sorted((readings.point[readings.index[row]], readings.comma[readings.index[row]]), key=abs)
    message = _(
        "“{text}” in column “{column}”, row {row}, can be read as about {small:.0f} or as {large:.0f}, "
        "and nothing else in the file settles it. Say which decimal mark the file uses."
    )
    return InputError(message.format(text=text, column=name, row=row + 1, small=small, large=large), "decimal")
