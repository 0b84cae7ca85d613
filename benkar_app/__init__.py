"""BENKAR: correspondence analysis and clustering, with a verdict on whether the classes can be trusted."""

from typing import TYPE_CHECKING, Any

from benkar_app.errors import InputError
from benkar_app.version import __version__

if TYPE_CHECKING:
    from benkar_app.api import analyse, classify, export

__all__ = ["InputError", "__version__", "analyse", "classify", "export"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the window and the worker processes start without it.
    if name in ("analyse", "classify", "export"):
        import importlib

        return getattr(importlib.import_module("benkar_app.api"), name)
    raise AttributeError(name)
