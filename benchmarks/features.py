"""Times every feature, from Python and from the command line, at three sizes and on awkward shapes."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import tables
from peers import spawn

from benkar_app import analyse, classify, export
from benkar_app.analysis.running import run
from benkar_app.analysis.study import Project, Study, load_project, save_project
from benkar_app.analysis.validation import validate
from benkar_app.data.reading import read
from benkar_app.progress import Progress
from benkar_app.report.data_files import save_data

SIZES = (1721, 17_210, 172_100)
SHAPES = [
    ("counts", 200, 5000),
    ("sparse", 5000, 300),
    ("tied", 50_000, 14),
    ("outlier", 50_000, 6),
    ("chain", 20_000, 2),
]


def timings(frame, folder: Path, every: bool) -> dict[str, float]:
    seconds, progress = {}, Progress()

    def timed(name: str, work: Callable[..., object], *arguments: object, **options: object):
        began = time.perf_counter()
        result = work(*arguments, **options)
        seconds[name] = time.perf_counter() - began
        return result

    def check(name: str, kinds: list[str], pairs: tuple = (), **settings: object):
        return timed(
            name, validate, run(first.dataset, replace(first.settings, **settings), first), kinds, pairs, progress
        )

    first = timed(
        "CA, tree and BENKAR", analyse, frame, classes=5, validate="none", missing=[], columns=list(frame), id=""
    )
    timed("Another k", run, first.dataset, replace(first.settings, classes=6), first)
    first = check("Chance level", ["chance"])
    check("Number of classes, with silhouette", ["classes"])
    timed(
        "Class descriptions and listings",
        lambda: [first.table(key) for key in ("test_values", "members", "vacor_dipoles")],
    )
    timed("Classify as many new rows", classify, first, frame)
    timed(
        "Save a project",
        save_project,
        folder / "p.benkar",
        Project(Study.of(first.dataset, first.settings), {0: first}),
        progress,
    )
    timed("Open it", load_project, folder / "p.benkar", progress)
    for ending in ("csv", "xlsx", "sav") if every else ("csv",):
        timed(f"Save the data as {ending}", save_data, folder / f"data.{ending}", first.dataset, None, progress)
        timed(f"Read {ending}", read, folder / f"data.{ending}")
    seconds["`benkar run`, with chance"] = spawn(
        [sys.executable, "-m", "main", "run", folder / "data.csv", "--missing=none"]
    )[1]
    timed("PDF report", export, first, folder / "r.pdf")
    if every:
        timed("Word report", export, first, folder / "r.docx")
        timed("Excel report", export, first, folder / "r.xlsx")
        for method in ("mca", "pca"):
            timed(f"{method.upper()}, tree and BENKAR", analyse, frame, method=method, validate="none")
        check("Stability, 99 resamples", ["stability"], replicates=99)
        check("SVM, 20 hold-outs of at most 5,000 rows", ["svm"], svm_rows=5000)
        check("Mutual information", [], (("Q1", ""),))
    return seconds


def show(columns: dict[str, dict[str, float]]) -> None:
    lines = defaultdict(list)
    for seconds in columns.values():
        for name, value in seconds.items():
            lines[name].append(f"{value:.2f}")
    print("| Seconds |", " | ".join(columns), "|\n" + "| --- " * (len(columns) + 1) + "|")
    print(*(f"| {name} | {' | '.join(cells)} |" for name, cells in lines.items()), "", sep="\n", flush=True)


def main(folder: Path, only: str = "") -> None:
    timings(tables.ratings(60, 6), folder, every=True)  # so that loading the libraries counts against no feature
    if only != "shapes":
        show({f"{rows:,} × 6": timings(tables.ratings(rows, 6), folder, every=True) for rows in SIZES})
    if only != "sizes":
        show(
            {
                f"{kind} {n:,} × {p:,}": timings(getattr(tables, kind)(n, p), folder, every=False)
                for kind, n, p in SHAPES
            }
        )
