"""The empty window: Open, the recent files and the examples."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from benkar_app.analysis.examples import EXAMPLES
from benkar_app.i18n import _
from benkar_app.plots.canvas import as_tooltip
from benkar_app.ui.appearance import icon, theme
from benkar_app.ui.documents import Documents, recent_files
from benkar_app.ui.widgets.basic import STRETCH, button, column, holding, label, row


def _link(text: str, action: "partial[None]") -> QPushButton:
    widget, colours = button(text.replace("&", "&&"), action), theme()
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setStyleSheet(
        f"QPushButton {{ border: none; color: {colours.accent}; font-weight: bold; text-align: left;"
        "  padding: 5px 0 1px 0 }"
        "QPushButton:hover, QPushButton:focus { text-decoration: underline }"
    )
    return widget


class Welcome(QWidget):
    def __init__(self, documents: Documents) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(icon("benkar").pixmap(64, 64))
        about = label(_("Map a survey, find its classes, and learn whether they can be trusted."), 1.15, muted=True)
        self.open_button = button(_("Open a file…"), documents.choose, primary=True)
        formats = label(_("Excel, CSV, SPSS or Stata. You can also drop a file here, or paste a table."), muted=True)
        examples: list[QWidget] = [label(_("Examples"), 1.15, bold=True)]
        for name, example in EXAMPLES.items():
            examples += [
                _link(_(example.title), partial(documents.open_example, name)),
                label(_(example.about), muted=True),
            ]
        recent: list[QWidget] = [label(_("Recent files"), 1.15, bold=True)]
        for path in recent_files()[:7]:
            recent.append(
                _link(
                    self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 240),
                    partial(documents.open, path),
                )
            )
            recent[-1].setToolTip(as_tooltip(str(path)))
        recent += [label(_("None yet."), muted=True)] * (len(recent) == 1)
        lists = row((column(*examples, STRETCH, spacing=3), 3), (column(*recent, STRETCH, spacing=3), 2), spacing=40)
        head = row(logo, (column(label("BENKAR", 2.2, bold=True), about, spacing=0), 1), spacing=18)
        page = holding(column(head, row(self.open_button, (formats, 1), spacing=16), lists, spacing=32))
        page.setFixedWidth(760)
        self.setLayout(column(STRETCH, row(STRETCH, page, STRETCH), STRETCH, STRETCH))
