"""Installs a package, uses it and removes it: xvfb-run -a python dev.py python installer/check.py windows|deb|wheel

`windows` runs under Wine, in a prefix of its own. `deb` installs on this machine, and needs root. `wheel` tries both
a built wheel and an install from git. Pictures of the windows are left in build/check/.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
from PIL import ImageGrab

from build import BUILD, DEB, ROOT, SETUP, UV, call, fresh, windows_path, wine_settings


def expect(condition: object, what: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {what}")
    print("ok:", what, flush=True)


def wait_for(condition, seconds: float = 120) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return bool(met)


def use_the_command(benkar: list[object], folder: Path, **environment: str) -> None:
    """The main job with a validation on several cores, all three reports, and each kind of file."""
    outputs = [f"--out=αναφορά.{ending}" for ending in ("xlsx", "docx", "pdf", "benkar")]
    command = [
        *benkar,
        "run",
        "--example",
        "--validate=chance,svm,stability",
        "--language=el",
        *outputs,
        "--json=r.json",
    ]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process, workers = (
        subprocess.Popen(
            [*map(str, command), "--save-data=δεδομένα.sav"], cwd=folder, env=os.environ | environment, **pipes
        ),
        set(),
    )
    while process.poll() is None:
        for each in psutil.process_iter(["cmdline", "cwd"]):
            if "--multiprocessing-fork" in " ".join(each.info["cmdline"] or ()) and each.info["cwd"] == str(folder):
                workers.add(each.pid)
        time.sleep(0.3)
    output = process.stdout.read().decode(errors="replace")
    expect(process.returncode == 0, "benkar run ends well" + f"\n{output}" * bool(process.returncode))
    expect(len(workers) >= 2, f"the validation ran in {len(workers)} worker processes")
    result = json.loads((folder / "r.json").read_text())
    print("  ", result["confident_share"], result["chance"], result["stability"]["jaccard"])
    expect(len(result["rows"]) == 2705 and len(result["stability"]["jaccard"]) == 3, "the JSON is whole")
    expect(
        all(zipfile.is_zipfile(folder / f"αναφορά.{ending}") for ending in ("xlsx", "docx")), "Excel and Word reports"
    )
    expect((folder / "αναφορά.pdf").read_bytes().count(b"/Type /Page\n") > 4, "the PDF report")
    shutil.copy(ROOT / "tests/inputs/survey-titled.xlsx", folder)
    shutil.copy(ROOT / "tests/inputs/survey-greek-excel.csv", folder)
    for name in (
        "δεδομένα.sav",
        "αναφορά.benkar",
        "survey-titled.xlsx",
        "survey-greek-excel.csv",
        "--example=children",
    ):
        done = subprocess.run(
            [*map(str, benkar), "run", name], cwd=folder, env=os.environ | environment, check=False, **pipes
        )
        expect(
            done.returncode == 0 and b"chance" in done.stdout,
            f"{name} opens" + done.stdout.decode() * bool(done.returncode),
        )


def windows_called(name: str) -> list[str]:
    command = ["xdotool", "search", "--onlyvisible", "--name", name]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()


def export_from_the_window(target: Path, typed: object) -> None:
    """The window lays out a PDF in a second process, which a frozen build must be able to start."""
    (window,) = windows_called("personality.csv")
    for keys in ("ctrl+e", "End Return"):  # the last format is PDF
        before = set(windows_called("^Export"))
        call("xdotool", "windowfocus", "--sync", window, "key", *keys.split())
        expect(wait_for(lambda before=before: set(windows_called("^Export")) - before), f"{keys} opens a dialog")
        window = (set(windows_called("^Export")) - before).pop()
        time.sleep(2)
    call("xdotool", "windowfocus", "--sync", window, "key", "Home", "shift+End", "type", typed)
    call("xdotool", "key", "Return")
    expect(wait_for(target.exists) and target.read_bytes().count(b"/Type /Page\n") > 4, "the window's PDF report")


def use_the_window(program: list[object], picture: str, spelled=str, **environment: str) -> None:
    report = fresh(BUILD / "check" / "window") / "report.pdf"
    private = {name: str(BUILD / "check" / "home") for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME")}
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = subprocess.Popen([*map(str, program), "--example"], env=os.environ | private | environment, **pipes)
    try:
        expect(wait_for(lambda: windows_called("personality.csv")), "the window opens on the example")
        time.sleep(8)
        ImageGrab.grab().save(BUILD / "check" / picture)
        export_from_the_window(report, spelled(report))
        expect(process.poll() is None, "the window stays open")
    finally:
        process.kill()


def deb(work: Path) -> None:
    call("apt-get", "install", "--yes", DEB)
    try:
        call("desktop-file-validate", "/usr/share/applications/benkar.desktop")
        use_the_command(["/usr/bin/benkar"], work)
        use_the_window(["/usr/bin/benkar"], "deb.png")
    finally:
        call("dpkg", "--remove", "benkar")
    expect(not Path("/opt/benkar").exists() and not Path("/usr/bin/benkar").is_symlink(), "removing leaves nothing")


def complete_wine(system: Path, installed: Path) -> None:
    """Gives Wine 8 two libraries that Windows 10 has: a whole C runtime, and the random numbers that Rust asks for."""
    shutil.copy(next(installed.rglob("ucrtbase.dll")), system)
    if not (library := system / "bcryptprimitives.dll").exists():
        (exports := library.with_suffix(".def")).write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        call("ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports)


def windows(work: Path) -> None:
    prefix = work / "wine"
    settings = wine_settings(prefix) | {"BENKAR_NO_SYSTEM_THEME": "1"}
    call("winecfg", "-v", "win10", **settings)
    folder = fresh(prefix / "drive_c" / "Προγράμματα" / "ΜΠΕΝΚΑΡ")
    (folder / "δικό μου.txt").write_text("mine")
    try:
        call("wine", windows_path(SETUP), "/S", "/D=C:\\Προγράμματα\\ΜΠΕΝΚΑΡ", **settings)
        expect(len(list(prefix.rglob("BENKAR*.lnk"))) == 2, "the Start menu has its entries")
        expect(
            "BENKAR.Project" in call("wine", "reg", "query", r"HKCU\Software\Classes\.benkar", **settings),
            ".benkar is associated",
        )
        complete_wine(prefix / "drive_c/windows/system32", folder)
        use_the_command(["wine", folder / "benkar.exe"], work, **settings)
        use_the_window(["wine", folder / "benkarw.exe"], "windows.png", windows_path, **settings)
        call("wine", folder / "uninstall-benkar.exe", "/S", **settings)
        expect(
            wait_for(lambda: [path.name for path in folder.iterdir()] == ["δικό μου.txt"]),
            "only the user's file is left",
        )
        expect(wait_for(lambda: not list(prefix.rglob("BENKAR*.lnk"))), "the Start menu is clean")
    finally:
        subprocess.run(["wineserver", "--kill"], env=os.environ | settings, check=False)  # this prefix's server only


def wheel(work: Path) -> None:
    call(UV, "build", "--wheel", "--out-dir", work)
    for name, source in (("wheel", next(work.glob("*.whl"))), ("git", f"git+{ROOT.as_uri()}")):
        call(sys.executable, "-m", "venv", work / name)
        call(work / name / "bin/pip", "install", "--no-compile", source)
        use_the_command([work / name / "bin/benkar"], fresh(work / f"{name}-output"))
        use_the_window([work / name / "bin/benkar"], f"{name}.png")


if __name__ == "__main__":
    checks = {"windows": windows, "deb": deb, "wheel": wheel}
    if len(sys.argv) != 2 or sys.argv[1] not in checks:
        sys.exit(__doc__)
    checks[sys.argv[1]](fresh(BUILD / "check" / f"έλεγχος-{sys.argv[1]}"))
