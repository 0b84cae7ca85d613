# PyInstaller's recipe for the folder that both installers ship. build.py runs it.
import os
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

root = Path(SPECPATH).parent
sys.path.insert(0, str(root))
from benkar_app.version import LIBRARIES

analysis = Analysis(
    [str(root / "main.py")],
    pathex=[str(root)],
    # The metadata holds the libraries' licences, and the versions that About shows.
    datas=[(str(root / name), f"benkar_app/{name}") for name in ("resources", "docs")]
    + [entry for name in LIBRARIES for entry in copy_metadata(name)],
    hiddenimports=["pyreadstat._readstat_writer", "pyreadstat.worker"],
    # python-docx reaches its footer template through parts/.., so that folder must exist.
    module_collection_mode={"docx.parts": "pyz+py"},
    excludes=[
        *("tkinter", "matplotlib", "IPython", "pytest", "setuptools", "pyqtgraph.opengl", "pyqtgraph.examples"),
        *("pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "pyarrow._substrait", "pyarrow.tests"),
        *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick"),
    ],
)
unused = re.compile(
    r"babel/locale-data/(?!(root|el|en|en_US|en_US_POSIX)\.dat)|pyarrow/(include|includes|src|tests)/|sklearn/datasets/"
    r"|arrow_(python_)?flight|Qt6(Network|Qml|Quick|Pdf|VirtualKeyboard|EglF|Wayland|Wl)|opengl32sw|PySide6/(Qt/)?translations"
    r"|plugins/(?!platforms|imageformats|iconengines|styles|xcbglintegrations|platforminputcontexts)"
    r"|platforms/(lib)?q(?!xcb|windows|offscreen|cocoa)|imageformats/(lib)?q(?!svg|ico)|virtualkeyboard"
)
for table in (analysis.datas, analysis.binaries):
    table[:] = [entry for entry in table if not unused.search(entry[0].replace("\\", "/"))]
if sys.platform == "linux":
    analysis.exclude_system_libraries(["libpython*", "libssl*", "libcrypto*"])  # the package depends on the rest

archive = PYZ(analysis.pure)
programs = {"benkar": True, "benkarw": False} if os.name == "nt" else {"benkar": True}  # with and without a console
COLLECT(
    *(
        EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=os.environ.get("BENKAR_ICON"))
        for name, console in programs.items()
    ),
    analysis.binaries,
    analysis.datas,
    name="benkar",
)
