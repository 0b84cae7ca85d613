"""The figures of a report."""

from collections.abc import Callable, Iterator
from functools import partial

import shiboken6
from PySide6.QtCore import Qt

from benkar_app.analysis.result import Analysis
from benkar_app.i18n import _
from benkar_app.plots import charts, check_charts
from benkar_app.plots.application import ensure_application
from benkar_app.plots.canvas import Canvas
from benkar_app.plots.circle import Circle
from benkar_app.plots.dendrogram import Dendrogram
from benkar_app.plots.plane import Plane
from benkar_app.plots.saving import as_image, encode_png
from benkar_app.plots.theme import LIGHT

_WIDTH, _DPI = 760, 200  # 240 dpi across an A4 page
_MOST_NAMES = 80  # the tree is drawn smaller to name up to so many rows


def pictures(analysis: Analysis) -> Iterator[tuple[str, str, Callable[[], bytes], float] | None]:
    """Each figure's key, caption, PNG encoder and ratio of height to width. None is a pause for the window."""
    ensure_application()
    rows, lines = len(analysis.unit_of_row), len(charts.Profiles.lines(analysis))
    wanted: list[tuple[str, type[Canvas], int, str]] = [
        (
            "histogram",
            charts.Histogram,
            280,
            _("Each row's largest probability. Above a bar: how many of its rows are nearest to their own class.")
            + (" " + _("Counts and shares are weighted.")) * analysis.is_weighted,
        ),
        (
            "dendrogram",
            Dendrogram,
            (440 if rows <= 40 else 540) if rows <= _MOST_NAMES else 340,
            _("The tree and its cut. The top nodes carry their number and level."),
        ),
        (
            "profiles",
            charts.Profiles,
            70 + 22 * lines,
            _("How far each class departs from the average, in test values."),
        ),
        ("plane", Plane, 620, _("The first factorial plane.")),
        ("circle", Circle, 420, _("The correlations of the variables with the first two axes.")),
    ]
    wanted += [
        (f"{kind}_plot", chart, 250, _(chart.name) + ".")
        for kind, chart in check_charts.BY_KIND.items()
        if check_charts.has_plot(analysis, kind)
    ]
    for key, chart, height, caption in wanted:
        if (key == "dendrogram" and not analysis.hierarchy) or (key == "circle" and analysis.settings.method != "pca"):
            continue
        canvas = chart(LIGHT)
        canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        width = max(_WIDTH, 110 + 12 * rows) if key == "dendrogram" and rows <= _MOST_NAMES else _WIDTH
        canvas.resize(width, height)
        canvas.show()
        canvas.present(analysis)
        yield None
        canvas.settle()
        yield None
        image = as_image(canvas, _DPI)
        canvas.close()
        shiboken6.delete(canvas)  # now, on this thread: a script has no event loop to do it later
        yield key, caption, partial(encode_png, image), height / width
