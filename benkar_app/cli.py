"""The command line: `benkar` opens the window, and `benkar run` needs none."""

import argparse
import io
import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from benkar_app.i18n import LANGUAGES, _
from benkar_app.version import __version__

EXAMPLE_NAMES = ("personality", "children", "visitors")


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()  # in a frozen build, a worker process starts here and goes no further
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a windowed build has neither
            stream.reconfigure(encoding="utf-8", errors="replace")
    if arguments[:1] == ["run"]:
        from benkar_app.batch import run_command

        return run_command(arguments[1:])

    parser = argparse.ArgumentParser(
        prog="benkar",
        description=_("Open the BENKAR window."),
        epilog=_("For an analysis with no window, see: benkar run --help"),
    )
    parser.add_argument("file", nargs="?", type=Path, help=_("a data file or a project to open"))
    parser.add_argument(
        "--example",
        nargs="?",
        const=EXAMPLE_NAMES[0],
        choices=EXAMPLE_NAMES,
        help=_("open a bundled example, analysed"),
    )
    parser.add_argument("--language", choices=list(LANGUAGES), help=_("for this time only"))
    parser.add_argument("--version", action="version", version=f"BENKAR {__version__}")
    options = parser.parse_args(arguments)
    if sys.platform == "linux" and not any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    ):
        print(no_display_message(), file=sys.stderr)
        return 2
    try:
        from benkar_app.ui.start import start
    except ImportError as error:
        print(no_display_message(), f"({error})", file=sys.stderr)
        return 2
    return start(options.file, options.example, options.language, no_display_message())


def no_display_message() -> str:
    return _(
        "BENKAR cannot open its window: there is no display, or a system library that the README lists is missing.\n"
        "To analyse a file with no window, use: benkar run FILE"
    )
