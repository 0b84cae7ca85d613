"""python dev.py --group peers python benchmarks/run.py [peers|features|window] [filter]

Prints the tables of docs/performance.md. The peers in R need Debian's r-cran-factominer and r-cran-fpc.
"""

import importlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling libraries is no part of anyone's time
    if len(sys.argv) > 1:
        with tempfile.TemporaryDirectory() as folder:
            importlib.import_module(sys.argv[1]).main(Path(folder), *sys.argv[2:3])
        print()
    else:
        for part in ("peers", "features", "window"):  # apart, because the reports leave Qt set up for no display
            subprocess.run([sys.executable, __file__, part], check=True)
