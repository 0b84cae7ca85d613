"""Choosing files, starting in the folder that was used last."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from benkar_app.data import project, reading
from benkar_app.errors import InputError
from benkar_app.i18n import _
from benkar_app.ui.appearance import preferences


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(str(preferences().value("folder", documents)))


def _remembered(name: str) -> Path | None:
    if name:
        preferences().setValue("folder", str(Path(name).parent))
    return Path(name) if name else None


def choose_source(parent: QWidget, title: str, projects: bool = True) -> Path | None:
    endings = (*reading.TEXT, *reading.WORKBOOKS, *reading.STATISTICAL, *[project.SUFFIX] * projects)
    kinds = f"{_('Data and projects') if projects else _('Data')} ({' '.join('*' + ending for ending in endings)})"
    return _remembered(QFileDialog.getOpenFileName(parent, title, str(_folder()), f"{kinds};;{_('All files')} (*)")[0])


def choose_target(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` names each ending. The path that comes back has one of them."""
    filters = {f"{name} (*{ending})": ending for ending, name in kinds.items()}
    suggestion = _folder() / (stem + next(iter(kinds)))
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters))
    path = _remembered(name)
    if path is None or path.suffix.lower() in kinds:
        return path
    path = path.with_name(path.name + filters.get(chosen, next(iter(kinds))))
    if path.exists():  # the dialog has not asked about replacing this one
        raise InputError(_("{name} already exists. To replace it, choose it by its full name.").format(name=path.name))
    return path
