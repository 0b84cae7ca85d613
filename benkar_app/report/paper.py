"""The report as a short paper: a list of blocks that Word and PDF each lay out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Literal

import numpy as np

from benkar_app.analysis import answers, caveats, comparing, methods, wording
from benkar_app.analysis.tables.checks import BY_KIND
from benkar_app.analysis.tables.model import Table
from benkar_app.i18n import _
from benkar_app.report.content import Figure, Report, xml_safe

_MOST_LINES, _MOST_COLUMNS = 100, 24  # a larger table belongs in the workbook
_LINE, _PADDING = 104, 2.5  # the letters across a page, and those that a cell's margins take
_FULL_LINE = 112  # with no air to spare
_BOLD = 1.25  # how much wider a header's letters are
_CLASSES = ("classes", "dendrogram", "portraits", "profiles", "averages", "probabilities")
_ABRIDGED = {"columns", "rows", "supplementary"}  # their first columns say enough
_SHORT = {"chance", "svm", "svm_classes", "stability", "scan", "information"}


def _breadth(word: str) -> float:
    """In letters. Greek ones, capitals and digits are wider."""
    return (
        len(word) * (1 if word.isascii() else 1.12)
        + 0.4 * sum(map(str.isupper, word))
        + 0.1 * sum(map(str.isdigit, word))
    )


@dataclass(frozen=True)
class Text:
    style: Literal["title", "heading", "subheading", "verdict", "body", "bullet", "caption", "note", "code"]
    text: str


@dataclass(frozen=True)
class Grid:
    cells: list[list[str]]  # the header first
    numeric: list[bool]
    colours: list[str]  # a swatch before each line, if the lines are classes
    fixed_widths: tuple[float, ...] = ()

    def halves(self, lines: int) -> tuple["Grid", "Grid"]:
        """The first `lines` and the others, each under the header and with the same widths."""
        (header, *body), widths = self.cells, tuple(self.widths)
        first, rest = (
            Grid([header, *body[part]], self.numeric, self.colours[part], widths)
            for part in (slice(lines), slice(lines, None))
        )
        return first, rest

    @property
    def widths(self) -> list[float]:
        """Each column's share of the width. Text that can wrap gets what the numbers and the longest words leave."""
        if self.fixed_widths:
            return list(self.fixed_widths)
        least = self.needs()
        wanted = [min(70, max(map(len, column))) + _PADDING for column in zip(*self.cells, strict=True)]
        extra = [max(0.0, want - need) for want, need in zip(wanted, least, strict=True)]
        share = min(1, max(0, _LINE - sum(least)) / (sum(extra) or 1))
        widths = [need + share * more for need, more in zip(least, extra, strict=True)]
        return [width / sum(widths) for width in widths]

    def parts(self) -> Iterator["Grid"]:
        """As many columns at a time as fit across a page. Each part begins with the first column."""
        needs = self.needs()
        for count in range(1, max(2, len(needs))):  # the fewest parts that fit, of equal size
            parts = np.array_split(np.arange(1, len(needs)), count)
            if all(needs[0] + sum(needs[place] for place in part) <= _FULL_LINE for part in parts):
                break
        for part in parts:
            yield self.of_columns([0, *part.tolist()])

    def turned(self) -> "Grid":
        cells = [list(line) for line in zip(*self.cells, strict=True)]
        return Grid(cells, [bool(place) for place in range(len(self.cells))], [])

    def abridged(self) -> "Grid":
        """As many of the first columns as fit."""
        return self.of_columns(range(max(2, sum(total <= _FULL_LINE for total in accumulate(self.needs())))))

    def of_columns(self, places: Sequence[int]) -> "Grid":
        cells = [[line[place] for place in places] for line in self.cells]
        return Grid(cells, [self.numeric[place] for place in places], self.colours)

    def needs(self) -> list[float]:
        """The letters that each column must have room for."""

        def longest_word(*cells: str) -> float:
            words = " ".join(cells).split()
            return max(map(_breadth, words), default=0)

        columns = zip(*self.cells, strict=True)
        needs = [min(20, max(_BOLD * longest_word(head), longest_word(*body))) + _PADDING for head, *body in columns]
        return [needs[0] + 2 * bool(self.colours), *needs[1:]]


Block = Text | Grid | Figure


def blocks(report: Report) -> Iterator[Block]:
    for block in _Outline(report).write():
        yield Text(block.style, xml_safe(block.text)) if isinstance(block, Text) else block


def _headed(heading: str, *parts: Iterator[Block]) -> list[Block]:
    content = list(chain(*parts))
    return [Text("heading", heading), *content] if content else []


