"""Works the window as a person does: by menus, clicks and keys."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QWidget

from benkar_app.i18n import _
from benkar_app.ui.window import MainWindow
from tests.support import INPUTS

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self, qtbot, monkeypatch, folder):
        self.qtbot, self.folder, self.path = qtbot, folder, ""
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_arguments: (str(self.path), ""))
        self.window = MainWindow()
        self.session = self.window.session
        self.window.showNormal()
        self.window.resize(1366, 740)
        self.window.activateWindow()
        qtbot.waitExposed(self.window)

    def leave(self):
        engine = self.session.engine
        self.window.documents.recovery.timer.stop()
        jobs = list(engine._alive)
        engine.shut_down()
        assert not any(job.isRunning() for job in jobs)
        self.window.hide()
        self.window.deleteLater()
        self.session.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self):
        def idle():
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            return not self.session.engine.is_busy()

        self.qtbot.waitUntil(lambda: idle() and idle(), timeout=90_000)

    def command(self, key, path=None, wait=True):
        self.path = path or self.path
        action = self.window.commands.actions[key]
        assert action.isEnabled(), key
        action.trigger()
        if wait:
            self.wait()

    def open(self, name, run=True):
        self.command("open", INPUTS / name)
        if run:
            self.press("Run")

    def write(self, text, name="table.csv"):
        (path := self.folder / name).write_text(text, encoding="utf-8")
        return path

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog)[::-1] if each.isVisible()), None)

    def press(self, text, wait=True):
        buttons = (self.dialog or self.window).findChildren(QAbstractButton)
        found = [each for each in buttons if each.isVisible() and each.text().replace("&", "") == text]
        assert found and found[0].isEnabled(), (text, [each.text() for each in buttons if each.isVisible()])
        QTest.mouseClick(found[0], LEFT)
        if wait:
            self.wait()

    def tab(self, title, tabs=None):
        tabs = tabs or self.window.tabs
        place = [tabs.tabText(place) for place in range(tabs.count())].index(title)
        QTest.mouseClick(tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(place).center())
        self.wait()
        return tabs.currentWidget()

    def page(self, title):
        contents = self.tab(_("Results")).contents
        item = contents.findItems(title, Qt.MatchFlag.MatchExactly)[0]
        if contents.isVisible():
            contents.scrollToItem(item)
            QTest.mouseClick(contents.viewport(), LEFT, pos=contents.visualItemRect(item).center())
        else:
            self.choose(self.window.results.menu, title)
        self.wait()
        return self.window.results.pages.get(self.window.results.key, self.window.results.table)

    def field(self, name):
        widgets = (self.dialog or self.window).findChildren(QWidget)
        return next(each for each in widgets if each.accessibleName() == name and each.isVisible())

    def choose(self, box, text):
        box = self.field(box) if isinstance(box, str) else box
        place = box.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert place >= 0, text
        box.setCurrentIndex(place)
        box.activated.emit(place)
        self.wait()

    def type(self, widget, text, enter=True):
        widget = self.field(widget) if isinstance(widget, str) else widget
        widget.setFocus()
        widget.selectAll()
        QTest.keyClicks(widget, text)
        if enter:
            QTest.keyClick(widget, Qt.Key.Key_Return)
        self.wait()

    def click_cell(self, view, line, place, modifier=Qt.KeyboardModifier.NoModifier):
        index = view.model().index(line, place)
        view.scrollTo(index)
        view.setFocus()
        QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(index).center())
        self.wait()

    def retype_cell(self, text):
        grid = self.window.data.grid
        QTest.keyClick(grid, Qt.Key.Key_F2)
        self.type(grid.indexWidget(grid.currentIndex()), text)

    def tick(self, name):
        view = self.tab("Data").variables
        box = view.visualRect(view.model().index(self.session.dataset.names.index(name), 0))
        QTest.mouseClick(view.viewport(), LEFT, pos=box.topLeft() + QPointF(10, box.height() / 2).toPoint())
        self.wait()

    def set_role(self, name, role):
        view = self.tab("Data").variables
        self.click_cell(view, self.session.dataset.names.index(name), 1)
        editor = view.indexWidget(view.currentIndex())
        editor.hidePopup()
        self.choose(editor, role)

    def spot(self, canvas, x, y):
        return canvas.mapFromScene(canvas.plots[0].vb.mapViewToScene(QPointF(x, y)))

    def click_at(self, canvas, x, y):
        QTest.mouseClick(canvas.viewport(), LEFT, pos=self.spot(canvas, x, y))
        self.wait()

    def drag(self, canvas, *points):
        spots = [self.spot(canvas, *point) for point in points]
        QTest.mouseMove(canvas.viewport(), spots[0])
        self.qtbot.wait(20)
        QTest.mousePress(canvas.viewport(), LEFT, pos=spots[0])
        for spot in spots[1:]:
            self.qtbot.wait(20)  # pyqtgraph passes on a hundred moves a second at most
            QTest.mouseMove(canvas.viewport(), spot)
        QTest.mouseRelease(canvas.viewport(), LEFT, pos=spots[-1])
        self.wait()
