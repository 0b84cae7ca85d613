"""What the tabs share: each redraws only when it is on screen, and says what to do when it has nothing to show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from benkar_app.analysis.result import Analysis
from benkar_app.i18n import _
from benkar_app.ui.session import Session
from benkar_app.ui.widgets.basic import STRETCH, button, column, holding, label, row


def own_tree_text(session: Session) -> str:
    earlier = session.own_tree
    text = earlier and _("Go to “{name}”").format(name=earlier.name.replace("&", "&&"))
    return text or _("Add an analysis with BENKAR's own classes")


class Tab(QWidget):
    help_page = "results"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.changed.connect(self.refresh_if_shown)

    def refresh_if_shown(self) -> None:
        if self.isVisible() and self.session.history:
            self.refresh()

    def showEvent(self, _event: object) -> None:
        self.refresh_if_shown()

    def refresh(self) -> None:
        raise NotImplementedError


class ResultTab(Tab):
    """Builds its content the first time that there is a result to show, so that the window opens quickly."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._message, self._run = label(size=1.1, muted=True), button(_("Run"), session.run, primary=True)
        self._tree = button("", session.add_own_tree)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(
            holding(
                column(
                    STRETCH, self._message, row(STRETCH, self._run, self._tree, STRETCH), STRETCH, margin=30, spacing=14
                )
            )
        )

    @property
    def is_built(self) -> bool:
        return self._pages.count() > 1

    def refresh(self) -> None:
        analysis, running = self.session.shown, self.session.is_running
        waiting = _("Working…") if running else _("Press Run to analyse the data.")
        if obstacle := self.obstacle(analysis) if analysis else waiting:
            self._message.setText(obstacle)
            self._run.setVisible(analysis is None and not running)
            self._tree.setText(own_tree_text(self.session))
            self._tree.setVisible(self.session.analysis is not None)
            self._pages.setCurrentIndex(0)
        elif analysis:
            if not self.is_built:
                self._pages.addWidget(holding(self.build()))
            self._pages.setCurrentIndex(1)
            self.present(analysis)

    def obstacle(self, _analysis: Analysis) -> str:
        return ""

    def build(self) -> QLayout:
        raise NotImplementedError

    def present(self, analysis: Analysis) -> None:
        raise NotImplementedError
