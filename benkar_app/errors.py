"""The ways in which work stops early on purpose."""


class InputError(ValueError):
    """A problem that the user can mend. The message names the cell or the cause.

    `code` names the kind of problem, so that the window and the command line can each offer their own remedy.
    `row` (a position in the dataset) and `column` locate the cell; `values` are the numbers in question.
    """

    def __init__(
        self,
        message: str,
        code: str = "",
        *,
        row: int | None = None,
        column: str | None = None,
        values: tuple[float, ...] = (),
    ) -> None:
        super().__init__(message)
        self.code = code
        self.row = row
        self.column = column
        self.values = values


class LongWork(Exception):
    """A forecast for work that is about to begin. Whoever is told of it may raise it, to ask the user first."""

    def __init__(self, kind: str, seconds: float) -> None:
        super().__init__(kind, seconds)
        self.kind = kind
        self.seconds = seconds


class Cancelled(Exception):
    """The user stopped the work."""
