"""Opening, saving and exporting, and never losing work on the way."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QWidget

from benkar_app.analysis.examples import EXAMPLES
from benkar_app.analysis.study import Project, Study, load_project, save_project
from benkar_app.analysis.warming import warmed, warmed_dataset
from benkar_app.data.dataset import Dataset
from benkar_app.data.project import SUFFIX, data_name
from benkar_app.data.reading import Imported, read
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.progress import Progress
from benkar_app.report.data_files import save_data
from benkar_app.ui import recovery
from benkar_app.ui.appearance import preferences
from benkar_app.ui.dialogs.exporting import export_dialog, stem_of
from benkar_app.ui.dialogs.files import choose_source, choose_target
from benkar_app.ui.dialogs.importing import ImportDialog
from benkar_app.ui.dialogs.messages import ask, show_error
from benkar_app.ui.session import Session


def recent_files() -> list[Path]:
    names: list[str] = preferences().value("recent", [], list)  # type: ignore[assignment]
    return [Path(name) for name in names]


def _remember(path: Path) -> None:
    others = [str(each) for each in recent_files() if each != path.resolve()]
    preferences().setValue("recent", [str(path.resolve()), *others][:10])


def _project_of(dataset: Dataset) -> Project:
    return Project(Study.of(warmed_dataset(dataset)), {})


def _load(path: Path, progress: Progress) -> Project:
    project = load_project(path, progress)
    warmed_dataset(project.study.dataset)
    for analysis in project.results.values():
        warmed(analysis)
    return project


class Documents:
    def __init__(self, window: QWidget, session: Session) -> None:
        self.window, self.session = window, session
        self.recovery = recovery.Recovery(session)

    def if_saved(self, proceed: Callable[[], object]) -> None:
        if not self.session.is_modified:
            proceed()
            return
        text = _("Save your work on {name} as a project?").format(name=self.session.dataset.name)
        ask(self.window, text, {_("Save"): partial(self.save, then=proceed), _("Don't Save"): proceed})

    def _replace(self, project: Project, path: Path | None = None, unsaved: bool = False, run: bool = False) -> None:
        """Asks only now that the new file has been read, so that a file that fails to open costs nothing."""

        session, was_modified = self.session, self.session.is_modified

        def proceed() -> None:
            if was_modified and not session.is_modified and path and session.path and path.samefile(session.path):
                return  # the work has just been saved over the copy that was read
            self.session.open(project, path, unsaved)
            if run:
                self.session.run()

        self.if_saved(proceed)

    def choose(self, with_options: bool = False) -> None:
        if path := choose_source(self.window, _("Open"), projects=not with_options):
            (self.import_with_options if with_options else self.open)(path)

    def open(self, source: Path | str) -> None:
        """A data file, a project, or pasted text."""
        is_project = isinstance(source, Path) and source.suffix.lower() == SUFFIX

        def work(progress: Progress) -> Project:
            if is_project and isinstance(source, Path):
                return _load(source, progress)
            return _project_of(read(source, None, progress).dataset)

        def failed(error: Exception) -> None:
            # The import dialog shows the same message, beside the choices that can mend it.
            if isinstance(error, InputError) and error.code in ("decimal", "header", "import"):
                self.import_with_options(source)
            else:
                show_error(self.window, error)

        self.session.engine.submit("open:file", work, partial(self._opened, source, is_project), failed)

    def _opened(self, source: Path | str, is_project: bool, project: Project) -> None:
        if isinstance(source, Path):
            _remember(source)
        self._replace(project, source if is_project and isinstance(source, Path) else None, isinstance(source, str))

    def import_with_options(self, source: Path | str) -> None:
        def chosen(imported: Imported) -> None:
            self.session.engine.submit(
                "open:file", lambda _progress: _project_of(imported.dataset), partial(self._opened, source, False)
            )

        ImportDialog(self.window, self.session, source, chosen)

    def import_again(self) -> None:
        if source := self.session.dataset.source:
            self.import_with_options(source)

    def paste_table(self) -> None:
        if not (text := QApplication.clipboard().text()).strip():
            raise InputError(_("The clipboard holds no table."))
        self.open(text)

    def open_example(self, name: str) -> None:
        def work(progress: Progress) -> Project:
            dataset = read(EXAMPLES[name].path, None, progress).dataset
            return _project_of(replace(dataset, arguments=("--example", name)))

        self.session.engine.submit("open:file", work, partial(self._replace, run=True))

    def offer_recovery(self) -> None:
        for path in recovery.abandoned()[:1]:
            when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M")
            text = _("BENKAR did not close normally. Unsaved work on {name}, from {time}, can be recovered.")
            text = text.format(name=data_name(path), time=when)
            answers = {_("Recover"): partial(self._recover, path), _("Discard"): partial(path.unlink, missing_ok=True)}
            ask(self.window, text, answers, _("Later"))

    def _recover(self, path: Path) -> None:
        def proceed(project: Project) -> None:
            self.session.open(project, unsaved=True)
            self.recovery.adopt(path)

        self.session.engine.submit(
            "open:file", partial(_load, path), lambda project: self.if_saved(partial(proceed, project))
        )

    def save(self, new_name: bool = False, then: Callable[[], object] | None = None) -> None:
        session, fresh = self.session, self.session.up_to_date()
        stale = [
            session.results[plan.key]
            for plan in session.study.plans
            if plan.key in session.results and plan.key not in fresh
        ]
        if any(check.kind != "chance" for analysis in stale for check in analysis.checks):
            text = _(
                "Some validations are out of date, and will not be saved. To keep them, undo the last changes first."
            )
            ask(self.window, text, {_("Save"): partial(self._save, new_name, then)})
        else:
            self._save(new_name, then)

    def _save(self, new_name: bool, then: Callable[[], object] | None) -> None:
        session = self.session
        path = None if new_name else session.path
        path = path or choose_target(self.window, _("Save project"), stem_of(session), {SUFFIX: _("BENKAR project")})
        if path is None:
            return
        session.refuse_sources(path)
        state, history = session.state, session.history

        def saved(_nothing: None) -> None:
            _remember(path)
            if session.history is history:
                session.mark_saved(state, path)
            session.wrote.emit(path)
            if then:
                self.if_saved(then)  # there may have been another edit meanwhile

        session.engine.submit(f"write:{path}", partial(save_project, path, session.project), saved)

    def save_data(self) -> None:
        session, kinds = self.session, {".xlsx": _("Excel workbook"), ".csv": "CSV", ".sav": "SPSS"}
        if (source := session.dataset.source) and source.suffix.lower() == ".sav":
            kinds = {".sav": "SPSS"} | kinds
        if path := choose_target(
            self.window, _("Save data"), _("{name} with classes").format(name=stem_of(session)), kinds
        ):
            session.refuse_sources(path)
            work = partial(save_data, path, session.dataset, session.analysis)
            session.engine.submit(f"write:{path}", work, lambda _nothing: session.wrote.emit(path))

    def export(self) -> None:
        export_dialog(self.window, self.session)
