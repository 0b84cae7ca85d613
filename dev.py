"""Runs a command in the project's locked environment, and first sets that up if need be.

    python dev.py benkar --example
    python dev.py pytest

It needs only Python and pip. It fetches uv into .uv/, and uv makes .venv/ from uv.lock. Nothing is installed
elsewhere, so it also works where the system's Python refuses `pip install`.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV = "uv>=0.9,<1"


def find_uv() -> str:
    folder = ROOT / ".uv"
    places = os.pathsep.join(str(folder / name) for name in ("bin", "Scripts"))
    if not shutil.which("uv", path=places):
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--target", folder, UV], check=True
        )
    return shutil.which("uv", path=places) or sys.exit("pip did not install uv.")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # This very Python, if it will do: otherwise uv looks for another, or downloads one.
    python = (
        ["--python", sys.executable]
        if (3, 11) <= sys.version_info[:2] < (3, 14) and not (ROOT / ".venv").exists()
        else []
    )
    sys.exit(subprocess.call([find_uv(), "run", "--project", str(ROOT), "--frozen", *python, *sys.argv[1:]]))
