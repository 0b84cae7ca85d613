"""Builds an installer into dist/, from the lock file: python dev.py python installer/build.py windows|deb"""

import io
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

from benkar_app.version import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD, DIST = ROOT / "build", ROOT / "dist"
UV = os.environ.get("UV", "uv")
SETUP, DEB = DIST / f"BENKAR-{__version__}-setup.exe", DIST / f"benkar_{__version__}.deb"


def call(*command: object, **environment: str) -> str:
    """Through pipes, without which Windows programs fail under Wine."""
    print("+", *command, flush=True)
    done = subprocess.run(
        list(map(str, command)),
        cwd=ROOT,
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        sys.exit(f"{done.stdout[-3000:]}{done.stderr[-3000:]}\nThat failed with exit code {done.returncode}.")
    return done.stdout


def fresh(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def install_libraries(work: Path, *where: object) -> None:
    locked = work / "requirements.txt"
    call(UV, "export", "--frozen", "--no-dev", "--group", "installer", "--no-emit-project", "--output-file", locked)
    call(UV, "pip", "install", "--only-binary", ":all:", "--link-mode", "copy", "--requirement", locked, *where)


def native_python(work: Path) -> list[object]:
    call(UV, "venv", "--python", sys.executable, work / "python")
    python = work / "python" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    install_libraries(work, "--python", python)
    return [python]


def wine_settings(prefix: Path) -> dict[str, str]:
    # Wine 8's own C runtime lacks functions that NumPy needs, so the bundled one is used.
    overrides = "mscoree,mshtml=;winemenubuilder.exe=d;ucrtbase=n,b"
    return {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": overrides, "LC_ALL": "C.UTF-8"}


def windows_path(path: Path) -> str:
    return str(path) if os.name == "nt" else "Z:" + str(path).replace("/", "\\")


def wine_python(work: Path) -> tuple[list[object], dict[str, str]]:
    python = work / "python"
    call(
        "micromamba", "create", "--yes", "--platform", "win-64", "--prefix", python, "-c", "conda-forge", "python=3.11"
    )
    for stray in ("lib", "bin"):  # Wine would confuse them with Lib
        shutil.rmtree(python / stray, ignore_errors=True)
    install_libraries(
        work, "--python-platform", "windows", "--python-version", "3.11", "--target", python / "Lib/site-packages"
    )
    settings = wine_settings(work / "wine") | {"WINEPATH": windows_path(python / "Library/bin")}
    call("xvfb-run", "-a", "winecfg", "-v", "win10", **settings)
    return ["xvfb-run", "-a", "wine", python / "python.exe"], settings


def freeze(work: Path, python: list[object], **environment: str) -> Path:
    folders = ("--distpath", (work / "frozen").relative_to(ROOT), "--workpath", (work / "scratch").relative_to(ROOT))
    call(*python, "-m", "PyInstaller", "--noconfirm", *folders, "installer/benkar.spec", **environment)
    return work / "frozen" / "benkar"


def write_icon(target: Path) -> None:
    from PIL import Image

    from benkar_app.plots.application import ensure_application
    from benkar_app.plots.saving import encode_png
    from benkar_app.ui.appearance import icon

    ensure_application()
    Image.open(io.BytesIO(encode_png(icon("benkar").pixmap(128).toImage()))).save(target)


def windows() -> Path:
    work = fresh(BUILD / "windows")
    write_icon(icon := work / "benkar.ico")
    python, settings = (native_python(work), {}) if os.name == "nt" else wine_python(work)
    bundle = freeze(work, python, BENKAR_ICON=windows_path(icon), **settings)
    removals = [
        f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\'
        + "\\".join(path.relative_to(bundle).parts).replace("$", "$$")
        + '"'
        for path in sorted(bundle.rglob("*"), reverse=True)
    ]
    (work / "removals.nsh").write_text("\n".join(removals), encoding="utf-8")
    names = {"VERSION": __version__, "OUTPUT": SETUP, "ICON": icon, "BUNDLE": bundle, "REMOVALS": work / "removals.nsh"}
    call(
        "makensis",
        "-INPUTCHARSET",
        "UTF8",
        *(f"-D{name}={value}" for name, value in names.items()),
        HERE / "benkar.nsi",
    )
    return SETUP


def system_packages(bundle: Path) -> list[str]:
    """The Debian packages of the libraries that the bundle links to but does not hold."""
    binaries = [path for path in bundle.rglob("*") if ".so" in path.name and path.is_file()] + [bundle / "benkar"]
    headers = subprocess.run(["objdump", "-p", *binaries], capture_output=True, text=True, check=False).stdout
    needed = set(re.findall(r"NEEDED +(\S+)", headers)) - {path.name for path in binaries}
    owners = call("dpkg", "--search", *(f"*-linux-gnu/{name}" for name in sorted(needed)))
    return sorted({line.split(":")[0] for line in owners.splitlines()} - {"libc6"})


def deb() -> Path:
    work = fresh(BUILD / "deb")
    bundle, package = freeze(work, native_python(work)), work / "package"
    depends = [f"libc6 (>= {platform.libc_ver()[1]})", *system_packages(bundle), "fonts-dejavu-core"]
    shutil.copytree(bundle, package / "opt/benkar", symlinks=True)
    for source, target in (
        (HERE / "benkar.desktop", "usr/share/applications/benkar.desktop"),
        (HERE / "benkar-mime.xml", "usr/share/mime/packages/benkar.xml"),
        (ROOT / "resources/icons/benkar.svg", "usr/share/icons/hicolor/scalable/apps/benkar.svg"),
    ):
        (package / target).parent.mkdir(parents=True)
        shutil.copyfile(source, package / target)
    fresh(package / "usr/bin").joinpath("benkar").symlink_to("/opt/benkar/benkar")
    control = {
        "Package": "benkar",
        "Version": __version__,
        "Architecture": call("dpkg", "--print-architecture").strip(),
        "Section": "science",
        "Priority": "optional",
        "Maintainer": "The BENKAR developers",
        "Installed-Size": sum(path.lstat().st_size for path in package.rglob("*")) // 1024,
        "Depends": ", ".join(depends),
        "Description": "correspondence analysis and clustering\n Finds a survey's classes, and evaluates them.",
    }
    fresh(package / "DEBIAN").joinpath("control").write_text(
        "".join(f"{key}: {value}\n" for key, value in control.items())
    )
    call("dpkg-deb", "--root-owner-group", "-z3", "--build", package, DEB)
    return DEB


if __name__ == "__main__":
    targets = {"windows": windows, "deb": deb}
    if len(sys.argv) != 2 or sys.argv[1] not in targets:
        sys.exit(__doc__)
    DIST.mkdir(exist_ok=True)
    print("Built", targets[sys.argv[1]]())
