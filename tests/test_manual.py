"""The manual's commands and snippets run, and it names what the program has."""

import re
import shlex
from pathlib import Path

import pytest

from benkar_app.analysis.tables import SPECS
from benkar_app.batch import _parser
from benkar_app.cli import main
from benkar_app.ui.dialogs.help import PAGES

ROOT = Path(__file__).parents[1]
TEXTS = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}
MANUAL = "\n".join(TEXTS.values())


def test_the_commands_run(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"(?m)^(?:python dev.py )?benkar (run .*)$", MANUAL)
    assert len(commands) >= 4
    assert [main(shlex.split(command)) for command in commands] == [0] * len(commands)


def test_the_python_snippet_runs(qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"(?s)```python\n(.*?)```", MANUAL)[1], {})
    assert "Jaccard" in capsys.readouterr().out
    assert (tmp_path / "report.xlsx").exists()


def test_every_option_table_and_help_page_is_documented():
    options = set(re.findall(r"--[a-z-]+", _parser().format_usage()))
    assert options <= set(re.findall(r"--[a-z-]+", TEXTS[ROOT / "docs/command-line.md"]))
    assert set(SPECS) <= set(re.findall(r"`(\w+)`", MANUAL))
    assert set(PAGES) <= {path.stem for path in TEXTS}


@pytest.mark.parametrize("path", TEXTS, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", TEXTS[path]):
        linked = (path.parent / target).resolve() if target else path
        assert linked.exists(), target
        if anchor:
            assert anchor in [
                title.lower().replace(" ", "-").rstrip("?") for title in re.findall(r"(?m)^#+ (.*)$", TEXTS[linked])
            ]
