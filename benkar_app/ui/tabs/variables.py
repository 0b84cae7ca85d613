"""The list of variables, each with its tick, role, type, missing count and shape."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from benkar_app.analysis.settings import Settings
from benkar_app.data.dataset import BACKGROUND, Dataset
from benkar_app.data.roles import Role, guess_roles
from benkar_app.i18n import N_, _, local
from benkar_app.plots.canvas import as_tooltip
from benkar_app.ui.appearance import theme
from benkar_app.ui.dialogs.form import as_typed
from benkar_app.ui.session import Session
from benkar_app.ui.widgets.basic import combo, fill, outline_ticks, widen_list
from benkar_app.ui.widgets.table_model import ALIGNMENT, DISPLAY, EDIT, FOREGROUND, TOOLTIP, Index

ROLES: dict[Role, str] = {
    "active": N_("Active"),
    "supplementary": N_("Supplementary"),
    "label": N_("Label"),
    "weight": N_("Weight"),
    "partition": N_("Partition"),
    "ignored": N_("Ignored"),
}
_KINDS = {
    "number": N_("Number"),
    "category": N_("Category"),
    "codes": N_("Codes"),
    "text": N_("Text"),
    "date": N_("Date"),
    "empty": N_("Empty"),
}
_HEADERS = (N_("Variable"), N_("Role"), N_("Type"), N_("Missing"), "")
NAME, ROLE, KIND, MISSING, SHAPE = range(5)
_CHECK = Qt.ItemDataRole.CheckStateRole


def give_role(session: Session, names: list[str], role: Role) -> None:
    session.use(session.settings.with_role(names, role, session.dataset.names), _("Role"))


class _Model(QAbstractTableModel):
    def __init__(self, view: "VariablesView") -> None:
        super().__init__(view)
        self.view, self._muted = view, QColor(theme().muted)
        self.dataset: Dataset | None = None
        self.roles: dict[str, Role] = {}
        self.reasons: dict[str, str] = {}

    def show(self, dataset: Dataset, settings: Settings, reasons: dict[str, str]) -> None:
        reset = self.dataset is None or len(dataset.variables) != len(self.dataset.variables)
        if reset:
            self.beginResetModel()
        self.dataset, self.roles, self.reasons = dataset, settings.roles(), reasons
        if reset:
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if self.dataset is None or (parent is not None and parent.isValid()) else len(self.dataset.variables)

    def columnCount(self, _parent: Index | None = None) -> int:
        return len(_HEADERS)

    def headerData(self, section: int, _orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        return _(_HEADERS[section % len(_HEADERS)]) if role == DISPLAY else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        extra = {NAME: Qt.ItemFlag.ItemIsUserCheckable, ROLE: Qt.ItemFlag.ItemIsEditable}.get(
            index.column(), Qt.ItemFlag.NoItemFlags
        )
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | extra

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        assert self.dataset is not None
        variable, place = self.dataset.variables[index.row()], index.column()
        use = self.roles.get(variable.name, "ignored")
        if role == DISPLAY:
            coded = variable.kind == "number" and variable.is_categorical
            missing = local(f"{variable.missing_count:,}") if variable.missing_count else ""
            return (
                self.dataset.stemless_title(variable.name) or variable.title,
                _(ROLES[use]) + " ▾",
                _(_KINDS[("category" if variable.as_categories else "codes") if coded else variable.kind]),
                missing,
                "",
            )[place]
        if role == _CHECK and place == NAME:
            return Qt.CheckState.Checked if use == "active" else Qt.CheckState.Unchecked
        if role == TOOLTIP:
            codes = (
                _("Missing codes: {codes}").format(codes=as_typed(variable.missing_codes))
                if variable.missing_codes
                else ""
            )
            coded = place == KIND and variable.kind == "number" and variable.is_categorical
            about = _("Active in CA or PCA, codes count as amounts. Otherwise each is a category.") * coded
            return as_tooltip("\n".join(filter(None, (variable.title, self.reasons.get(variable.name), codes, about))))
        if role == ALIGNMENT and place == MISSING:
            return int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return use if role == EDIT else self._muted if role == FOREGROUND and use == "ignored" else None

    def _untick(self, names: list[str]) -> None:
        """A demographic that was tried as an active variable goes back to describing the classes."""
        session = self.view.session
        guesses = guess_roles(session.dataset, session.settings.method == "mca")
        roles = session.settings.roles()
        for name in set(names) & set(session.settings.columns or ()):
            describes = guesses[name].role == "supplementary" or session.dataset[name].is_called(BACKGROUND)
            roles[name] = "supplementary" if describes else "ignored"
        session.use(session.settings.with_roles(roles, session.dataset.names), _("Role"))

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        """A change to one of several selected variables applies to them all."""
        assert self.dataset is not None
        name, chosen = self.dataset.names[index.row()], self.view.chosen()
        names = chosen if name in chosen else [name]
        if role != _CHECK:
            give_role(self.view.session, names if value in ("active", "supplementary", "ignored") else [name], value)
        elif Qt.CheckState(value) == Qt.CheckState.Checked:
            give_role(self.view.session, names, "active")
        else:
            self._untick(names)
        return True


class _Delegate(QStyledItemDelegate):
    def initStyleOption(self, option: Any, index: Index) -> None:
        """A name before its label tells a variable apart. Questions that have no name often begin alike."""
        super().initStyleOption(option, index)
        model: Any = index.model()
        if not model.dataset.variables[index.row()].label:
            option.textElideMode = Qt.TextElideMode.ElideMiddle

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model: Any = index.model()
        if index.column() == SHAPE and (counts := model.dataset.without_totals[index.row()].histogram).any():
            area = QRectF(option.rect).adjusted(5, 4, -5, -3)  # type: ignore[attr-defined]
            selected = model.view.selectionModel().isSelected(index)
            step, colour = area.width() / len(counts), QColor(theme().background if selected else theme().muted)
            for place, share in enumerate(counts / counts.max()):
                height = max(share * area.height(), share > 0)
                painter.fillRect(QRectF(area.left() + place * step, area.bottom() - height, step - 1, height), colour)

    def createEditor(self, parent: QWidget, _option: QStyleOptionViewItem, _index: Index) -> QWidget:
        def chosen() -> None:
            self.commitData.emit(box)
            self.closeEditor.emit(box)

        box = combo({role: _(text) for role, text in ROLES.items()}, chosen)
        box.setParent(parent)
        widen_list(box)
        QTimer.singleShot(0, box, box.showPopup)
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QComboBox):
            fill(editor, {role: _(text) for role, text in ROLES.items()}, index.data(EDIT))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QComboBox) and editor.currentData() != index.data(EDIT):
            model.setData(index, editor.currentData())


class VariablesView(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.source = session, _Model(self)
        self.setModel(self.source)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(_("Variables"))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        header, width = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for place, texts in (
            (ROLE, ROLES.values()),
            (KIND, _KINDS.values()),
            (MISSING, _HEADERS[MISSING : MISSING + 1]),
        ):
            header.resizeSection(place, max(width(_(text)) for text in texts) + (24 if place == ROLE else 12))
        header.resizeSection(SHAPE, 52)
        self.setMinimumSize(sum(map(header.sectionSize, (ROLE, KIND, MISSING, SHAPE))) + 130, 170)
        outline_ticks(self)
        self.clicked.connect(self._clicked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space ticks and Enter opens the role, whichever column the cursor is in."""
        current = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2) and current.isValid():
            if self.state() != self.State.EditingState:
                self.selectionModel().setCurrentIndex(
                    current.siblingAtColumn(ROLE), self.selectionModel().SelectionFlag.NoUpdate
                )
                self.edit(self.currentIndex())
        elif event.key() == Qt.Key.Key_Space and current.isValid():
            tick = Qt.CheckState.Unchecked if current.data(EDIT) == "active" else Qt.CheckState.Checked
            self.source.setData(current, tick, _CHECK)
        else:
            super().keyPressEvent(event)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == ROLE:
            self.edit(index)

    def selectionCommand(self, index: Index, event: Any = None) -> Any:
        """Ticking one of several selected variables, or opening its role, keeps them selected."""
        plain = event is not None and hasattr(event, "position") and not event.modifiers()
        on_control = plain and (index.column() == ROLE or event.position().x() < 26)
        if on_control and self.selectionModel().isSelected(index):
            return self.selectionModel().SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def chosen(self) -> list[str]:
        names = self.session.dataset.names
        return [
            names[line]
            for line in sorted(index.row() for index in self.selectionModel().selectedRows())
            if line < len(names)
        ]
