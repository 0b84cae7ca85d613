"""Writing a file so that a failure never harms the one already there."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benkar_app.errors import InputError
from benkar_app.i18n import _


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to; it takes the place of `target` only if the block finishes."""
    target = target.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex[:12]}.part{target.suffix}")
    try:
        draft.touch()
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        message = _("{name} could not be written: {cause}.").format(name=target.name, cause=error.strerror or error)
        if isinstance(error, PermissionError):
            message += " " + _("If it is open in Excel or another program, close it there and try again.")
        raise InputError(message, "write") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def refuse_source(target: Path, source: Path | None) -> None:
    """The file that the data came from is never written to."""
    if source is not None and target.exists() and source.exists() and target.samefile(source):
        message = _("{name} is the file that the data came from, and is never overwritten. Choose another name.")
        raise InputError(message.format(name=target.name), "write")