class _Outline:
    def __init__(self, report: Report) -> None:
        self.report, self.analysis = report, report.analysis
        self.specs = {spec.key: spec for spec in report.specs}
        self.figures = {figure.key: figure for figure in report.figures}
        self.table_count = self.figure_count = 0

    def write(self) -> Iterator[Block]:
        analysis = self.analysis
        yield Text("title", _("BENKAR report: {name}").format(name=analysis.dataset.name))
        yield Text("note", " · ".join(filter(None, (self.report.name, wording.scope(analysis)))))
        yield from (Text("note", note) for note in analysis.dataset.notes)
        yield Text("verdict", wording.headline(analysis))
        yield from (Text("body", text) for text in wording.explanation(analysis) + caveats.advice(analysis))
        yield from self.show("histogram")
        yield Text("note", wording.confident_share(analysis))
        yield from _headed(_("Compared with the other analyses"), self.comparison())
        few_rows = len(analysis.unit_of_row) <= _MOST_LINES and analysis.is_contingency
        by_row = ["data"] * (few_rows and len(analysis.clean.columns) < 16) + ["assignments"] * few_rows
        yield from _headed(_("The classes"), self.show(*_CLASSES, *["crossing"] * (analysis.agreement < 1), *by_row))
        aids = ["columns", *["rows", "supplementary"] * few_rows]
        yield from _headed(_("The map"), self.show("plane", "circle", "eigenvalues", *aids))
        answered = {kind: said for kind in answers.QUESTIONS if (said := answers.answer(analysis, kind))}
        if answered and "validation" in self.report.parts:
            yield Text("heading", _("Validation"))
            for kind, said in answered.items():
                yield Text("subheading", _(answers.QUESTIONS[kind]))
                yield from (Text("body", answers.how(analysis, kind)), Text("body", " ".join(said)))
                yield from self.show(f"{kind}_plot", *(key for key in BY_KIND[kind] if key in _SHORT))
        yield from _headed(_("Further results"), *map(self.table, self.report.further))
        others = comparing.of_the_others(self.report.name, self.report.compared)
        yield from _headed(_("The classes of the other analyses"), *map(self.table, others))
        yield Text("heading", _("Methods"))
        yield from self.methods()
        yield Text("heading", _("References"))
        yield from (Text("note", reference) for reference in methods.REFERENCES[: 3 if analysis.learning else 2])

    def comparison(self) -> Iterator[Block]:
        if compared := self.report.compared:
            yield from (Text("body", text) for text in filter(None, [comparing.conclusion(compared)]))
            for name, each in compared.items():
                yield Text("bullet", f"{name}: {wording.headline(each)}. {comparing.about(each)}")
                others = caveats.advice(each) if each is not self.analysis else []
                yield from (Text("note", f"{name}: {text}") for text in others)
            for table in (comparing.side_by_side(compared), *comparing.crossed_with(self.report.name, compared)):
                yield from self.table(table)

    def methods(self) -> Iterator[Block]:
        for name, analysis in ({self.report.name: self.analysis} | dict(self.report.compared)).items():
            yield from [Text("subheading", name)] * bool(self.report.compared)
            yield Text("body", methods.paragraph(analysis))
            yield from (Text("bullet", line) for line in caveats.left_out(analysis))
            if len(analysis.clean.rows) + caveats.MOST_NAMES < len(analysis.dataset):
                yield Text("note", _("An export to Excel names every row that was set aside."))
            yield Text("body", _("This command gives the analysis again:"))
            yield Text("code", methods.command(analysis))
        yield from (Text("note", note) for note in filter(None, [methods.command_note(self.analysis)]))

    def show(self, *keys: str) -> Iterator[Block]:
        for key in keys:
            if figure := self.figures.get(key):
                self.figure_count += 1
                caption = _("Figure {number}. {text}").format(number=self.figure_count, text=figure.caption)
                yield from (figure, Text("note", caption))
            elif key in self.specs:
                most = 10 if key == "eigenvalues" else _MOST_LINES
                yield from self.table(self.specs[key].build(self.analysis), key in _ABRIDGED, most)

    def table(self, table: Table, abridged: bool = False, most: int = _MOST_LINES) -> Iterator[Block]:
        self.table_count += 1
        yield Text("caption", _("Table {number}. {text}").format(number=self.table_count, text=table.title))
        lines = slice(0, most)
        filled = [each for each in table.columns if any(cell is not None for cell in each.take(lines))]
        columns = [each for each in filled or table.columns if not each.minor][: 10 if abridged else _MOST_COLUMNS]
        cells = [
            [xml_safe(text) for text in (column.heading or column.title, *column.shown(lines))] for column in columns
        ]
        colours = list(columns[0].colours[lines]) if columns[0].index is None else []
        grid = Grid([list(line) for line in zip(*cells, strict=True)], [bool(each.format) for each in columns], colours)
        parts = [grid.abridged()] if abridged else list(grid.parts())
        shown = 1 + sum(len(part.numeric) - 1 for part in parts)
        if len(parts) > 1 and len(table) <= 4 and max(len(cell) for each in cells for cell in each[1:]) < 30:
            parts = list(grid.turned().parts())
        for part in parts[:-1]:
            yield from (part, Text("note", _("The table goes on below.")))
        yield parts[-1]
        more = [_("An export to Excel has the further lines.")] * (len(table) > most)
        more += [_("An export to Excel has the further columns.")] * (shown < sum(not each.minor for each in filled))
        yield Text("note", " ".join([table.reading, *more]))
