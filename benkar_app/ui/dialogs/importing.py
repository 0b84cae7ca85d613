"""The import dialog: overrule what was worked out from a file, with a live preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QSpinBox, QWidget

from benkar_app.analysis.tables.model import Table, data_column
from benkar_app.data import reading
from benkar_app.data.grid import ImportOptions
from benkar_app.data.reading import Imported
from benkar_app.data.workbooks import sheet_names
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.ui.dialogs.form import Form
from benkar_app.ui.session import Session
from benkar_app.ui.widgets.basic import combo, fill, label
from benkar_app.ui.widgets.table_view import TableView

_LANE = "open:preview"
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1253": "Windows-1253",
    "iso8859_7": "ISO 8859-7",
    "cp737": "DOS 737",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1254": "Windows-1254",
}


class ImportDialog(Form):
    def __init__(
        self, parent: QWidget, session: Session, source: Path | str, chosen: Callable[[Imported], object]
    ) -> None:
        ending = source.suffix.lower() if isinstance(source, Path) else ""
        workbook, labelled = ending in reading.WORKBOOKS, ending in reading.STATISTICAL
        choices: dict[str, dict[str, str]] = {
            "sheet": {},
            "separator": {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), " ": _("Space"), "|": "|"},
            "decimal": {".": _("Point: 1,234.5"), ",": _("Comma: 1.234,5")},
            "encoding": _ENCODINGS,
        }
        boxes = {name: combo({"": _("Automatic"), **texts}) for name, texts in choices.items()}
        header = QSpinBox(minimum=-1, maximum=9999, value=-1)
        header.setSpecialValueText(_("Automatic"))
        header.setKeyboardTracking(False)
        about, preview = label(muted=True), TableView(session)
        rows: list[tuple[str, QWidget]] = [
            (_("Sheet"), boxes["sheet"]),
            (_("Header row (0 for none)"), header),
            (_("Separator"), boxes["separator"]),
            (_("Decimal mark"), boxes["decimal"]),
            (_("Encoding"), boxes["encoding"]),
        ]
        title = _("Import {name}").format(name=source.name if isinstance(source, Path) else _("Pasted table"))
        super().__init__(
            parent, title, "", [*rows, ("", about), ("", preview)], lambda: self.imported and chosen(self.imported)
        )
        self.session, self.source, self.choices = session, source, choices
        self.boxes: dict[str, QComboBox] = boxes
        self.header, self.about, self.preview = header, about, preview
        self.imported: Imported | None = None
        shown = (workbook, not labelled, not (workbook or labelled), True, not workbook and isinstance(source, Path))
        for (_name, widget), visible in zip(rows, shown, strict=True):
            self.fields.setRowVisible(widget, visible)
        for box in boxes.values():
            box.activated.connect(self._read)
        header.valueChanged.connect(self._read)
        self.finished.connect(self._stop)
        self.resize(820, 580)
        self._read()

    def _stop(self) -> None:
        self.session.engine.cancel(_LANE)
        self.session.engine.cancel(f"view:{id(self.preview)}")

    def _read(self) -> None:
        given = {name: box.currentData() or None for name, box in self.boxes.items()}
        options = ImportOptions(header_row=self.header.value() if self.header.value() >= 0 else None, **given)
        self._present(None)
        self.about.setText(_("Reading…"))
        self.session.engine.submit(_LANE, partial(reading.read, self.source, options), self._present, self._failed)

    def _failed(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self.about.clear()
        self.preview.present(None)
        self.error.setText(str(error))
        self.error.show()
        if self.boxes["sheet"].count() == 1 and self.boxes["sheet"].isVisible() and isinstance(self.source, Path):
            self._offer_sheets(sheet_names(self.source))

    def _offer_sheets(self, names: tuple[str, ...]) -> None:
        self.choices["sheet"] = dict(zip(names, names, strict=True))
        fill(self.boxes["sheet"], {"": _("Automatic"), **self.choices["sheet"]})

    def _present(self, imported: Imported | None) -> None:
        self.imported = imported
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(imported is not None)
        if imported is None:
            return
        dataset, automatic = imported.dataset, _("Automatic: {choice}")
        self._offer_sheets(imported.sheets)
        for name, box in self.boxes.items():
            found = self.choices[name].get(getattr(imported.options, name))
            box.setItemText(0, automatic.format(choice=found) if found and not box.currentData() else _("Automatic"))
        if self.header.value() < 0:
            self.header.setSpecialValueText(automatic.format(choice=imported.options.header_row))
        size = _("{rows:,} rows and {columns:,} columns.").format(rows=len(dataset), columns=len(dataset.variables))
        notes = _("Notes: {text}").format(text=" | ".join(dataset.notes)[:300]) if dataset.notes else ""
        self.about.setText(f"{size} {notes}")
        self.error.hide()
        self.preview.present(Table("", "", list(map(data_column, dataset.variables))))
