"""The Export dialog."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QWidget

from benkar_app.analysis.tables.model import Table
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.report import export
from benkar_app.report.content import PARTS, Figure, Report
from benkar_app.ui.appearance import preferences
from benkar_app.ui.dialogs.files import choose_target
from benkar_app.ui.dialogs.form import Form, Ticks
from benkar_app.ui.session import Session
from benkar_app.ui.widgets.basic import combo, fill


def stem_of(session: Session) -> str:
    source = session.path or session.dataset.source
    return source.stem if source else "BENKAR"


def export_dialog(parent: QWidget, session: Session, comparison: Sequence[Table], further: Sequence[Table]) -> None:
    kinds = {
        ".xlsx": _("Excel workbook: every table"),
        ".docx": _("Word document: a short paper"),
        ".pdf": _("PDF: a short paper"),
    }
    titles = [*map(_, PARTS.values()), *[_("Comparison and new rows")] * bool(comparison or further)]
    name = session.plan.name if len(session.study.plans) > 1 else ""
    kind, parts = combo(kinds), Ticks(titles, titles)
    fill(kind, kinds, preferences().value("report"))
    parts.setFixedHeight(parts.sizeHintForRow(0) * len(titles) + 8)

    def apply() -> None:
        ending, places = kind.currentData(), parts.places()
        stem = " ".join(filter(None, (stem_of(session), re.sub(r"\W+", " ", name).strip(), "BENKAR")))
        if path := choose_target(form, _("Export"), stem, {ending: kinds[ending]} | kinds):
            if (analysis := session.analysis) is None:
                raise InputError(_("The result is out of date. Run the analysis again first."))
            export.check_target(path, analysis.dataset.source)
            preferences().setValue("report", path.suffix.lower())
            chosen = [key for place, key in enumerate(PARTS) if place in places]
            report = Report(analysis, chosen, name=name)
            if len(PARTS) in places:
                report = replace(report, further=further, comparison=comparison)
            start_export(session, path, report)

    text = _("The verdict and the settings are always included.")
    form = Form(
        parent,
        " · ".join(filter(None, (_("Export"), name))),
        text,
        [(_("Format"), kind), (_("Sections"), parts)],
        apply,
    )


def start_export(session: Session, path: Path, report: Report) -> None:
    """Figures can be drawn on the main thread only, so they are drawn in small steps, with the window alive between."""
    lane, figures = f"write:{path}", list[Figure]()
    steps = export.draw_figures(report.analysis) if "figures" in report.parts else iter(())

    def next_step(_nothing: None) -> None:
        if step := list(islice(steps, 1)):
            figures.extend(filter(None, step))
            session.engine.submit(lane, lambda progress: progress.begin(_("Drawing the figures")), next_step)
        else:
            work = partial(export.write_report, path, replace(report, figures=figures))
            session.engine.submit(lane, work, lambda _nothing: session.wrote.emit(path))

    session.engine.submit(lane, lambda _progress: None, next_step)
