"""The manual, from the same files as docs/, and the About box."""

from importlib import metadata
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QPlainTextEdit, QTextBrowser, QWidget

from benkar_app.analysis.methods import CITATION
from benkar_app.i18n import N_, _
from benkar_app.paths import DOCS
from benkar_app.ui.widgets.basic import column, label, row
from benkar_app.version import LIBRARIES, __version__

PAGES = {
    "tutorial": N_("Tutorial"),
    "data": N_("Data"),
    "results": N_("Reading the results"),
    "validation": N_("Validation"),
    "method": N_("The method"),
    "reports": N_("Reports"),
    "command-line": N_("Command line"),
    "python": N_("Python"),
    "performance": N_("Performance"),
    "installing": N_("Installing"),
}


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage(str(DOCS / "images" / QUrl(name).fileName()))
        ratio = self.devicePixelRatioF()
        image = image.scaledToWidth(round(660 * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("BENKAR manual"))
        self.contents, self.browser = QListWidget(), _Browser(openLinks=False)  # links never leave the manual
        self.contents.addItems([_(title) for title in PAGES.values()])
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        self.contents.itemSelectionChanged.connect(lambda: self.show_page(list(PAGES)[self.contents.currentRow()]))
        self.browser.anchorClicked.connect(lambda url: self.show_page(url.toString()))
        self.browser.document().setDocumentMargin(16)
        self.setLayout(row(self.contents, (self.browser, 1), margin=8))
        self.resize(960, 640)
        self.page = ""

    def show_page(self, target: str) -> None:
        """Such as "results" or "results.md#the-dendrogram"."""
        page, _mark, anchor = target.partition("#")
        page = page.removesuffix(".md") or self.page
        if "/" in page or not (DOCS / f"{page}.md").is_file():
            return
        self.page = page
        if page in PAGES:
            self.contents.blockSignals(True)
            self.contents.setCurrentRow(list(PAGES).index(page))
            self.contents.blockSignals(False)
        self.browser.setMarkdown((DOCS / f"{page}.md").read_text(encoding="utf-8"))
        self._polish()
        self.show()
        self.raise_()
        block = self.browser.document().begin()
        while anchor and block.isValid():
            if block.blockFormat().headingLevel() and block.text().lower().replace(" ", "-").rstrip("?") == anchor:
                self.browser.moveCursor(QTextCursor.MoveOperation.End)
                self.browser.setTextCursor(QTextCursor(block))
                break
            block = block.next()

    def _polish(self) -> None:
        """Qt sets Markdown's headings and tables very tight."""
        document = self.browser.document()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                style = frame.format()
                style.setCellPadding(4)
                style.setBorderCollapse(True)
                style.setBorderBrush(Qt.GlobalColor.gray)
                frame.setFormat(style)
        block = document.begin().next()
        while block.isValid():
            if (shape := block.blockFormat()).headingLevel():
                shape.setTopMargin(16)
                QTextCursor(block).setBlockFormat(shape)
            block = block.next()


def _licence(name: str) -> str:
    about: Any = metadata.metadata(name)
    classes = [line.split(" :: ")[-1] for line in about.get_all("Classifier") or () if line.startswith("License ::")]
    stated = about.get("License-Expression") or ", ".join(classes) or (about.get("License") or "").split("\n")[0]
    return f"{name} {about['Version']}: {stated}"


def show_about(parent: QWidget) -> None:
    dialog, libraries = QDialog(parent), QPlainTextEdit("\n".join(map(_licence, LIBRARIES)), readOnly=True)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(_("About BENKAR"))
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    close.rejected.connect(dialog.reject)
    texts = (
        _("Correspondence analysis and clustering, and whether the classes can be trusted. It never uses the network."),
        _("The method: {citation}").format(citation=CITATION),
        _("The Greek translation is model-written."),
        _("Built on these libraries, under their licences:"),
    )
    title = label(f"BENKAR {__version__}", 1.6, bold=True)
    dialog.setLayout(column(title, *map(label, texts), (libraries, 1), close, margin=16, spacing=10))
    dialog.resize(600, 500)
    dialog.open()
