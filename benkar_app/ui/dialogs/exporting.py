"""The Export dialog."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QWidget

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


def export_dialog(parent: QWidget, session: Session) -> None:
    kinds = {
        ".xlsx": _("Excel workbook: every table"),
        ".docx": _("Word document: a short paper"),
        ".pdf": _("PDF: a short paper"),
    }
    names = list(session.named_results())
    titles = [
        *map(_, PARTS.values()),
        *[_("Comparison and new rows")] * (len(names) > 1 or session.new_rows is not None),
    ]
    kind, parts = combo(kinds), Ticks(titles, titles)
    which = combo({}) if len(names) > 1 else None
    fill(kind, kinds, preferences().value("report"))
    if which:
        fill(which, {name: name for name in names}, session.plan.name)
    parts.setFixedHeight(parts.sizeHintForRow(0) * len(titles) + 8)

    def apply() -> None:
        ending, places, name = kind.currentData(), parts.places(), which.currentData() if which else session.plan.name
        title = name * (len(session.study.plans) > 1)
        stem = " ".join(filter(None, (stem_of(session), re.sub(r"\W+", " ", title).strip(), "BENKAR")))
        if path := choose_target(form, _("Export"), stem, {ending: kinds[ending]} | kinds):
            if name not in (analyses := session.named_results()):
                raise InputError(_("The result is out of date. Run the analysis again first."))
            export.check_target(path, session.dataset.source)
            preferences().setValue("report", path.suffix.lower())
            report = Report(analyses[name], [key for place, key in enumerate(PARTS) if place in places], name=title)
            if len(PARTS) in places:
                further = [session.new_rows] if session.new_rows is not None and name == session.plan.name else []
                report = replace(report, further=further, compared=analyses if len(analyses) > 1 else {})
            start_export(session, path, report)

    fields = [*([(_("Analysis"), which)] if which else []), (_("Format"), kind), (_("Sections"), parts)]
    text = _("The verdict and the settings are always included.")
    text += (" " + _("The chosen analysis is reported in full, and compared with the others.")) * bool(which)
    form = Form(parent, _("Export"), text, fields, apply)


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
