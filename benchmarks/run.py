"""python dev.py --group peers python benchmarks/run.py [peers|features|window] [filter]

Prints the tables of docs/performance.md. The peers in R need Debian's r-cran-factominer and r-cran-fpc.
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling libraries is no part of anyone's time
    for part in sys.argv[1:2] or ("peers", "features", "window"):
        with tempfile.TemporaryDirectory() as folder:
            importlib.import_module(part).main(Path(folder), *sys.argv[2:3])
        print()
