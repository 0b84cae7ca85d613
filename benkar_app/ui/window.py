"""The main window: it puts the parts together, and routes between them."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QDialog,
    QMainWindow,
    QMenuBar,
    QMessageBox,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QToolBar,
)

from benkar_app.analysis import forecasts
from benkar_app.errors import InputError, LongWork
from benkar_app.i18n import _
from benkar_app.ui import appearance
from benkar_app.ui.banner import Banner
from benkar_app.ui.dialogs.help import Manual
from benkar_app.ui.dialogs.messages import ask, show_error
from benkar_app.ui.documents import Documents
from benkar_app.ui.menus import Commands
from benkar_app.ui.session import Session
from benkar_app.ui.side_panel import SidePanel
from benkar_app.ui.status import StatusBar
from benkar_app.ui.tabs.data import DataTab
from benkar_app.ui.tabs.dendrogram import DendrogramTab
from benkar_app.ui.tabs.plane import PlaneTab
from benkar_app.ui.tabs.results import ResultsTab
from benkar_app.ui.tabs.validation import ValidationTab
from benkar_app.ui.welcome import Welcome
from benkar_app.ui.widgets.basic import column, holding, scrolling
from benkar_app.ui.widgets.fitting import split
from benkar_app.ui.widgets.plot_frame import PlotFrame
from benkar_app.ui.widgets.table_view import TableView


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session()
        self.documents = Documents(self, session)
        self._closing = self._may_close = False
        self.setAcceptDrops(True)
        self.setWindowIcon(appearance.icon("benkar"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._build()
        geometry = appearance.preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(1360, room.width() - 40), min(860, room.height() - 60))
            if room.width() < 1400:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        session.changed.connect(self._refresh)
        session.opened.connect(self._opened)
        session.ran.connect(self._ran)
        session.comparing.connect(self._show_comparison)
        session.long_work.connect(self._ask_about_long_work)
        session.engine.failed.connect(self.show_error)
        session.engine.activity.connect(self._activity)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._refresh_commands)
        application.styleHints().colorSchemeChanged.connect(self._rebuild)

    def _build(self) -> None:
        session = self.session
        self.data, self.dendrogram, self.plane = DataTab(session), DendrogramTab(session), PlaneTab(session)
        self.results, self.validation, self.tabs = ResultsTab(session), ValidationTab(session), QTabWidget()
        titles = (_("Data"), _("Dendrogram"), _("Factorial plane"), _("Results"), _("Validation"))
        for tab, title in zip(
            (self.data, self.dendrogram, self.plane, self.results, self.validation), titles, strict=True
        ):
            self.tabs.addTab(tab, title)
        self.side, self.banner = SidePanel(session, self._show_variables), Banner(session, self._show_cell)
        self.welcome, self.pages, side = Welcome(self.documents), QStackedWidget(), scrolling(self.side)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setMinimumWidth(
            self.side.rare.minimumSizeHint().width() + 20 + side.verticalScrollBar().sizeHint().width()
        )
        work = split("main", (side, 275), (holding(column((self.tabs, 1), self.banner, margin=4)), 1085))
        work.setStretchFactor(0, 0)
        self.pages.addWidget(scrolling(self.welcome))
        self.pages.addWidget(work)
        self.setCentralWidget(self.pages)
        self.status = StatusBar(session)
        self.setStatusBar(self.status)

        self.setMenuBar(QMenuBar(self))
        self.commands = commands = Commands(self)
        self.toolbar = QToolBar(movable=False, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.setIconSize(self.toolbar.iconSize() * 0.8)
        self.toolbar.addActions(commands.pick("open", "save", "export", "", "undo", "redo"))
        self.addToolBar(self.toolbar)
        self.side.plan_menu.menu().addActions(commands.pick("new_plan", "rename_plan", "delete_plan", "", "compare"))
        columns = (
            "rename",
            "missing",
            "map",
            "reverse",
            "bands",
            "as_categories",
            "as_numbers",
            "",
            "insert_column",
            "delete_columns",
        )
        rows = (
            "cut",
            "copy",
            "paste",
            "clear",
            "",
            "insert_row",
            "delete_rows",
            "exclude",
            "supplementary",
            "include",
            "",
        )
        for view, keys in ((self.data.grid, (*rows, *columns)), (self.data.variables, columns)):
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
            view.addActions(commands.pick(*keys))
        self.tabs.currentChanged.connect(self._refresh_commands)
        for part in (self.side, self.banner):
            part.refresh()
        self.status.describe()
        self._refresh()

    def prefer(self, name: str, value: str) -> None:
        appearance.preferences().setValue(name, value)
        if name == "language":
            appearance.apply_language()
        QTimer.singleShot(0, self, self._rebuild)  # not from inside the menu that is about to go

    def _rebuild(self) -> None:
        """For a new language or theme. All the state is in the session, so the widgets can simply be made again."""
        appearance.apply_theme()
        self._remember_layout()
        self.session.engine.cancel("view")
        tab, page, check = self.tabs.currentIndex(), self.results.key, self.validation.place
        unfolded = self.side.more.isChecked()
        for dialog in self.findChildren(Manual):
            dialog.close()
        self.removeToolBar(self.toolbar)
        self.toolbar.deleteLater()
        self._build()
        self.results.key, self.validation.place = page, check
        self.side.more.setChecked(unfolded)
        self.tabs.setCurrentIndex(tab)

    def _refresh(self) -> None:
        session = self.session
        self.pages.setCurrentIndex(int(session.history is not None))
        name = (session.path.name if session.path else session.dataset.name) if session.history else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – BENKAR" if name else "BENKAR[*]")
        self.setWindowModified(session.is_modified)
        self._refresh_commands()

    def _refresh_commands(self) -> None:
        self.commands.refresh()

    def _activity(self) -> None:
        self._refresh_commands()
        if self._closing and not self.session.engine.is_busy("write"):
            self._closing = False
            QTimer.singleShot(0, self, self._close_unless_asking)

    def _close_unless_asking(self) -> None:
        if not any(dialog.isModal() and dialog.isVisible() for dialog in self.findChildren(QDialog)):
            self.close()

    def _opened(self) -> None:
        # A dialog begun while the file was being read is about the data that has just gone.
        for dialog in self.findChildren(QDialog):
            if dialog.isModal() and not isinstance(dialog, QMessageBox):
                dialog.reject()
        self.results.key = "verdict"
        self.status.clearMessage()
        self.tabs.setCurrentWidget(self.results if self.session.analysis else self.data)
        self.side.run_button.setFocus()

    def _ran(self) -> None:
        problem = self.session.problem
        if problem and problem.row is not None and problem.column:
            self._show_cell(problem.row, problem.column)
        elif not problem and self.tabs.currentWidget() is self.data:
            self.tabs.setCurrentWidget(self.results)

    def _show_cell(self, row: int, name: str) -> None:
        self.tabs.setCurrentWidget(self.data)
        self.data.show_cell(row, name)

    def _show_variables(self) -> None:
        self.tabs.setCurrentWidget(self.data)
        self.data.variables.setFocus()

    def _show_comparison(self) -> None:
        self.show_result("compare")

    def show_result(self, key: str) -> None:
        self.results.show_page(key)
        self.tabs.setCurrentWidget(self.results)

    def _ask_about_long_work(self, forecast: LongWork, go_ahead: Callable[[], object]) -> None:
        text, changes = forecasts.quicker(forecast, self.session.settings)

        def quicker() -> None:
            self.session.configure(text, **changes)
            (self.session.run if "pregroup" in changes else go_ahead)()

        ask(self, forecasts.forecast_text(forecast), ({text: quicker} if changes else {}) | {_("Go ahead"): go_ahead})

    def attempt(self, action: Callable[[], object]) -> None:
        """Run a command, after taking in whatever is still being typed."""
        focus, grid = self.focusWidget(), self.data.grid
        try:
            if isinstance(focus, QAbstractSpinBox):
                focus.interpretText()
            elif focus is not None and grid.state() == grid.State.EditingState:
                grid.commitData(focus)
                grid.closeEditor(focus, grid.itemDelegate().EndEditHint.NoHint)
            action()
        except InputError as error:
            self.show_error(error)

    def show_error(self, error: BaseException) -> None:
        show_error(self, error)

    def copy(self) -> None:
        focus = self.focusWidget()
        views = [view for view in self.tabs.currentWidget().findChildren(TableView) if view.isVisible()]
        if isinstance(focus, TableView) or not self._plots():
            for view in [focus] if isinstance(focus, TableView) else views[:1]:
                view.copy()
        else:
            self.with_plot("copy")

    def _plots(self) -> list[PlotFrame]:
        """Those on screen: the one with the focus first, then the largest."""
        plots = [frame for frame in self.tabs.currentWidget().findChildren(PlotFrame) if frame.isVisible()]
        return sorted(plots, key=lambda frame: (not frame.canvas.hasFocus(), -frame.width() * frame.height()))

    def with_plot(self, command: str) -> None:
        if not self._plots():
            raise InputError(_("There is no plot on this page."))
        getattr(self._plots()[0], command)()

    def paste(self) -> None:
        if self.session.history is None:
            self.documents.paste_table()
        elif text := QApplication.clipboard().text():
            self.data.grid.paste(text)

    def start_finding(self) -> None:
        self.tabs.setCurrentWidget(self.data)
        self.data.find_box.setFocus()
        self.data.find_box.selectAll()

    def show_help(self) -> None:
        manual = next((each for each in self.findChildren(Manual) if each.isVisible()), None) or Manual(self)
        manual.show_page(self.tabs.currentWidget().help_page if self.session.history else "tutorial")  # type: ignore[attr-defined]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()[:1]):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the source
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.documents.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def _remember_layout(self) -> None:
        stored = appearance.preferences()
        stored.setValue("geometry", self.saveGeometry())
        for splitter in self.findChildren(QSplitter):
            if splitter.property("moved"):
                stored.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())

    def closeEvent(self, event: QCloseEvent) -> None:
        def for_good() -> None:
            self._may_close = True
            QTimer.singleShot(0, self, self.close)

        self.attempt(lambda: None)
        if self.session.engine.is_busy("write"):  # a file that is being written is finished first
            self._closing = True
            event.ignore()
        elif self.session.is_modified and not self._may_close:
            event.ignore()
            self.documents.if_saved(for_good)
        else:
            self._remember_layout()
            self.hide()
            self.session.engine.shut_down()
            self.documents.recovery.discard()
