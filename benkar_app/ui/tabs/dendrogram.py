"""The Dendrogram tab."""

from PySide6.QtWidgets import QLayout

from benkar_app.analysis.result import Analysis
from benkar_app.analysis.tables.classes import node_table
from benkar_app.i18n import _
from benkar_app.plots.charts import Levels
from benkar_app.plots.dendrogram import Dendrogram
from benkar_app.ui.tabs.base import ResultTab
from benkar_app.ui.widgets.basic import column, holding, label, scrolling
from benkar_app.ui.widgets.fitting import split
from benkar_app.ui.widgets.plot_frame import PlotFrame
from benkar_app.ui.widgets.table_view import TablePanel


class DendrogramTab(ResultTab):
    help_page = "results#the-dendrogram"

    def obstacle(self, analysis: Analysis) -> str:
        return "" if analysis.hierarchy else _("There is no tree: these classes were made in another program.")

    def build(self) -> QLayout:
        self.tree, self.levels = PlotFrame(self.session, Dendrogram), PlotFrame(self.session, Levels)
        self.branches = TablePanel(self.session)
        self.branches.copy_button.hide()
        self.branches.view.wrapping = 0
        self.tree.canvas.node_picked.connect(self._explain)
        self._analysis: Analysis | None = None
        hint = label(
            _(
                "Drag the red line to cut. Click a node (number · level) to explain it. Scroll zooms; "
                "double-click resets."
            ),
            muted=True,
        )
        side = split("dendrogram-side", (self.levels, 280), (self.branches, 280), down=True)
        main = holding(column((self.tree, 1), hint))
        main.setMinimumSize(420, 300)
        self.branches.setMinimumSize(330, 170)
        parts = split("dendrogram", (main, 690), (side, 370), stacks=True)
        return column(scrolling(holding(column(parts, margin=8))))

    def present(self, analysis: Analysis) -> None:
        assert analysis.hierarchy
        same_tree = self._analysis is not None and analysis.shares_tree(self._analysis)
        self._analysis = analysis
        self.tree.present(analysis, keep_view=same_tree)
        self.levels.present(analysis)
        if not same_tree:
            self._explain(2 * analysis.hierarchy.tree.leaves - 2)

    def _explain(self, node: int) -> None:
        if analysis := self._analysis:
            self.session.engine.submit("view:node", lambda _progress: node_table(analysis, node), self.branches.present)
