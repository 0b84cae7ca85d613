"""Where the bundled files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent
RESOURCES, DOCS = _ROOT / "resources", _ROOT / "docs"
