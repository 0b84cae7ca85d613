"""The short summary that `benkar run` prints."""

import textwrap
import unicodedata
from collections.abc import Iterable

from benkar_app.analysis import answers, caveats, wording
from benkar_app.analysis.result import Analysis, Kind
from benkar_app.analysis.settings import CHOICES, NAMES
from benkar_app.analysis.tables import SPECS
from benkar_app.analysis.tables.model import Table
from benkar_app.analysis.validation import obstacle
from benkar_app.i18n import _


def printable(text: str) -> str:
    """A label must not be able to steer the terminal."""
    return "".join(" " if letter != "\n" and unicodedata.category(letter) == "Cc" else letter for letter in text)


def aligned(table: Table) -> list[str]:
    columns = []
    for column in table.columns:
        cells = [column.title, *column.shown(slice(None))]
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if column.format else cell.ljust(width) for cell in cells])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def summary(analysis: Analysis, asked: Iterable[Kind] = (), further: Iterable[Table] = ()) -> str:
    def wrapped(paragraphs: Iterable[str]) -> list[str]:
        return [textwrap.fill(text, 100, subsequent_indent="  ") for text in paragraphs]

    distance = f"{_(NAMES['distance'])}: {_(CHOICES['distance'][analysis.settings.distance])}"
    active = f"{_('Active variables')}: {wording.active_variables(analysis)}"
    blocks = [
        [analysis.dataset.name, f"{wording.scope(analysis)} · {distance}", *wrapped([active])],
        [
            wording.headline(analysis),
            *wrapped([*wording.explanation(analysis), wording.confident_share(analysis), *caveats.advice(analysis)]),
        ],
        aligned(SPECS["classes"].build(analysis)),
    ]
    for kind, question in answers.QUESTIONS.items():
        said = answers.answer(analysis, kind) or ([obstacle(analysis, kind)] if kind in asked else [])
        if kind != "chance" and said:
            blocks.append([_(question), *wrapped(said + [answers.how(analysis, kind)] * (kind == "svm"))])
    blocks += [[table.title, table.reading] for table in further]
    notes = [_("Notes: {text}").format(text=note) for note in analysis.dataset.notes]
    blocks.append(wrapped(caveats.left_out(analysis, 8) + notes))
    return printable("\n\n".join("\n".join(block) for block in blocks if block))
