"""Every string that a user sees passes through here, and so does every number in one."""

import gettext
import io
import string
from typing import Any

from benkar_app.paths import RESOURCES

LANGUAGES = {"en": "English", "el": "Ελληνικά"}
_SWAP = str.maketrans(",.", ".,")


class _State:
    language = "en"
    decimal = "."
    catalogue = gettext.NullTranslations()


def set_language(language: str, decimal: str | None = None) -> None:
    """`decimal` is the decimal mark for numbers on screen; by default, the language's own."""
    _State.language, _State.decimal = language, decimal or ("," if language == "el" else ".")
    _State.catalogue = gettext.NullTranslations()
    if language != "en":
        from babel.messages import mofile, pofile

        # Compiled here, in a few hundredths of a second, so that no compiled copy can fall out of date.
        compiled = io.BytesIO()
        with (RESOURCES / "translations" / f"{language}.po").open("rb") as source:
            mofile.write_mo(compiled, pofile.read_po(source))
        compiled.seek(0)
        _State.catalogue = gettext.GNUTranslations(compiled)


def language() -> str:
    return _State.language


def decimal_mark() -> str:
    return _State.decimal


def local(digits: str) -> str:
    """A number written with a decimal point, as the user writes it."""
    return digits.translate(_SWAP) if _State.decimal == "," else digits


def written(number: Any, style: str) -> str:
    """In this format, with the user's marks, and with a half rounded away from zero as Excel does."""
    return local(format(number * (1 + 1e-14) if isinstance(number, float) and abs(number) < 1e9 else number, style))


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec) if isinstance(value, str) or not format_spec else written(value, format_spec)


class _Message(str):
    """Fields with a number format, such as {share:.1%}, are written with the user's marks."""

    def __add__(self, other: str) -> "_Message":
        return _Message(str(self) + other)

    def __radd__(self, other: str) -> "_Message":
        return _Message(other + str(self))

    def format(self, *args: Any, **values: Any) -> str:
        return _Formatter().format(str(self), *args, **values)


def _(message: str) -> str:
    text = _State.catalogue.gettext(message) if message else ""
    return _Message(text) if "{" in text else text


def ngettext(singular: str, plural: str, count: int) -> str:
    return _Message(_State.catalogue.ngettext(singular, plural, count))


def N_(message: str) -> str:
    """Mark a string for translation where it is defined; `_` translates it where it is shown."""
    return message
