"""Where the bundled files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the resources inside the package; a checkout keeps them beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"
